"""Names a Python or numpy mistake by finding one small edit after which the answer passes.

`arrays`, `shapes` and `language` propose edits of a function's text, and `search` runs them. No
edit changes a formula, so a repair never solves the exercise.
"""
