"""A failure points to the line outside the answer that is its cause."""

import pytest

ANSWER = "def gini(labels):\n    return 1 - np.sum(np.unique(labels, return_counts=True)[1] ** 2)\n"


@pytest.mark.parametrize("line", ["import\u00a0numpy as np", "import numpy as np oops"])
def test_an_import_with_a_syntax_error_is_named(grade, line):
    verdict = grade(f"{line}\n\n{ANSWER}", "gini")["gini"]
    assert verdict.status == "error"
    assert "A line with np was left out. SyntaxError" in verdict.message
    assert "line 1\n" in verdict.message
