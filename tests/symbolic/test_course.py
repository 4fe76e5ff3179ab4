"""The course's derivations by other routes, and what `verify_derivation` tells an author."""

import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.symbolic import judge_derivation, name_clashes, verify_derivation
from reference import ensembles
from tests.symbolic.other_courses import OTHER_COURSES

DATA = Path(__file__).parents[1] / "data"
TEXTS, ANSWERS = (
    tomllib.loads((DATA / name).read_text("utf-8"))
    for name in ("derivation_routes.toml", "derivation_answers.toml")
)


@pytest.mark.parametrize("name", TEXTS)
def test_other_routes_and_notations_pass(specs, name):
    for text in TEXTS[name] + ANSWERS.get(name, []):
        verdict = judge_derivation(specs[name], text)
        assert verdict.status == "passed", (text, verdict)


def test_every_derivation_has_another_route(specs):
    assert specs.keys() == TEXTS.keys()


def test_a_sound_declaration_has_no_faults(specs):
    assert verify_derivation(specs["derive_adaboost_alpha"], ensembles) == []


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        ({"strat": "x"}, "unknown key `strat`"),
        ({"symbols": {"eps": "small", "alpha": "real"}}, "`small` is not a domain"),
        ({"symbols": {"eps": "unit vector m", "alpha": "real"}}, 'needs m = "size"'),
        ({"symbols": "eps"}, "not usable"),
        ({"start": "q = 0"}, "mend `start`"),
        ({"start": "e^alpha = -eps"}, "No solution"),
        ({"start": ["dL/dalpha = 0", "alpha = eps"]}, "ways to `start` differ"),
        ({"unknowns": []}, "list its `unknowns`"),
        ({"unknowns": ["beta"]}, "declare the unknown beta"),
        ({"facts": ["eps < 1", "eps = 1/2"]}, "The fact `eps = 1/2` does not hold: at eps = 0.08"),
        ({"routes": ["e^alpha = eps"]}, "Mend route 1"),
        ({"form": {"without": ["logs"]}}, "`form` counts `logs`"),
        ({"solution": "alpha = ln(1/eps - 1)/2"}, "does not earn full marks"),
        ({"broken": "e^(2 alpha) = 1/eps - 1"}, "`broken` is not refused"),
        ({"broken_line": 2}, "slip at line 2"),
        ({"reference": {"function": "absent"}}, "no function `absent`"),
    ],
)
def test_each_fault_names_its_fix(specs, change, fault):
    faults = verify_derivation(specs["derive_adaboost_alpha"] | change, ensembles)
    assert fault in " ".join(faults)


def test_a_question_already_in_its_form_is_a_fault(specs):
    spec = specs["derive_softmax_binary"] | {"form": {"uses": ["z_1", "z_2"]}}
    spec["solution"] = "1/(1 + e^-z) = 1/(1 + e^(z_2 - z_1))"
    assert "question repeated" in " ".join(verify_derivation(spec, None))


def test_a_reference_with_another_formula_is_a_fault(specs):
    doubled = SimpleNamespace(adaboost_alpha=lambda eps: 2 * ensembles.adaboost_alpha(eps))
    assert "disagrees" in verify_derivation(specs["derive_adaboost_alpha"], doubled)[0]


def declared(symbols, start, solution, **more):
    broken = {"broken": f"{start}\n2 x = x + 1", "broken_line": 2}
    return {"symbols": symbols, "start": start, "solution": solution, **broken, **more}


def test_a_second_solution_of_the_start_is_a_fault():
    keys = {"unknowns": ["x"], "form": {"uses": ["a"]}}
    chain = ("x^2 = a^2", "x/a = 1\nx = a")
    both = declared({"x": "real", "a": "positive"}, *chain, **keys)
    assert "second solution" in verify_derivation(both, None)[0]
    one = declared({"x": "positive", "a": "positive"}, *chain, **keys)
    assert verify_derivation(one, None) == []


def test_a_step_that_sympy_cannot_prove_is_a_fault():
    start = "atan(x) + atan(1/x)"
    spec = declared({"x": "positive"}, start, f"{start} = atan(x) + acot(x) = pi/2")
    assert "cannot prove" in verify_derivation(spec | {"form": {"uses": []}}, None)[0]


@pytest.mark.parametrize("name", OTHER_COURSES)
def test_what_other_courses_set_can_be_declared(name):
    """`verify` holds that the solution passes, and that the broken chain fails at its line."""
    assert verify_derivation(OTHER_COURSES[name], None) == []
    assert name_clashes(OTHER_COURSES[name]) == []


def test_a_value_that_an_outcome_cannot_take_is_named():
    spec = OTHER_COURSES["derive_posterior_odds"] | {"symbols": {"y": "outcome", "x": "outcome"}}
    assert "`binary outcome`" in " ".join(verify_derivation(spec, None))


@pytest.mark.parametrize(
    ("symbols", "start", "hidden"),
    [
        ({"T": "positive", "x": "real vector 2"}, "x · x/T", "the transpose"),
        ({"T": "positive", "x": "real"}, "x/T", None),
        ({"E": "real", "f": "random"}, "f + E", "the expectation"),
        ({"e": "real"}, "e + e", "`e^x`"),
    ],
)
def test_a_name_that_hides_notation_is_pointed_out(symbols, start, hidden):
    clashes = name_clashes({"symbols": symbols, "start": start})
    assert [hidden in clash for clash in clashes] == ([True] if hidden else [])


def test_a_transpose_is_still_read_beside_a_symbol_called_t():
    symbols = {"T": "positive", "w": "real vector 2", "x": "real vector 2"}
    spec = {"symbols": symbols, "start": "∇_w (w^T x/T)^2", "form": {"uses": ["w", "x", "T"]}}
    spec["solution"] = r"2 (w^\top x/T) ∇_w (wᵀx/T) = 2 (w^T x) x/T^2"
    assert judge_derivation(spec, spec["solution"]).status == "passed"


def test_a_fact_that_fails_in_a_narrow_range_is_found(specs):
    spec = specs["derive_sigmoid_grad"] | {"facts": ["z^2 + 0.01 > z/4"]}
    assert "does not hold" in verify_derivation(spec, None)[0]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (
            "derive_softmax_jacobian",
            "If i = j, ∂p_i/∂z_j = p_i - e^(2 z_i)/(sum_k e^z_k)^2.\n∂p_i/∂z_j = p_i (I_ij - p_j)",
        ),
        (
            "derive_gaussian_second_moment",
            "Let u = x - mu, so dx = du.\n= int (u + mu)^2 N(u | 0, sigma^2) du\n= sigma^2 + mu^2",
        ),
        (
            "derive_gaussian_second_moment",
            "E[x] = mu\nE[x^2] = E[(x - mu)^2] + 2 mu E[x] - mu^2 = sigma^2 + mu^2",
        ),
        (
            "derive_exponential_mean",
            "E[x] = lim_{T -> oo} int_0^T x lambda e^(-lambda x) dx\n"
            "= lim_{T -> oo} (-T e^(-lambda T) + (1 - e^(-lambda T))/lambda)\n= 1/lambda",
        ),
        (
            "derive_exponential_family",
            "∂ ln(p)/∂eta = y - a'(eta)\n∂p/∂eta = p (y - a')\n∂²p/∂eta² = p ((y - a')^2 - a'')",
        ),
    ],
)
def test_usual_ways_through_other_courses_homework_need_no_route(name, text):
    assert judge_derivation(OTHER_COURSES[name], text).status == "passed"


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("int x lambda e^(-lambda x) dx = -x e^(-lambda x) - e^(-lambda x)/lambda", "passed"),
        (
            "lambda int x e^(-lambda x) dx = -x e^(-lambda x) + int e^(-lambda x) dx"
            " = -(x + 1/lambda) e^(-lambda x)",
            "passed",
        ),
        ("int x dx = x^2/2", "passed"),
        ("int x lambda e^(-lambda x) dx = -x e^(-lambda x) + e^(-lambda x)/lambda", "failed"),
        ("int_0^1 e^(-lambda x) dx = -e^(-lambda x)/lambda", "failed"),
    ],
)
def test_an_integral_with_no_bounds_may_stand_for_an_antiderivative(line, status):
    text = f"{line}\nE[x] = [-x e^(-lambda x) - e^(-lambda x)/lambda]_0^oo\n= 1/lambda"
    assert judge_derivation(OTHER_COURSES["derive_exponential_mean"], text).status == status


def test_a_step_waits_once_a_vectors_letter_is_used_for_its_sum():
    text = "N = sum_k N_k\nN + lambda = 0\npi_k = N_k/sum_j N_j"
    verdict = judge_derivation(OTHER_COURSES["derive_mixing_weights"], text)
    assert (verdict.status, verdict.message[:6]) == ("review", "Line 2")
