"""What every bundled lesson has: figures, examples that run, questions and a core path."""

import doctest
import importlib
import re
import sys

import pytest

from grader.course import load_course
from grader.course.pictures import pictures_in
from grader.course.study_order import in_lesson_order, placed_in
from tools.figures.__main__ import drawings, drawn

pytestmark = pytest.mark.parametrize("chapter", load_course().chapters, ids=lambda x: x.name)


def test_its_figures_are_drawn_by_code_small_and_described(chapter):
    shown = re.findall(r"!\[(.*?)\]\(figures/(\w+)\.png\)", chapter.lesson, re.DOTALL)
    files = pictures_in(chapter.lesson, chapter.folder)
    assert len(shown) == len(files) >= 3 and max(map(len, files.values())) < 50_000
    assert all(len(description.split()) >= 6 for description, _ in shown)
    stored = {path.stem for path in chapter.folder.glob("figures/*")}
    assert {name for _, name in shown} == stored == drawings(chapter).keys()
    assert drawn(drawings(chapter)[shown[0][1]]).startswith(b"\x89PNG")


def test_its_examples_print_what_they_show(chapter, monkeypatch):
    monkeypatch.setitem(
        sys.modules, chapter.name, importlib.import_module(f"reference.{chapter.name}")
    )
    blocks = re.findall(r"(?ms)^```pycon\n(.*?)^```", chapter.lesson)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, chapter.name, None, None)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    assert len(blocks) >= 2 and not result.failed


def test_it_places_each_exercise_once_and_after_those_that_it_uses(chapter):
    placed = placed_in(chapter.lesson)
    assert sorted(placed) == sorted(chapter.ids)
    for exercise in in_lesson_order(chapter.exercises):
        assert exercise.difficulty, exercise.id
        for helper in exercise.helpers:
            assert placed.index(helper.id) < placed.index(exercise.id), exercise.id
            assert helper.is_core or not exercise.is_core, exercise.id
    assert any(item.is_core for item in chapter.exercises)
    assert re.findall(r"(?m)^## (.*)", chapter.lesson)[-1] == "Further reading"


def test_its_questions_draw_numbers_and_explain_each_wrong_option(chapter):
    questions = [item.spec for item in chapter.exercises if item.kind in ("number", "choice")]
    assert len(questions) >= 5 and any("generator" in item for item in questions)
    for item in (x for x in questions if "options" in x):
        explained = "".join("".join(x["answer"]) for x in item["mistakes"].values())
        assert set(item["options"]) <= {*explained, *item["answer"]}, item["statement"]


def test_its_mathematics_is_of_the_kind_that_github_shows(chapter):
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", chapter.lesson)
    assert r"\operatorname" not in prose
    for formula in re.findall(r"\$([^$]*)\$", re.sub(r"(?s)\$\$.*?\$\$", "", prose)):
        assert formula == formula.strip() and not re.search(r"\\[{}\\]", formula), formula
