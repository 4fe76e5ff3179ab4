"""Clusters are labels, so whole floats will do. The statement loops over them."""

from grader.checks import as_vector, expect, usable


@usable(as_vector, 1)
def is_clustering(got, want, X, start):
    expect(got, want)
