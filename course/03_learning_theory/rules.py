"""Says which hypothesis is wrong, where a plain comparison would print two long sets."""

from grader.checks import require


def is_version_space(got, want, X, y):
    extra, missing = min(got - want, key=str, default=None), min(want - got, default=None)
    require(got <= want, f"{extra!r} is not a hypothesis that agrees with every sample.")
    require(got >= want, f"{missing!r} agrees with every sample, and is missing.")
