"""Random expressions read back in each notation, and random text never crashes the checker."""

import random
import time
import tracemalloc

import pytest
import sympy
from sympy.printing.numpy import NumPyPrinter

from grader import compare_expressions
from grader.symbolic import judge_derivation, typeset

SYMBOLS = {"x": "real", "alpha": "real", "sigma": "positive", "w_1": "positive"}
X, ALPHA = sympy.symbols("x alpha", real=True)
SIGMA, W = sympy.symbols("sigma w_1", positive=True)


def expression(rng, depth):
    if depth == 0:
        return rng.choice(
            [X, ALPHA, SIGMA, W, X, sympy.Rational(rng.randint(1, 7), rng.randint(1, 3))]
        )
    a, b = expression(rng, depth - 1), expression(rng, rng.randrange(depth))
    positive = a**2 + SIGMA
    return rng.choice(
        [
            *(a + b, a - b, a * b, a * b, b / positive, a**2, sympy.sqrt(positive)),
            *(b * sympy.log(positive), sympy.exp(-X) * a, sympy.tanh(a) + b, abs(X - 1) * a),
        ]
    )


def plain(e):
    return str(e).replace("**", "^").replace("*", " ").replace("log", "ln").replace("Abs", "abs")


def in_unicode(e):
    text = str(e)
    pairs = {
        "**2": "²",
        "**": "^",
        "*": "×",
        "-": "−",
        "sqrt": "√",
        "alpha": "α",
        "sigma": "σ",
        "_1": "₁",
    }
    for old, new in pairs.items():
        text = text.replace(old, new) if old != "**2" else text.replace("**2 ", "² ")
    return text


@pytest.mark.parametrize("write", [str, plain, in_unicode, sympy.latex, NumPyPrinter().doprint])
def test_a_printed_expression_reads_back_and_a_changed_one_does_not(write):
    rng = random.Random(1)
    for _ in range(40):
        e = expression(rng, 3)
        same = compare_expressions(str(e), write(e), SYMBOLS)
        assert same.verdict == "equal", (write(e), same)
        assert compare_expressions(str(e), same.reading, SYMBOLS).verdict == "equal", same
        changed = rng.choice([e + X / 10**9, e + SIGMA, e - 1, e * X + W])
        assert compare_expressions(str(e), write(changed), SYMBOLS).verdict == "different", changed


SPELLINGS = r"""
( ) [ ] { } | || ^ _ ' = = = + - * / , ; . : < <= => -> ! 0 1 2 0.5 1e3 99 e pi oo I T d ∂ ∇ ∑ ∏ √
ln exp max det tr diag inv norm dot sum lim diff Sum P E Var O let so the where \frac \left \hat
\text{ \begin{pmatrix} \end{pmatrix} \\ & # u f(t) _i _1 _{ ^T ^-1 d/d x w y z s A X m i k p c
alpha \sqrt ½ ² ᵢ $ $$ \[ \] \underbrace{ \begin{aligned} \end{aligned} \begin{cases} \int \min_
argmin ≈ != ∈ ± 。 （ ） 的 N( KL( |_ \tag{ \cancelto{ dx
"""
PIECES = [*SPELLINGS.split(), " ", " ", "\n", "\n= "]


def mangled(rng, text):
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(text) + 1)
        donor = rng.randrange(len(text) + 1)
        insert = rng.choice([rng.choice(PIECES), rng.choice(PIECES), "", text[donor : donor + 9]])
        text = text[:at] + insert + text[at + rng.choice([0, 0, 1, 4]) :]
    return text


def fuzzed(rng, spec):
    if rng.random() < 0.3:
        return "".join(rng.choices(PIECES, k=rng.randint(1, 12)))
    return mangled(rng, spec["solution"])


def test_fuzzed_text_gets_a_verdict(specs):
    rng = random.Random(2)
    for spec in specs.values():
        for _ in range(12):
            text = fuzzed(rng, spec)
            verdict = judge_derivation(spec, text)
            assert not verdict.detail, text
            assert verdict.message or verdict.status in ("passed", "todo")
            assert typeset(spec, text).count("$$") in (0, 2)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("= 9^9^9^9", "too large"),
        ("s^9^9^9^9", "too large"),
        ("= 10^1001", "beyond"),
        ("1" * 200, "digits"),
        ("z + " * 1_000 + "z", "characters"),
        ("$" + "{" * 5_000, "nested"),
        ("(" * 400 + "z" + ")" * 400, "nested"),
        ("so " + "]" * 400 + "[z" * 400, "nested"),
        ("z^" * 400 + "z", "nested"),
        ("\\frac{" * 90 + "z" + "}{2}" * 90, "nested"),
        ("z" + "/2" * 400, "nested"),
        ("s" + "'" * 400, "nested"),
        ("z + " * 250_000, "characters"),
        ("= z\n" * 1_000, "lines"),
        ("; ".join(f"a{k} = z" for k in range(90)), "30 names"),
        ("1/2z + " * 30 + "1", "too many ways"),
        ("u0 = z\n" + "".join(f"u{k + 1} = u{k} + u{k}\n" for k in range(60)), "too long"),
    ],
    ids=lambda value: value[:12],
)
def test_past_a_limit_waits_with_the_cause_in_little_memory(specs, text, cause):
    tracemalloc.start()
    verdict = judge_derivation(specs["derive_sigmoid_grad"], text)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (verdict.status, verdict.credit) == ("review", 0)
    assert cause in verdict.message
    assert len(verdict.message) < 1_000
    assert peak < 30_000_000


@pytest.mark.parametrize(
    "line",
    [
        "s' = " + "x_{" * 700 + "z" + "}" * 700,
        "s' = z" + "x_{" * 6_000,
        "s' = z" + "a" * 9_000,
        "so z = " + "sz " * 2_000 + "+ z",
    ],
    ids=["deep subscripts", "open subscripts", "a long name", "words or products"],
)
def test_a_long_line_is_marked_and_typeset_in_little_time(specs, line):
    spec, text, began = specs["derive_sigmoid_grad"], f"{line}\n= s - s^2", time.process_time()
    assert not judge_derivation(spec, text).detail
    assert typeset(spec, text).count("$$") in (0, 2)
    assert time.process_time() - began < 3


STEP = "e^-z/(1 + e^-z)^2"
AT_A_LIMIT = {
    "characters": (20_000, lambda n: f"{STEP}\n#".ljust(n - len("\n= s - s^2"), "x")),
    "line": (1_000, lambda n: STEP + "+0" * 480 + "+" + "0" * (n - len(STEP) - 961)),
    "lines": (200, lambda n: "\n= ".join([STEP] * (n - 1))),
    "names": (30, lambda n: "".join(f"a{k} = z\n" for k in range(n)) + f"s' = {STEP}"),
    "nesting": (30, lambda n: "(" * n + "s" + ")" * n + " s e^-z"),
    "readings": (3, lambda n: STEP + " + 0*1/2z" * n),
    "formulas": (100, lambda n: "z, " * (n - 1) + f"s' = {STEP}"),
    "digits": (100, lambda n: f"{'7' * n} {STEP}/{'7' * n}"),
    "subscript": (100, lambda n: f"sum_{{i={'0' * (n - 3)}1}}^1 {STEP}"),
    "terms": (100, lambda n: f"sum_{{i=1}}^{{{n}}} {STEP}/{n}"),
}


@pytest.mark.parametrize("limit", AT_A_LIMIT)
def test_a_limit_falls_where_the_docs_put_it(specs, limit):
    most, write = AT_A_LIMIT[limit]
    spec = specs["derive_sigmoid_grad"]
    within, past = (judge_derivation(spec, write(n) + "\n= s - s^2") for n in (most, most + 1))
    assert within.status == "passed"
    assert past.status != "passed"


@pytest.mark.parametrize(
    "text",
    ["s" + "'" * 25, "sum_{i=1}^99 sum_{j=1}^99 sum_{k=1}^99 i j k z"],
    ids=["primes", "sums"],
)
def test_endless_work_stops_and_waits_for_review(specs, text):
    verdict = judge_derivation(specs["derive_sigmoid_grad"], text)
    assert verdict.status == "review"
    assert "too much work" in verdict.message
