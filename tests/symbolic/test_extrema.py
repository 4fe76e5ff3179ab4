"""A start that is a minimum or a maximum, worked out by setting the gradient to zero."""

import pytest

from grader.symbolic import judge_derivation
from tests.symbolic.other_courses import OTHER_COURSES

LEAST, CONJUGATE, TWO_VARIABLES, DUAL = (
    OTHER_COURSES[f"derive_{name}"]
    for name in ("least_value", "conjugate", "two_variables", "dual")
)
PLACE = LEAST | {"start": "argmin_x (a x^2 + b x)", "solution": "2 a x + b = 0\nx = -b/(2a)"}
END = "min_x (a x^2 + b x) = b^2/(4a) - b^2/(2a) = -b^2/(4a)"


@pytest.mark.parametrize(
    ("spec", "text"),
    [
        (LEAST, f"2 a x + b = 0\nx = -b/(2a)\n{END}"),
        (LEAST, f"Set the derivative to zero: 2ax + b = 0, so x^* = -b/(2a).\n{END}"),
        (LEAST, "d/dx (a x^2 + b x) = 2 a x + b = 0\n2 a x = -b\na x^2 + b x = b x/2 = -b^2/(4a)"),
        (LEAST, "= min_x a (x + b/(2a))^2 - b^2/(4a)\n= -b^2/(4 a)"),
        (PLACE, "d/dx (a x^2 + b x) = 2 a x + b\n2 a x = -b\nx = -b/(2a)"),
        (CONJUGATE, "y - e^x = 0\nx = ln y\nx y - e^x = y ln y - y"),
        (
            TWO_VARIABLES,
            "2 u + v - c = 0\nu + 2 v = 0\nu = 2c/3\nv = -c/3\nu^2 + u v + v^2 - c u = -c^2/3",
        ),
        (
            DUAL,
            "∇_x L = x - p + lambda a = 0\nx = p - lambda a\n"
            "L = 1/2 ||-lambda a||^2 + lambda (a^T (p - lambda a) - b)\n"
            "= lambda (a^T p - b) - 1/2 lambda^2 a^T a",
        ),
    ],
)
def test_the_usual_way_to_an_extreme_value_earns_full_marks(spec, text):
    verdict = judge_derivation(spec, text)
    assert verdict.status == "passed", verdict


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (f"a x + b = 0\nx = -b/a\n{END}", 1),
        (f"2 a x + b = 0\nx = b/(2a)\n{END}", 2),
        (f"d/dx (a x^2 + b x) = 4 a x + 2 b = 0\nx = -b/(2a)\n{END}", 1),
        ("2 a x + b = 0\nx = -b/(2a)\na x^2 + b x = b^2/(4a)", 3),
    ],
)
def test_a_false_step_on_that_way_is_found(text, line):
    verdict = judge_derivation(LEAST, text)
    assert (verdict.status, verdict.message[:7]) == ("failed", f"Line {line},")


def test_a_square_that_is_right_only_at_the_minimum_waits():
    text = f"a x^2 + b x = 5 (x + b/(2a))^2 - b^2/(4a)\n{END}"
    assert judge_derivation(LEAST, text).status == "review"


@pytest.mark.parametrize(
    ("spec", "text"),
    [
        (PLACE, "x = -b/(2a)"),
        (LEAST, "min_x (a x^2 + b x) = -b^2/(4a)"),
        (LEAST, "a x^2 + b x = -b^2/(4a)"),
        (LEAST, "2 a x + b = 0\nx = -b/(2a)"),
    ],
)
def test_the_result_alone_or_the_way_alone_is_not_enough(spec, text):
    assert judge_derivation(spec, text).credit < 1
