import re

from grader.lms.names import moodle_folder
from grader.operations.students import set_roster
from grader.operations.updating import Actor
from grader.reports.exports import WRITERS
from grader.text import one_line
from tests.reports.reading import Page


def test_the_pages_tell_what_went_wrong_and_keep_text_as_text(graded, adjust, solution):
    chain = (
        'derive_sigmoid_grad = r"""\nd/dz 1/(1 + e^-z)\n= e^-z / (1 + e^-z)^2 # <img src=x>\n"""'
    )
    natural = solution("entropy").replace("np.log2", "np.log")
    files = {
        "student001.py": natural,
        "student002.py": natural + "# again\n",
        "student003.py": "def entropy(labels):\n    return 0.123 * len(labels) ** 2\n",
        "student004.py": "def entropy(y):\n    return len(y) * len(y) * 0.123\n",
        "student005.pdf": "%PDF",
        "<img src=x>/a.py": f"def entropy(y):\n    raise OSError('<script>x</script>')\n{chain}\n",
    }
    classroom, assignment = graded(files, {"entropy": 1, "derive_sigmoid_grad": 2})
    summary = adjust("student001", "entropy", comment=r"Use $\log_2 p$, for $5 or $6. <script>")
    out = classroom.folder / "reports/hw1"
    for write in WRITERS.values():
        write(classroom, assignment, out)
    pages = {path.stem: Page(path) for path in out.rglob("*.html")}

    assert len(pages) == 8 and all(re.fullmatch(r"[\w ]+", name) for name in pages)
    for name, page in pages.items():
        assert page.tags.isdisjoint({"img", "link"}) and "src" not in page.attributes
        assert page.scripts == (name == "class")
        assert all(link.startswith(("#", "../term.html")) for link in page.links)
    assert "Natural log 2 students" in pages["class"].text
    assert "mfrac" in pages["class"].tags and "0.123 * len(labels)" in pages["class"].text
    assert "student005.pdf is no .py file" in pages["class"].text
    groups = [group.rows for group in summary.groups.values() if group.kind == "unexplained"]
    assert ["student003", "student004"] in [[summary.rows[x].student for x in y] for y in groups]
    assert "msub" in pages["student001"].tags and "for $5 or $6." in pages["student001"].text
    assert "Pending" in pages["student005"].text
    (odd,) = (page for name, page in pages.items() if "img" in name)
    assert "mfrac" in odd.tags and "<script>x</script>" in odd.text
    assert (out / "work/student001/attempt 1/student001.py").read_text("utf-8") == natural


def test_a_manual_total_leaves_nothing_pending_on_any_page(graded, adjust):
    classroom, assignment = graded({"student001.pdf": "%PDF"}, {"entropy": 1})
    assert adjust("student001", "", score=1).statuses["entropy"]["review"] == 0
    WRITERS["feedback"](classroom, assignment, classroom.folder)
    page = Page(classroom.folder / "feedback/student001.html")
    assert "pending" not in page.text.lower()


HELPED = {
    "a.py": "from utils import shares\nBASE = 10\nUNUSED = 1\n\n"
    "def entropy(y):\n    return -sum(p * bits(p) for p in shares(y))\n\n"
    "def bits(p):\n    import math\n    return math.log(p, BASE)\n",
    # The course has an exercise of this name, which is not in the assignment.
    "utils.py": "def shares(y):\n    return [sigmoid(y, c) for c in set(y)]\n\n"
    "def sigmoid(y, c):\n    return list(y).count(c) / len(y)\n",
}


def test_all_that_an_answer_reaches_is_shown_with_it(graded, adjust):
    classroom, assignment = graded({f"ann/{x}": y for x, y in HELPED.items()}, {"entropy": 1})
    adjust("ann", "", comment="See below.")
    WRITERS["feedback"](classroom, assignment, out := classroom.reports_folder("hw1"))
    for path in (out / "class.html", out / "feedback/ann.html"):
        text = Page(path).text
        for part in ("math.log(p, BASE)", "BASE = 10", "# In utils.py", "list(y).count(c)"):
            assert part in text
        assert "UNUSED" not in text


def test_names_and_comments_keep_their_spelling(graded, adjust):
    names = ["किरण शर्मा", "करण शर्मा", "สมศักดิ์ ใจดี", "علی\u200cرضا"]
    code = "def gini(y):\n    return 0  # نمی\u200cدانم\u3000\u202e\n"
    classroom, assignment = graded({f"{name}/a.py": code for name in names}, {"gini": 1})
    comment = "می\u200cشود\u200f\u3000よく\u3000できました 👩\u200d🏫 bien\xa0!"
    adjust(names[3], "", comment=f"{comment}\x1b[2J\u202e\u2067")
    for kind in ("feedback", "work"):
        WRITERS[kind](classroom, assignment, out := classroom.folder)
        assert {path.stem for path in (out / kind).iterdir()} == set(names)
    page = (out / f"feedback/{names[3]}.html").read_text("utf-8")
    assert comment + r"\x1b[2J\u202e\u2067" in page and "نمی\u200cدانم\u3000" in page
    assert not re.search("[\x1b\u202e\u2067]", page)
    assert moodle_folder(names[0], "Participant 7").startswith(f"{names[0]}_7_")


def test_an_invisible_sign_cannot_pass_one_plain_name_off_as_another():
    assert [one_line(x) for x in ("ann\u200b", "a\xa0= 1")] == [r"ann\u200b", r"a\xa0= 1"]
    assert one_line("é\u202e\x9b\u2028\ud800\n") == r"é\u202e\x9b\u2028\ud800\n"


def test_an_export_after_a_join_leaves_nothing_under_the_old_id(graded, tmp_path):
    files = {f"{name}/a.py": f"# {name}" for name in ("ann", "a123", "bob", "b456")}
    classroom, assignment = graded(files, {"gini": 1})
    out = tmp_path / "out"

    def export():
        for kind in ("feedback", "work"):
            WRITERS[kind](classroom, assignment, out)
        return [{path.stem for path in (out / kind).iterdir()} for kind in ("feedback", "work")]

    export()
    (out / "feedback/mine.html").write_text("<p>The instructor's own.")
    for name in ("bob", "b456"):
        (out / f"work/{name}/attempt 1/notes.txt").write_text("The instructor's own.")
    (roster := tmp_path / "roster.csv").write_text("id,login\nann,a123\nbob,b456\n")
    set_roster(classroom.folder, roster, None, Actor("", None, is_confirmed=True))
    assert export() == [{"ann", "bob", "mine"}, {"ann", "bob", "b456"}]
