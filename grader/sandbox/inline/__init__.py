"""A sandbox inside the judge's own interpreter, for a browser, which has no processes.

It keeps the verdicts the same as elsewhere. It is no security boundary.
"""
