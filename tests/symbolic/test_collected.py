"""Collections of derivations as people write them. All are model-written and model-labelled."""

import json
import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

from grader.symbolic import judge_derivation
from tests.symbolic.other_courses import OTHER_COURSES
from tests.symbolic.outcomes import WAITS, outcome

DATA = Path(__file__).parents[1] / "data"


def by_exercise(name):
    found = defaultdict(list)
    for row in map(json.loads, (DATA / name).read_text("utf-8").splitlines()):
        found[row["id"]].append(row)
    return found


HABITS, BLIND = by_exercise("derivation_habits.jsonl"), by_exercise("derivation_blind.jsonl")
BLIND_ELSEWHERE = by_exercise("derivation_blind_other_courses.jsonl")
TEXTBOOKS = tomllib.loads((DATA / "derivation_textbooks.toml").read_text("utf-8"))


@pytest.mark.parametrize("name", sorted({*HABITS, *TEXTBOOKS}))
def test_habits_of_students_and_of_textbooks(specs, name):
    for row in HABITS[name] + TEXTBOOKS.get(name, []):
        verdict = judge_derivation(specs[name], row["text"])
        assert outcome(verdict) == row["credit"], (row["text"], verdict)


@pytest.mark.parametrize("name", BLIND)
def test_no_right_chain_is_marked_down_and_no_bad_one_gets_full_marks(specs, name):
    assert_marked_fairly(specs[name], BLIND[name])


@pytest.mark.parametrize("name", BLIND_ELSEWHERE)
def test_the_same_holds_of_what_other_courses_set(name):
    assert_marked_fairly(OTHER_COURSES[name], BLIND_ELSEWHERE[name])


def assert_marked_fairly(spec, rows):
    """A right one that is known to wait says so."""
    for row in rows:
        verdict = judge_derivation(spec, row["text"])
        if row["label"] == "right":
            assert outcome(verdict) == (WAITS if row.get("waits") else 1), (row["text"], verdict)
        else:
            assert outcome(verdict) != 1 and not verdict.detail, (row["text"], verdict)
