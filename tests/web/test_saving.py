"""The page edits the workspace's own files, and loses nothing."""

import codecs

import pytest

from tests.questions.quiz import area_in, mlkata, statuses
from tests.web.served import GAP

SUMS = "01_sums/sums.py"


@pytest.mark.parametrize(("mark", "end"), [(b"", b"\n"), (codecs.BOM_UTF8, b"\r\n")])
def test_a_save_changes_no_other_byte(web, mark, end):
    web.sums.write_bytes(before := mark + web.sums.read_bytes().replace(b"\n", end))
    web.fill("double", "y = x  # é\n    return 2 * y")
    body = "y = x  # é\n    return 2 * y".encode().replace(b"\n", end)
    assert web.sums.read_bytes() == before.replace(GAP.encode(), body, 1)
    web.enter(SUMS, web.ask("open", id=SUMS)["text"].replace("2 * y", "y + y"))
    assert web.sums.read_bytes() == before.replace(GAP.encode(), body, 1).replace(
        b"2 * y", b"y + y"
    )


def test_helpers_and_imports_stay_with_the_answer_that_needs_them(web):
    above, below = (
        "import math\n\n\ndef _one():\n    return 1",
        "def _two():\n    return 2\n\n\nprint(double(1))",
    )
    double, totals = (web.ask("open", id=name)["text"] for name in ("double", "totals"))
    text = f"{above}\n\n\n{double}\n\n\n{below}".replace(
        GAP, "return math.prod([x, _one(), _two()])"
    )
    assert web.enter("double", f"\n{text}\n\n")["text"] == text
    assert web.ask("open", id="totals")["text"] == totals
    assert web.ask("check", id="double")["status"] == "passed"


def test_a_module_that_an_answer_imports_can_be_edited(web):
    (tools := web.folder / "01_sums/tools.py").write_text("TWO = 3\n")
    stored = web.fill("double", "import tools\n    return tools.TWO * x")
    assert stored["texts"] == [SUMS, "01_sums/tools.py"]
    web.enter("01_sums/tools.py", "TWO = 2")
    assert tools.read_text() == "TWO = 2\n"
    assert web.ask("check", id="double")["status"] == "passed"


@pytest.mark.parametrize("body", ["return (x", 'return """x', "if x:\nreturn 1", "return x\n  y"])
def test_a_syntax_error_is_saved_and_costs_no_other_answer(web, body):
    before = web.sums.read_text()
    stored = web.fill("double", body)
    assert body in stored["text"] and body in web.sums.read_text()
    web.fill("totals", "return x.cumsum()")
    assert web.ask("check", id="totals")["status"] == "passed"
    web.fill("double", GAP)
    assert web.sums.read_text().replace("return x.cumsum()", GAP) == before


@pytest.mark.parametrize(
    ("name", "text", "reason"),
    [
        ("double", "", "does not define double"),
        ("double", "def doubel(x):\n    return 2 * x", "does not define double"),
        ("double", "def double(x):\n    return 1\ndef totals(x):\n    return 1", "change totals"),
        ("double", "def double(x):\n    return '\0'", "cannot hold"),
        ("why", "Both \"\"\" and '''.", "cannot hold"),
    ],
)
def test_what_a_file_cannot_take_is_kept_as_a_draft(web, name, text, reason):
    before = {path: path.read_bytes() for path in web.folder.glob("*/*.py")}
    assert reason in web.enter(name, text)["held"]
    assert {path: path.read_bytes() for path in before} == before
    assert web.ask("open", id=name)["draft"]["text"] == text


@pytest.mark.parametrize(("keep", "kept", "copied"), [("mine", 1, 2), ("theirs", 2, 1)])
def test_a_conflict_keeps_both_texts(web, keep, kept, copied):
    base = web.ask("open", id="double")["text"]
    web.sums.write_text(web.sums.read_text().replace(GAP, "return 2", 1))
    request = {"id": "double", "base": base, "text": base.replace(GAP, "return 1")}
    assert web.ask("save", **request)["conflict"]
    assert "return 2" in web.sums.read_text()
    assert f"return {kept}" in web.ask("save", **request, keep=keep)["text"]
    (copy,) = web.copies()
    assert f"return {copied}" in copy
    assert web.ask("open", id="double")["draft"] is None


def test_an_edit_elsewhere_in_the_file_is_no_conflict(web):
    base = web.ask("open", id="totals")["text"]
    web.sums.write_text(web.sums.read_text().replace(GAP, "y = x\n    return 2 * y", 1))
    web.ask("save", id="totals", base=base, text=base.replace(GAP, "return x.cumsum()"))
    found = statuses(mlkata(web.folder, "check", "--only", "double,totals", "--json"))
    assert found == {"double": "passed", "totals": "passed"}
    assert web.ask("progress")["next"] == "Scale"


def test_a_deleted_answer_comes_back_with_a_save(web):
    web.sums.write_text("import numpy as np\n")
    web.fill("double", "return 2 * x")
    assert web.ask("check", id="double")["status"] == "passed"


def test_each_step_of_a_script_has_its_own_editor(web):
    low, middle = (web.ask("open", id=name)["text"] for name in ("low", "middle"))
    assert low.startswith("# Assign: low, high") and low.endswith("gap = high - low")
    assert middle == "# Assign: middle\n# Halfway between them.\nmiddle = ..."
    low = low.replace("low = ...\nhigh = ...", "\nx = [3, 1, 2]\n\nlow, high = min(x), max(x)")
    middle = middle.replace("middle = ...", "\nboth = low + high\nmiddle = both / 2")
    for name, text in {"middle": middle, "low": low}.items():
        assert web.enter(name, text)["text"] == text
    assert web.ask("open", id="middle")["text"] == middle
    assert web.ask("open", id="Scale")["text"].endswith(GAP)
    assert web.ask("check", id="middle")["status"] == "passed"
    assert web.ask("run", id="middle", code="middle, x")["printed"] == "(2.0, [3, 1, 2])\n"


def test_forms_write_what_a_student_would(web):
    area = area_in(web.ask("open", id="area")["statement"].replace('<span class="math">', "$"))
    entries = {"bits": "0.971", "metric": "b", "convex": "a c", "area": f"{area} * 1"}
    for name, text in (entries | {"why": 'It fits $\\epsilon$,\n\nthe """noise""".'}).items():
        assert web.enter(name, text)["text"] == text
    assert 'convex = ["a", "c"]\n' in (web.folder / "02_quiz/quiz.py").read_text()
    found = statuses(mlkata(web.folder, "check", "--only", "quiz", "--json"))
    assert found == dict.fromkeys(entries, "passed") | {"why": "answered"}


def test_an_answer_that_no_form_can_show_is_edited_as_code(web):
    quiz = web.folder / "02_quiz/quiz.py"
    quiz.write_text(quiz.read_text().replace("metric = None", "metric = 'b'  # or a?"))
    stored = web.ask("open", id="metric")
    assert stored["widget"] == "code"
    assert stored["text"].endswith("metric = 'b'  # or a?")
