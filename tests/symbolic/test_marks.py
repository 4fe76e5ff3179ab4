"""The marks, the first broken line and the named slips, on the course's own derivations."""

import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from grader.symbolic import judge_derivation
from tests.symbolic.outcomes import WAITS, outcome

START = "d/dz 1/(1 + e^-z)"
STEP = "e^-z/(1 + e^-z)^2"
PREMISE = "-(1 - eps) e^-alpha + eps e^alpha = 0"
MIDDLE = "e^(2 alpha) = (1 - eps)/eps"
RESULT = "alpha = 1/2 ln((1 - eps)/eps)"

PADDING = ["{} + 0", "1 * ({})", "({})^1", "-(-({}))", "{} + z - z", "{} + 0 z", "{} + ln(1)"]
PADDING += ["2 ({})/2", "({}) e^0", "0.5 ({0}) + 0.5 ({0})", "{} + 1 - 1", "({})/1", "({}) z^0"]
PADDING += ["{} + (z + 1) - (z + 1)", "ln(e^({}))", "{} + d/dz 1", "({}) (1 + e^-z)/(1 + e^-z)"]
NEW_QUANTITIES = ["({}) e^z/e^z", "({}) (sin(z)^2 + cos(z)^2)", "{} + e^z - exp(z)"]

SIGMOID = [
    (1, f"{START}\n= {STEP}\n= s - s^2"),
    (1, f"{START} = {STEP} = s (1 - s)"),
    (1, f"{START}\n{STEP}\n(1 - s) s"),
    (1, f"= {STEP}\n= s (1 - s)"),
    (1, f"{START} =\n{STEP} =\ns (1 - s)"),
    (1, f"{START}\r\n\r\n= {STEP}  # chain rule\r\n= s (1 - s)  % done\r\n"),
    (1, f"{START}\n= {STEP}\n= s (1 - s)\nCheck: at z = 0 this is 1/4."),
    (1, f"{START}\n= s (1 - s)\n= {STEP}"),
    (0.5, "s (1 - s)"),
    (0.5, f"{START}\n= 1/(1 + e^-z) (1 - 1/(1 + e^-z))\n= s (1 - s)"),
    (0.5, f"{START}\n= s (1 - s)"),
    (0.5, f"{START}\n= s - s^2\n= s (1 - s)"),
    (0.5, f"{START}\n= d/dz s\n= ds/dz\n= d/dz (1 + exp(-z))^-1\n= s (1 - s)"),
    (0.5, f"{START}\n= s (1 - s)\n= {START}\n= s (1 - s)"),
    (0.5, "1 + 1 = 2\nz = z\ns' = s (1 - s)"),
    (0.5, "2 s' = 2 s (1 - s)\ns' = s (1 - s)"),
    (0.5, "u = s (1 - s)\ns' = u"),
    (0.5, f"{START}\n= -{STEP}\n= s (1 - s)"),
    (0.5, f"{START}\n= what?\n= s (1 - s)"),
    (WAITS, f"f'(z) = -{STEP}\nf'(z) = {STEP}\n= s (1 - s)"),
    (0.5, f"1/(1 + e^-z)\n= {STEP}\n= s (1 - s)"),
    (0.5, f"{START}\n-{STEP}\n= -s (1 - s)\ns (1 - s)"),
    (0.25, f"{START}\n= {STEP}"),
    (0.25, STEP),
    (0, START),
    (0, f"{START}\n= {START}"),
    (0, f"{START}\n= {START} + 0"),
    (0, "s"),
    (0, "0 = 0"),
    (0, "I do not know."),
    (0, f"{START}\n= {STEP}\n= s (1 + s)"),
    (0, f"{START}\n= {STEP}\ngrad = s (1 + s)"),
    (0, f"{START}\n= {STEP}\nanswer = s (1 + s)"),
    (0, "s (1 - s)\ns^2\ns (1 + s)"),
    (WAITS, "a = s (1 - s)\nb = s^2"),
    (0, f"s = {STEP}\ns = s (1 - s) + 1"),
    (0, "__import__('os').system('true')"),
]
SIGMOID += [
    (WAITS if pad in NEW_QUANTITIES else 0.5, f"{START}\n= {pad.format(line)}\n= s (1 - s)")
    for pad in PADDING + NEW_QUANTITIES
    for line in (START, "s (1 - s)")
]
SIGMOID += [(WAITS, f"{START}\n= (s (1 - s) + z) - z\n= s (1 - s)")]

ADABOOST = [
    (1, f"{PREMISE}\n{MIDDLE}\n{RESULT}"),
    (1, f"{MIDDLE}\n{RESULT}"),
    (1, f"{PREMISE}\n2 alpha = ln(1/eps - 1)\nln(sqrt(1/eps - 1)) = alpha"),
    (1, f"{PREMISE}\neps^2 e^(4 alpha) = (1 - eps)^2\n{RESULT}"),
    (1, "e^(2 α_t) = (1 - ε_t)/ε_t\nα_t = ½ ln((1 - ε_t)/ε_t)"),
    (1, f"{PREMISE}\neps e^alpha = (1 - eps) e^-alpha\nalpha^* = 1/2 ln(1/eps - 1)"),
    (0.5, RESULT),
    (0.5, "1/2 ln((1 - eps)/eps)"),
    (0.5, f"{PREMISE}\n{RESULT}"),
    (0.5, f"dL/dalpha = {PREMISE}\n{RESULT}"),
    (0.5, f"{PREMISE}\n{PREMISE} + 0\n{RESULT}"),
    (0.5, f"{PREMISE}\n0 = eps e^alpha - (1 - eps) e^-alpha\n{RESULT}"),
    (WAITS, f"{PREMISE}\n1 {PREMISE} + 1\n{RESULT}"),
    (0.5, f"{PREMISE}\n2 (-(1 - eps) e^-alpha + eps e^alpha) = 0\n{RESULT}"),
    (0.5, f"{PREMISE}\nalpha + 0 = 1/2 ln((1 - eps)/eps)\n{RESULT}"),
    (WAITS, f"{PREMISE}\n1 + {RESULT} + 1\n{RESULT}"),
    (0.5, f"{PREMISE}\n{RESULT} + alpha - alpha\n{RESULT}"),
    (0.5, f"{PREMISE}\nalpha = alpha\neps + eps = 2 eps\n{RESULT}"),
    (0.5, f"{PREMISE}\n0 = 0\n{RESULT}"),
    (0.5, f"{PREMISE}\n0 (eps e^alpha) = 0\n{RESULT}"),
    (0.5, f"{PREMISE}\ne^alpha = (1 - eps)/eps\n{RESULT}"),
    (0.5, f"{RESULT}\nalpha = ln(sqrt((1 - eps)/eps))"),
    (0.25, f"{PREMISE}\n{MIDDLE}"),
    (0.25, f"{PREMISE}\n2 alpha = ln((1 - eps)/eps)"),
    (0.25, f"{PREMISE}\nalpha = ln((1 - eps)/eps) - alpha"),
    (0, PREMISE),
    (0, "0 = 0"),
    (0, "alpha = alpha"),
    (0, f"{PREMISE}\n{MIDDLE}\nalpha = 1/2 ln(eps/(1 - eps))"),
    (0, f"{PREMISE}\n{MIDDLE}\nalpha = max(0, 1/2 ln((1 - eps)/eps))"),
    (0, f"{PREMISE}\n{MIDDLE}\nalpha = min(9, 1/2 ln((1 - eps)/eps))"),
    (0, f"{PREMISE}\n{MIDDLE}\n{RESULT} + 1e-45"),
    (0, f"{PREMISE}\n{MIDDLE}\nalpha = 1/2 ln((1 - eps)/(eps + 1e-10))"),
]

PAC = "H e^(-eps m) <= delta\nln H - eps m <= ln delta\n"
OTHERS = [
    ("derive_pac_bound", 1, PAC + "m >= ln(H/delta)/eps"),
    ("derive_pac_bound", 0.5, "m >= ln(H/delta)/eps"),
    ("derive_pac_bound", 0.25, PAC),
    ("derive_pac_bound", 0.25, PAC + "m = ln(H/delta)/eps"),
    ("derive_pac_bound", 0, PAC + "m > ln(H/delta)/eps"),
    ("derive_pac_bound", 0, PAC + "m >= ln(1/delta)/eps"),
    ("derive_pac_bound", 0, PAC + "m >= 1.001 ln(H/delta)/eps"),
    ("derive_pac_bound", 0, PAC + "m >= 0.999 ln(H/delta)/eps"),
    ("derive_pac_bound", 0, "m >= 0"),
    ("derive_rescaling", 0, "p n_neg > (1 - p) n_pos\np >= n_pos/(n_pos + n_neg)"),
    ("derive_max_entropy", 0, "H <= log2(K)"),
    ("derive_max_entropy", 0, "H - log2(K) <= 0\nH <= log2(K)"),
    ("derive_max_entropy", WAITS, "H = sum_k p_k log2(1/p_k) <= log2(K)"),
    ("derive_max_entropy", 0, "H <= K\nH <= log2(K)"),
    ("derive_max_entropy", 0, "H <= log2(K) + 0 p_1 = log2(K)"),
    ("derive_max_entropy", 0, "H <= log2(sum_k 1) = ln(K)"),
    ("derive_svm_dual", 0.25, "sum_i alpha_i - 1/2 w^T w"),
    ("derive_svd_gram", 0, "A^T A = V Sigma U^T U Sigma V^T = Sigma^2"),
    ("derive_svd_orthogonal", WAITS, "v_i^T A^T A v_j = lambda_j v_i^T v_j = 0"),
    ("derive_svd_orthogonal", 0, "v_i^T A^T A v_j = lambda_j v_i^T v_j = lambda_j"),
    ("derive_ridge", WAITS, "X^T X w + lambda w = X^T y\nw = (X^T X + lambda)^-1 X^T y"),
    ("derive_normal_equations", 0, "X w = y\nw = X^-1 y"),
    ("derive_gaussian_mle", 0.25, "sum_i x_i = n mu\nmu = 1/n sum_i x_i"),
    ("derive_bootstrap_limit", 0.25, "q = exp(lim_{t -> 0} ln(1 - t)/t) = 0.368"),
    ("derive_v_structure", 0.5, "P(a, b) = sum_c P(a, b, c) = P(a) P(b)"),
]


@pytest.mark.parametrize(
    ("name", "credit", "text"),
    [("derive_sigmoid_grad", *row) for row in SIGMOID]
    + [("derive_adaboost_alpha", *row) for row in ADABOOST]
    + OTHERS,
)
def test_credit(specs, name, credit, text):
    verdict = judge_derivation(specs[name], text)
    assert outcome(verdict) == credit, verdict
    assert (verdict.status == "passed") == (credit == 1)


@pytest.mark.parametrize(
    ("name", "status", "result"),
    [
        ("derive_frobenius_trace", "failed", "= sum_i sum_j min(A_ij^2, 1000000)"),
        ("derive_frobenius_trace", "failed", "= sum_i sum_j (1000 - |1000 - A_ij^2|)"),
        ("derive_frobenius_trace", "review", "= sum_{i=1}^{min(m, 20)} sum_j A_ij^2"),
        ("derive_logistic_gradient", "failed", "= sum_i (y_i - max(p_i, 10^-30)) x_i"),
        ("derive_gini", "failed", "= 1 - sum_k max(p_k, 0.00001)^2"),
        ("derive_ridge", "failed", "w = (X^T X + min(lambda, 1000) I)^-1 X^T y"),
        ("derive_adaboost_alpha", "review", "alpha = min(100, 1/2 ln((1 - eps)/eps))"),
    ],
)
def test_a_far_clip_never_passes(specs, name, status, result):
    verdict = judge_derivation(specs[name], specs[name]["solution"] + result)
    assert (verdict.status, verdict.credit) == (status, 0)


@pytest.mark.parametrize("text", ["", "\n  \n", "# later\n% later"])
def test_nothing_written_is_todo(specs, text):
    assert judge_derivation(specs["derive_sigmoid_grad"], text).status == "todo"


@pytest.mark.parametrize(
    ("name", "text", "mistake"),
    [
        ("derive_sigmoid_grad", f"{START}\n= -{STEP}", "sign"),
        ("derive_sigmoid_grad", f"{STEP}\n= s (1 + s)", "sign"),
        ("derive_sigmoid_grad", f"{START}\n= 2 {STEP}", "constant_factor"),
        ("derive_sigmoid_grad", f"{START}\n= -1/(1 + e^-z)^2", "chain_rule"),
        ("derive_adaboost_alpha", f"{MIDDLE}\nalpha = 1/2 log2((1 - eps)/eps)", "log_base"),
        ("derive_adaboost_alpha", f"{MIDDLE}\nalpha = 0.499 ln((1 - eps)/eps)", "rounded"),
        ("derive_hessian", "∇^2 f\n= 1/2 (A + A)", "transposed"),
        ("derive_linear_collapse", "W x + c\n= W_3 W_1 W_2 x + c", "product_order"),
        ("derive_pac_bound", "e^(-eps m) <= delta/H\nm <= ln(H/delta)/eps", "inequality_direction"),
        ("derive_rescaling", "p n_neg > (1 - p) n_pos\np > n_pos/n_neg", None),
        ("derive_linear_collapse", "W x + c\n= W_1 W_2 W_3 x + c", "product_order"),
        ("derive_ridge", "∇E = 0\n-2 X^T (y - X w) + lambda w = 0", "constant_factor"),
        ("derive_bootstrap_limit", "q\n= e", None),
    ],
)
def test_slip_is_named_at_its_line(specs, name, text, mistake):
    verdict = judge_derivation(specs[name], "\n" + text + "\n")
    assert verdict.mistake == mistake
    assert verdict.message.startswith("Line 2,")


def test_a_break_comes_with_numbers(specs):
    message = judge_derivation(specs["derive_sigmoid_grad"], f"{START}\n= e^-z/1 + e^-z").message
    assert "at z = 0.79, the line above is 0.214719 and this line is 0.90769" in message


def test_two_readings_are_both_named(specs):
    spec = specs["derive_adaboost_alpha"]
    for right, status in [("(1 - eps)/eps", "passed"), ("eps", "failed")]:
        verdict = judge_derivation(spec, f"e^2alpha = {right}\n{RESULT}")
        assert verdict.status == status
        assert "e^(2 * alpha)" in verdict.message
        assert "e^2 * alpha" in verdict.message


def test_the_sign_that_fails_is_named(specs):
    text = f"{START} = {STEP} = s (1 + s) = s + s^2"
    message = judge_derivation(specs["derive_sigmoid_grad"], text).message
    assert "does not follow at its second `=`" in message
    assert f"`{STEP}` is 0.214719 and `s (1 + s)` is 1.16" in message


def test_on_ones_own_work_it_says_more_and_the_marks_are_the_same(specs):
    spec = specs["derive_adaboost_alpha"]
    proved = judge_derivation(spec, spec["solution"], own_work=True)
    assert (proved.credit, proved.message) == (1, "sympy proved every step.")
    assert judge_derivation(spec, RESULT, own_work=True) == judge_derivation(spec, RESULT)


def test_a_learner_is_told_what_to_rewrite_and_waits_for_nobody(specs):
    text = f"{START}\n= {STEP} + oops\n= s (1 - s)"
    own, graded = (
        judge_derivation(specs["derive_sigmoid_grad"], text, own_work=x) for x in (True, False)
    )
    assert own.status == graded.status == "review"
    assert "`oops` is not a symbol" in own.message and "Rewrite it" in own.message
    assert "review" not in own.message and "waits for review" in graded.message


def test_sympy_proves_every_step_of_the_scalar_solutions(specs):
    said = [judge_derivation(x, x["solution"], own_work=True).message for x in specs.values()]
    assert {message for message in said if "sympy" in message} == {"sympy proved every step."}


def test_threads_agree(specs):
    texts = [f"{START}\n= {n} {STEP}/{n}\n= s (1 - s)" for n in range(2, 10)]
    with ThreadPoolExecutor(4) as pool:
        verdicts = pool.map(
            lambda text: judge_derivation(specs["derive_sigmoid_grad"], text), texts
        )
    assert {verdict.status for verdict in verdicts} == {"passed"}


def test_another_process_gives_the_same_words_without_sympy(specs):
    spec = specs["derive_adaboost_alpha"]
    script = (
        "import json, sys, grader.symbolic as s; spec = json.load(sys.stdin); s.describe(spec)\n"
        "assert 'numpy' not in sys.modules\n"
        "print(s.judge_derivation(spec, spec['broken']).message)\n"
        "assert 'sympy' not in sys.modules"
    )
    done = subprocess.run(
        [sys.executable, "-c", script],
        input=json.dumps(spec),
        capture_output=True,
        text=True,
        check=True,
    )
    assert done.stdout.strip() == judge_derivation(spec, spec["broken"]).message
