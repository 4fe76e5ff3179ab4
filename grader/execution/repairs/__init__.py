"""Names a slip of Python or numpy by mending it: one small edit after which the answer passes.

arrays, shapes and language propose edits of a function's text, and search runs them. No edit
changes a formula, so that a repair never does the exercise.
"""
