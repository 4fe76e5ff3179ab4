"""The bundled course as a whole. `mlkata verify` proves the rest."""

import json
from pathlib import Path

import pytest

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


@pytest.mark.parametrize("pair", ["i, j", "j, i"])
@pytest.mark.parametrize("tolerance", ["C - 1e-10", "> 1e-10"])
def test_an_smo_that_rounding_can_stall_fails(mlkata, solution, tmp_path, tolerance, pair):
    text = solution("smo_bounds,smo_step,smo").replace(tolerance, tolerance.replace("1e-10", "0"))
    (tmp_path / "svm.py").write_text(text.replace("b, i, j, y", f"b, {pair}, y"), encoding="utf-8")
    done = mlkata("check", "svm.py", "--only", "smo", "--json")
    assert "moves nothing" in json.loads(done.stdout)["results"][0]["message"]


def test_the_ids_that_are_found_without_parsing_are_the_exercises(course):
    assert list(course.ids) == [exercise.id for exercise in course.exercises]


def test_the_stubs_score_nothing(mlkata):
    result = json.loads(mlkata("check", ROOT / "exercises", "--json").stdout)
    assert result["score"] == 0
    assert {item["status"] for item in result["results"]} == {"todo"}
