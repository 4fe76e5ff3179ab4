"""Works with an nbgrader course. Importing this package does not import nbgrader.

`source` writes the notebooks, with the test cells of `template`. Under nbgrader itself those run
`kernel`, which leaves hidden cases to `hidden`, and `pending` keeps work under review unscored.
`autograde` needs no kernel: `folders` finds the work, `notebooks` reads it, `repair` matches it
with the release, and `gradebook` stores it.
"""

from grader.integrations.nbgrader.kernel import test, use_hidden_cases

__all__ = ["test", "use_hidden_cases"]
