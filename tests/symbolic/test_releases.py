"""What a release holds of a derivation, and how it judges with that alone."""

import json
import re

import pytest

from grader.symbolic import describe, judge_derivation, public_part
from tests.symbolic.outcomes import WAITS, outcome

ODD_ROUTE = "dl/dtheta = 0\ntheta^2 = k^2/n^2\ntheta = k/n"
STORED_MILESTONES = """
03b6655bfdac 1dcc7dbd1352 1f5123ae645a 21e29856e929 380d00cb5ec9 5a203ff1cc98 646e298b96c3
747d2e842933 83b3acf3720b 8be552f81318 957e414e5dcf 99acbf6a9eaf 9cebe623612c 9e42499c2b40
a3179aaf0da5 d214618a0ebf dff7dff2b670 e106be2f25e4 f67bb8c20f5b
"""


def released(spec):
    return json.loads(json.dumps(public_part(spec), sort_keys=True))


def of_format_1(spec):
    return {key: value for key, value in released(spec).items() if key != "milestones"}


def test_a_release_holds_no_answer_and_gives_the_same_verdicts(specs):
    for spec in specs.values():
        public = released(spec)
        assert not public.keys() & {"solution", "routes", "broken", "reference"}
        assert re.fullmatch(r"([0-9a-f]{12} ?)*", public["milestones"])
        assert describe(public) == describe(spec)
        for text in (spec["solution"], spec["broken"], *spec.get("routes", [])):
            assert judge_derivation(public, text) == judge_derivation(spec, text)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("derive_svm_dual", "sum_i alpha_i y_i x_i"),
        ("derive_adaboost_normalizer", "(1 - eps)/eps"),
        ("derive_adaboost_next_error", "(1 - eps)/eps"),
    ],
)
def test_a_release_does_not_quote_an_earlier_answer(specs, name, answer):
    assert answer not in json.dumps(public_part(specs[name]))


def test_a_release_of_format_1_passes_a_new_quantity_and_says_that_grading_decides(specs):
    spec = specs["derive_bernoulli_mle"]
    verdict = judge_derivation(of_format_1(spec), ODD_ROUTE)
    assert verdict.status == "passed" and "Grading decides" in verdict.message
    assert outcome(judge_derivation(spec, ODD_ROUTE)) == WAITS
    assert outcome(judge_derivation(of_format_1(spec), "3 theta = 3 k/n\ntheta = k/n")) == 0.5


def test_a_release_of_format_1_passes_each_worked_solution(specs):
    for name, spec in specs.items():
        assert outcome(judge_derivation(of_format_1(spec), spec["solution"])) == 1, name


def test_the_milestones_of_a_release_that_is_out_keep_their_meaning(specs):
    """If the points or the digests change, releases need a way to tell the old from the new."""
    spec = of_format_1(specs["derive_bernoulli_mle"]) | {"milestones": STORED_MILESTONES}
    assert outcome(judge_derivation(spec, "n theta = k\ntheta = k/n")) == 1
