"""The results that hold numbers with which the statement indexes."""

from grader.checks import as_index, expect, usable


@usable(as_index, ...)
def are_actions(got, want, posteriors, loss):
    expect(got, want)


@usable(as_index, 0, ...)
def is_tan(got, want, X, y, sizes, root):
    expect(got, want)
