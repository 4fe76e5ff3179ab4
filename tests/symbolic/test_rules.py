"""The four rules of reading and marking, each from both sides."""

import pytest

from grader.symbolic import judge_derivation
from tests.symbolic.outcomes import WAITS, outcome

START, STEP, END = "d/dz 1/(1 + e^-z)", "e^-z/(1 + e^-z)^2", "s (1 - s)"
CHAIN = f"{START}\n= {STEP}\n= {END}"
SENTENCES = [
    "So we find that {}, as was to be shown.",
    "Por lo tanto, según la regla, {}.",
    "由链式法则可得{}，证毕。",
    "Daher gilt für die Ableitung ${}$ – wie erwartet.",
    "Следовательно, \\({}\\).",
    "इसलिए {} है।",
    "# {}",
    "(xyzzy: {})",
]


@pytest.fixture
def sigmoid(specs):
    return lambda text: judge_derivation(specs["derive_sigmoid_grad"], text)


@pytest.mark.parametrize("sentence", SENTENCES)
def test_a_relation_in_a_sentence_is_a_step_if_it_follows_and_waits_if_not(sigmoid, sentence):
    def with_step(step):
        return outcome(sigmoid(f"{sentence.format(f'ds/dz = {step}')}\nds/dz = {END}"))

    assert (with_step(STEP), with_step(f"-{STEP}"), with_step(END)) == (1, WAITS, 0.5)


@pytest.mark.parametrize("lead", ["Setting", "Para", "当", "Blorp"])
def test_a_symbol_set_to_a_number_is_a_case_for_its_own_sentence(sigmoid, lead):
    assert outcome(sigmoid(f"{CHAIN}\n{lead} z = 0, s = 1/2 and s' = 1/4.")) == 1
    assert outcome(sigmoid(f"{CHAIN}\n{lead} z = 0, s' = 1/2.")) == WAITS
    assert outcome(sigmoid(f"{CHAIN}\n{lead} z = 0, s = 1/2. Also s' = 1/4.")) == WAITS


def test_a_free_symbol_set_to_what_holds_the_unknown_is_a_claim(specs):
    text = "k/theta = (n - k)/(1 - theta)\nk = n theta^2\ntheta = k/n"
    assert outcome(judge_derivation(specs["derive_bernoulli_mle"], text)) == 0.5


@pytest.mark.parametrize("gap", ["2 foo(z)", f"{STEP} + cross terms", "[z, s]", "z +* s"])
def test_neighbours_are_compared_across_a_gap(sigmoid, gap):
    whole = sigmoid(f"{START}\n= {gap}\n= {STEP}\n= {END}")
    assert outcome(whole) == 1
    assert "Passed over" in whole.message and "in line 2" in whole.message
    assert outcome(sigmoid(f"{START}\n= {gap}\n= {END}")) == WAITS
    assert outcome(sigmoid(f"{START}\n= {gap}\n= -{STEP}\n= {END}")) == WAITS


@pytest.mark.parametrize(
    ("remark", "credit"),
    [
        ("Recall that ln(ab) = ln a + ln b.", 1),
        ("Recall that ln(a + b) = ln a + ln b.", WAITS),
        ("Its denominator is (1 + e^-z)^2.", 1),
        ("Multiply above and below by e^z (1 + e^-z).", 1),
        ("We arrive at 3 s.", WAITS),
        (f"Its value is 2 {STEP}, which we factor.", WAITS),
    ],
)
def test_rules_are_tried_and_parts_of_the_work_are_no_claims(sigmoid, remark, credit):
    assert outcome(sigmoid(f"ds/dz = {STEP}\n{remark}\nds/dz = {END}")) == credit


@pytest.mark.parametrize(
    ("line", "credit"),
    [
        ("∇E = 2 X^T (X w - y) = 0", 1),
        ("X^T (X w - y) = 0", 1),
        ("∇E = 2 X^T (X w - y) = X^T (X w - y) = 0", 1),
        ("∇E = 2 (X w - y)^T X = 0", 1),
        ("∇E = X^T (X w - y) = 0", 0.5),
        ("0 = ∇E = w - (X^T X)^-1 X^T y", 0.5),
        ("∇E = 2 X^T (X w - y) = X^T (X w - y)", 0.5),
        ("∇E = 2 X^T (X w - y) = w - (X^T X)^-1 X^T y = 0", WAITS),
    ],
)
def test_a_formula_for_a_derivative_holds_off_the_solution_too(specs, line, credit):
    text = f"{line}\nw = (X^T X)^-1 X^T y"
    assert outcome(judge_derivation(specs["derive_normal_equations"], text)) == credit


def test_a_right_result_under_another_name_earns_half_after_a_false_step(specs):
    text = "w^{ridge} = ((X^T X)^-1 + I/lambda) X^T y\n= (X^T X + lambda I)^-1 X^T y"
    assert outcome(judge_derivation(specs["derive_ridge"], text)) == 0.5


def test_a_derivative_may_be_given_with_another_unknown_eliminated(specs):
    slope = "∂E/∂w = -2 sum_i x_i (y_i - y_bar - w (x_i - x_bar)) = 0"
    text = f"b = y_bar - w x_bar\n{slope}\nw = (sum_i x_i (y_i - y_bar))/(sum_i x_i (x_i - x_bar))"
    assert outcome(judge_derivation(specs["derive_least_squares_slope"], text)) == 1


@pytest.mark.parametrize(
    ("line", "credit"),
    [
        ("k (1 - theta) = (n - k) theta", 1),
        ("theta^2 = k^2/n^2", WAITS),
        ("3 theta = 3 k/n", 0.5),
        ("theta - k/n = 0", 0.5),
    ],
)
def test_work_is_a_milestone_and_another_new_quantity_waits(specs, line, credit):
    text = f"dl/dtheta = 0\n{line}\ntheta = k/n"
    assert outcome(judge_derivation(specs["derive_bernoulli_mle"], text)) == credit


def test_an_author_makes_a_line_a_step_by_a_route(specs):
    spec = specs["derive_bernoulli_mle"] | {"routes": ["theta^2 = k^2/n^2"]}
    assert outcome(judge_derivation(spec, "k^2/n^2 = θ²\ntheta = k/n")) == 1


def test_sympy_decides_a_step_that_the_points_cannot(specs):
    spec = specs["derive_adaboost_alpha"]
    step = "e^(2 alpha) {} = (1 - eps)/eps\nalpha = 1/2 ln((1 - eps)/eps)"
    assert outcome(judge_derivation(spec, step.format("max(1, -100 eps)"))) == 1
    assert outcome(judge_derivation(spec, step.format("max(1, alpha - 100)"))) == WAITS
