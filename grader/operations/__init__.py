"""All that an instructor does to a class. The command line and the server both call these.

An operation is one change, which `undo` takes back. It then brings the grades up to date, and
returns what happened as an `Outcome`, which the caller puts into words.
"""
