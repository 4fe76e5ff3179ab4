import re
from datetime import UTC, datetime, timedelta

import pytest

from grader.classroom.adjusting import ByRubric
from grader.classroom.history import changing
from grader.classroom.rubrics import save_item
from grader.operations import adjusting
from grader.operations.students import set_roster
from grader.operations.updating import Actor
from tests.reports.reading import Page

ACTOR = Actor("", None, is_confirmed=True)
POINTS = {"entropy": 1, "gini": 1, "sigmoid_grad": 2}
PAST = datetime(2020, 1, 1, tzinfo=UTC)


def enrol(classroom, names):
    lines = [f"{key},{name}" for key, name in names.items()]
    (path := classroom.folder.parent / "roster.csv").write_text("\n".join(["id,name", *lines]))
    set_roster(classroom.folder, path, None, ACTOR)


def part(path, place):
    """The text of the section, row or fold with that id."""
    pattern = rf'<(\w+)[^>]* id="{place}".*?</\1>'
    return Page(re.search(pattern, path.read_text("utf-8"), re.DOTALL)[0]).text


def rows(path):
    found = re.findall(r'<tr id="s\d+">.*?</tr>', path.read_text("utf-8"), re.DOTALL)
    return {text.split()[0]: text for text in (Page(row).text for row in found)}


@pytest.fixture
def work(solution):
    def text(natural_log=False, without=""):
        code = solution([name for name in POINTS if name not in without])
        return code.replace("np.log2", "np.log") if natural_log else code

    return text


def test_a_mistake_lists_all_its_students_by_name(graded, work):
    names = {str(100 + number): f"Name{number} Lee" for number in range(31)} | {"7": "Name0 Lee"}
    files = {
        f"{key}/a.py": work(natural_log=key != "7", without="gini" * (key == "7")) for key in names
    }
    classroom, _ = graded(files, POINTS)
    enrol(classroom, names)
    page = Page(path := classroom.reports_folder("hw1") / "class.html")

    teach = part(path, "teach")
    assert re.search(r"entropy Chapter 9: Decision trees ?31 of 32 Natural log ?31 gini", teach)
    assert "sigmoid_grad" not in teach
    listed = part(path, r"g-entropy-\w+")
    assert all(f"Name{number} Lee" in listed for number in range(31))
    assert "Name0 Lee (100)" in listed and "(7)" not in listed
    assert {link[1:] for link in page.links if link[0] == "#"} <= page.ids


@pytest.fixture
def term(graded, work):
    """hw9 and hw10 are past, and `last` is not due yet."""
    steady = {f"{name}/a.py": work() for name in ("ann", "a2", "a3", "a4", "a5")}
    first = {"fay/a.py": work(), "rex/a.py": work(True), "pam/a.py": work(), "eve/a.py": work()}
    second = {"fay/a.py": work(without="gini"), "rex/a.py": work(True), "pam/a.pdf": "%PDF"}
    low = {"low/a.py": work(without="sigmoid_grad")}
    graded(steady | second | low, POINTS, name="hw10", due=PAST + timedelta(7))
    graded(steady | first | low, POINTS, name="hw9", due=PAST)
    classroom, _ = graded(steady, POINTS, name="last", due=datetime.now(UTC) + timedelta(7))
    others = ("ann", "a2", "a3", "a4", "a5", "fay", "rex", "pam", "eve", "low", "mia")
    enrol(classroom, {name: name.title() for name in others})
    adjusting.adjust(classroom.folder, "hw10", "eve", {"": {"excused": True}}, ACTOR)
    return classroom.folder / "reports"


def test_who_needs_help_and_why(term):
    reasons = part(term / "hw10/class.html", "help")
    assert re.sub(r"^.*same mistake ", "", reasons) == (
        "MiaNothing handed in, nor for hw9 LowLow score: 50% "
        "FayFalling: 100% → 75% RexSame mistake 2 times: Natural log"
    )
    assert list(rows(term / "hw10/class.html"))[:4] == ["Mia", "Low", "Fay", "Rex"]
    assert "Nobody" in part(term / "last/class.html", "help")
    assert rows(term / "last/class.html")["Mia"] == "Mia mia missing not due yet"

    table, dash = rows(term / "term.html"), "\N{EN DASH}"
    assert table["Ann"] == "Ann ann 4 4 4 100% 12 of 12 0"
    assert table["Pam"] == f"Pam pam 4 pending {dash} 100% 4 of 4 so far"
    assert table["Eve"] == f"Eve eve 4 excused {dash} 100% 4 of 4"
    assert table["Mia"].endswith(f"missing {dash} 0% 0 of 8 Nothing handed in for hw9 and hw10")
    assert table["Fay"] == f"Fay fay 4 3 {dash} 87% 7 of 8 ↘ \N{MINUS SIGN}25 Falling: 100% → 75%"
    assert "Low score: 50%" in table["Low"] and "Same mistake 2 times" in table["Rex"]
    assert "4 students" in part(term / "term.html", "help")
    assert "gini hw10 · Chapter 9: Decision trees" in part(term / "term.html", "teach")
    pages = {f"{x}/class.html": Page(term / x / "class.html") for x in ("hw9", "hw10", "last")}
    pages[""] = Page(term / "term.html")
    for file, _, place in (link.partition("#") for link in pages[""].links):
        assert not place or place in pages[file].ids


def test_the_term_counts_slip_days_and_bonus_points(graded, work, tmp_path):
    (tmp_path / "mlkata-class/class.toml").write_text("slip_days = 3")
    files = {"ann/a.py": work(), "bob/a.py": work(without="gini")}
    files |= {
        "ann/timestamp.txt": "2020-01-02 12:00 UTC",
        "bob/timestamp.txt": "2019-12-31 12:00 UTC",
    }
    terms = {"due": PAST, "late_percent_per_day": 10, "bonus": frozenset(["gini"])}
    classroom, _ = graded(files, POINTS, **terms)
    enrol(classroom, {"ann": "Ann", "bob": "Bob"})
    assert rows(page := classroom.folder / "reports/term.html") == {
        "Ann": "Ann ann 4 133% 4 of 3 2 1 left",
        "Bob": "Bob bob 3 100% 3 of 3 0 3 left",
    }
    assert "No exercise has cost" in part(page, "teach")


def test_what_markers_take_off_is_grouped_too(graded, work, adjust):
    classroom, assignment = graded({f"{x}/a.py": work() for x in ("ann", "bob", "cy")}, POINTS)
    with changing(classroom, "instructor", "Added an item"):
        item = save_item(classroom.book, assignment, "gini", None, "A <needless> loop", -0.5)
    for name in ("ann", "bob"):
        adjust(name, "gini", score=ByRubric(start=None, items=(item,)))
    adjust("cy", "gini", score=0.5)
    teach = part(classroom.reports_folder("hw1") / "class.html", "teach")
    assert teach.endswith("3 of 3 A <needless> loop2 Marked down by hand1")


def test_a_hard_assignment_is_nobodys_fall(graded, work):
    graded({f"{name}/a.py": work() for name in "abc"}, POINTS, name="hw0")
    classroom, _ = graded({f"{name}/a.py": work(without="gini") for name in "abc"}, POINTS)
    enrol(classroom, dict.fromkeys("abc", ""))
    assert "Nobody" in part(classroom.reports_folder("hw1") / "class.html", "help")
