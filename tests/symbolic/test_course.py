"""The course's derivations by other routes, and what `verify_derivation` tells an author."""

import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest

from grader.symbolic import judge_derivation, verify_derivation
from reference import ensembles

TEXTS, ANSWERS = (
    tomllib.loads((Path(__file__).parents[1] / "data" / name).read_text("utf-8"))
    for name in ("derivation_routes.toml", "derivation_answers.toml")
)


@pytest.mark.parametrize("name", TEXTS)
def test_other_routes_and_notations_pass(specs, name):
    for text in TEXTS[name] + ANSWERS[name]:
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
        ({"facts": ["eps = 1/2"]}, "`facts` does not hold"),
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
    broken = {"broken": f"{start}\nx = x + 1", "broken_line": 2}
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
