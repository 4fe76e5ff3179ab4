"""The bundled course as a whole. `mlkata verify` proves the rest."""

import json
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_answers_in_another_style_pass(mlkata, course):
    """They were written from the students' files alone, by a model that had not seen the checks."""
    code = [exercise.id for exercise in course.exercises if exercise.kind == "code"]
    done = mlkata(
        "check", Path(__file__).with_name("second_solutions"), "--only", ",".join(code), "--json"
    )
    results = json.loads(done.stdout)["results"]
    assert [item for item in results if item["status"] != "passed"] == []
    # Only a measure has a sentence for a pass. Any other tells of a helper that was replaced.
    assert [item["id"] for item in results if item["message"]] == ["capstone"]
    assert len(results) == len(code)


def test_the_ids_that_are_found_without_parsing_are_the_exercises(course):
    assert list(course.ids) == [exercise.id for exercise in course.exercises]


def test_the_stubs_score_nothing(mlkata):
    result = json.loads(mlkata("check", ROOT / "exercises", "--json").stdout)
    assert result["score"] == 0
    assert {item["status"] for item in result["results"]} == {"todo"}
