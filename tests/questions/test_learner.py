"""Somebody who holds the whole course."""

import json
import subprocess
import sys

import nbformat
import pytest

from tests.programs import ENVIRONMENT, MLKATA
from tests.questions.quiz import area_in, filled, mlkata, statuses

DONE = dict.fromkeys(["bits", "metric", "convex", "area"], "passed") | {"why": "answered"}


@pytest.mark.parametrize("ending", ["py", "ipynb"])
def test_a_learner_answers_draws_again_and_resets(home, ending):
    mlkata(home, "start", "work", "--course", ".", *["--notebooks"][: ending == "ipynb"])
    file = (work := home / "work") / f"02_quiz/quiz.{ending}"
    stub = file.read_text()
    assert set(statuses(mlkata(work, "check", "--json", status=1)).values()) == {"todo"}
    file.write_text(filled(stub))
    assert statuses(mlkata(work, "check", file, "--json")) == DONE
    assert "4 of 5 passed, 1 answered" in mlkata(work, "list")
    assert "MODEL: it fits" in mlkata(work, "solution", "why")
    assert "nothing new" in mlkata(home, "start", "work")

    told = mlkata(work, "draw", "area")
    assert area_in(told) == (area := area_in(file.read_text())) != area_in(stub)
    assert f"area = {area}\n" in mlkata(work, "solution", "area", "--yes")
    drawn = file.read_text()
    file.write_text(filled(drawn, area=area_in(stub)))
    assert f"{area_in(stub)} is not right" in mlkata(work, "check", file, status=1)
    file.write_text(filled(drawn))
    assert statuses(mlkata(work, "check", file, "--json")) == DONE

    for name in DONE:
        assert f"{name} is a stub again" in mlkata(work, "reset", name)
    assert set(statuses(mlkata(work, "check", "--json", status=1)).values()) == {"todo"}
    assert area_in(file.read_text()) == area
    if ending == "ipynb":
        nbformat.validate(nbformat.read(file, 4))
    (work / "why.pdf").write_bytes(b"%PDF")
    assert "answered why  ?/3" in mlkata(work, "check", "--only", "why")
    assert "why.pdf still answers why" in mlkata(work, "reset", "why")


def test_start_adds_a_new_question_and_tells_of_a_changed_one(home):
    mlkata(home, "start", "work", "--course", ".")
    file, table = home / "work/02_quiz/quiz.py", home / "course/02_quiz/questions.toml"
    file.write_text(filled(file.read_text()))
    (home / "work/scratch.py").write_text('how = {"a": 1}\n')
    new = '[how]\nkind = "number"\nstatement = "How many?"\nanswer = 3\n'
    table.write_text(table.read_text().replace("Hinge", "Square") + new)
    assert "The course states convex otherwise" in mlkata(home, "start", "work")
    mlkata(home / "work", "reset", "convex")
    assert "(a) Square" in file.read_text()
    assert file.read_text().endswith("works it out.\nhow = None\n")


def test_the_loop_moves_on_and_listing_loads_no_numpy(home):
    mlkata(home, "start", "work", "--course", ".")
    file = (work := home / "work") / "02_quiz/quiz.py"
    file.write_text(filled(file.read_text(), metric=None))
    options = {"cwd": work, "env": ENVIRONMENT, "capture_output": True, "text": True}
    shown = subprocess.run(MLKATA, input="n", **options).stdout
    assert "3 of 6 passed, 1 answered" in shown
    assert "- (b) F1 score" in shown
    for command in (["list"], ["hint", "area"]):
        done = subprocess.run([sys.executable, "-Ximporttime", *MLKATA[1:], *command], **options)
        assert (done.returncode, "numpy" in done.stderr) == (0, False)
    kinds = [item["kind"] for item in json.loads(mlkata(work, "list", "--json"))]
    assert kinds == ["code", "number", "choice", "choice", "number", "written"]
