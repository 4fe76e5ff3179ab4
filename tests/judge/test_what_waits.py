"""A zero means that all was read. What may hold an answer, and was not, waits for review."""

import bz2
import gzip
import io
import lzma
import tarfile

import py7zr
import pytest

from grader.submissions import read_files, uploads
from tests.hand_ins.habits import GINI, NP, SHARES, UTILS, WITH_ONE, WRONG
from tests.hand_ins.packagings import notebook, zipped

STUB = 'def gini(labels):\n    """Say it, and return."""\n    raise NotImplementedError\n'
RIGHT = f"{UTILS}{GINI}\n".encode()
PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"


def tarred(files):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            if data is None:
                member.type, member.linkname = tarfile.SYMTYPE, "elsewhere"
            member.size = len(data or b"")
            archive.addfile(member, io.BytesIO(data or b""))
    return content.getvalue()


def seven_zipped(files):
    content = io.BytesIO()
    with py7zr.SevenZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(data, name)
    return content.getvalue()


def markdown(text, kind="markdown"):
    return {"cell_type": kind, "source": text}


@pytest.fixture
def verdict(grade):
    return lambda files, name="gini": grade(files, name)[name]


WORK = {"./hw/trees.py": RIGHT, "./hw/._trees.py": b"\0\5", "./hw/empty.py": b""}
ARCHIVES = {
    "hw1.tar": tarred(WORK | {"./hw/.venv/bin/python": None}),
    "hw1.tar.gz": gzip.compress(tarred(WORK)),
    "hw1.tar-1.gz": gzip.compress(tarred(WORK)),
    "unpacked by the browser.tgz": tarred(WORK),
    "HW1.TBZ2": bz2.compress(tarred(WORK)),
    "hw1.tar.xz": lzma.compress(tarred({"a.zip": zipped(WORK)})),
    "mine.py.gz": gzip.compress(RIGHT),
    "hw1.7z": seven_zipped({"hw/trees.py": RIGHT, "hw/empty.py": b""}),
    "renamed.rar": zipped(WORK),
}


@pytest.mark.parametrize("name", ARCHIVES)
def test_the_usual_archives_are_read(verdict, name):
    assert not read_files([(name, ARCHIVES[name])]).problems
    assert verdict({"trees.py": STUB, name: ARCHIVES[name]}).status == "passed"


@pytest.mark.parametrize(
    ("name", "pack"),
    [("a.tgz", lambda files: gzip.compress(tarred(files))), ("a.7z", seven_zipped)],
)
def test_an_archive_past_the_limit_costs_only_what_it_holds(grade, monkeypatch, name, pack):
    monkeypatch.setattr(uploads, "MAX_BYTES", 2**20)
    verdicts = grade({"trees.py": RIGHT, name: pack({"data.csv": bytes(2**21)})})
    assert (verdicts["gini"].status, verdicts["entropy"].status) == ("passed", "review")
    assert "past the limit" in verdicts["entropy"].message


UNREAD = {
    "report.pdf": b"%PDF-1.7\n",
    "answers.docx": zipped({"word/document.xml": "<w/>"}),
    "answers.rtf": b"{\\rtf1 d\\b ef gini}",
    "photo.png": PNG,
    "scan.svg": b"<svg/>",
    "no ending": PNG,
    "hw1.rar": b"Rar!\x1a\x07\0",
    "hw1.tar.gz": ARCHIVES["hw1.tar.gz"][:-30],
    "hw1.7z": ARCHIVES["hw1.7z"][:-30],
    "link.tar": tarred({"trees.py": None}),
    "text.html": b"<p>See this:</p><img src='/files/7'>",
    "entry.html": b"<p><b>def</b>&nbsp;gini(y):</p><p>&nbsp; return 1</p>",
    "notes.txt": RIGHT,
    "gini.tex": b"$1 - \\sum p^2$",
}


@pytest.mark.parametrize("name", UNREAD)
@pytest.mark.parametrize("code", [STUB, "x = 1\n"], ids=["stub", "other code"])
def test_a_missing_answer_waits_beside_what_may_hold_it(verdict, name, code):
    found = verdict({"trees.py": code, name: UNREAD[name]})
    assert found.status == "review" and name in found.message
    assert read_files([(name, UNREAD[name])]).attachments == {name: UNREAD[name]}


@pytest.mark.parametrize("name", UNREAD)
def test_an_answer_that_is_there_is_judged_all_the_same(verdict, name):
    assert verdict({"trees.py": WRONG, name: UNREAD[name]}).status == "failed"


def test_what_can_be_read_leaves_a_stub_untouched(verdict, course):
    files = {f"{item.name}/lesson.md": item.lesson for item in course.chapters}
    files |= {"stub.txt": STUB, "data.csv": "gini,1\n", "notes.txt": "é, gini".encode("cp1252")}
    files |= {"Thumbs.db": PNG, "a.ipynb": notebook(markdown("Write `gini(y)`."), STUB)}
    assert verdict({"trees.py": STUB, **files}).status == "todo"


@pytest.mark.parametrize(
    "cell",
    [
        markdown(f"```python\n{GINI}\n```"),
        markdown(GINI, "raw"),
        markdown("![mine](attachment:image.png)"),
        f"%%timeit\n{GINI}",
        f'"""{GINI}"""',
    ],
)
def test_an_answer_in_a_cell_that_is_not_run_waits(verdict, cell):
    found = verdict({"a.ipynb": notebook(NP, SHARES, STUB, cell)})
    assert found.status == "review" and "a.ipynb, cell 4" in found.message


def test_a_derivation_in_markdown_waits_and_the_next_statement_does_not(verdict):
    name = "derive_sigmoid_grad"
    cells = [f'{name} = r"""\n\n"""', markdown("$s' = s (1 - s)$")]
    assert verdict({"a.ipynb": notebook(*cells)}, name).status == "review"
    cells[1] = markdown("### `sigmoid`\n\nReturn $s = 1 / (1 + e^{-z})$.")
    assert verdict({"a.ipynb": notebook(*cells)}, name).status == "todo"


def damaged(files, name):
    content = bytearray(zipped(files))
    content[content.index(name.encode()) + len(name) + 5] ^= 0xFF
    return bytes(content)


NEEDS_UTILS = f"from utils import np, shares\n{GINI}\n"


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.zip": damaged({"a.py": NEEDS_UTILS, "utils.py": UTILS}, "utils.py")}, "utils.py"),
        ({"a.py": NEEDS_UTILS, "rest.rar": b"Rar!"}, "rest.rar"),
        ({"a.py": NEEDS_UTILS, "utils.txt": UTILS}, "utils.txt"),
        ({"a.ipynb": notebook(NP, markdown(SHARES, "raw"), GINI)}, "cell 2"),
        (
            {"a.py": f"{UTILS}ONE = int(open('in/one.txt').read())\n{WITH_ONE}", "one.txt": "1"},
            "one",
        ),
        ({"a.ipynb": notebook("!cp old.py utils.py", NEEDS_UTILS)}, "made or fetched"),
        ({"a.py": f"{UTILS}import os\nONE = os.mkdir('../a') or 1\n{WITH_ONE}"}, "cannot run"),
        ({"a.py": f"{UTILS}np.save('a.npy', 1)\nONE = np.load('a.npy')\n{WITH_ONE}"}, "a.npy"),
        ({"a.py": RIGHT, "conftest.py": "import a\ndef gini(): return a.gini"}, "a.py, line 4"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_answer_that_needs_what_was_not_read_waits(verdict, files, cause):
    found = verdict(files)
    assert found.status == "review" and cause in found.message


@pytest.mark.parametrize(
    "scratch", ["gini.calls = 0", "exec('x = 1')", "for gini in range(3): pass", "gini = len([])"]
)
def test_scratch_work_that_might_have_made_an_answer_leaves_it_untouched(verdict, scratch):
    assert verdict(f"{STUB}{scratch}\n").status == "todo"


def test_a_script_with_no_ending_is_code(verdict):
    assert verdict({"homework": RIGHT, "Makefile": "all:\n\tpython homework"}).status == "passed"


def test_a_helper_that_was_never_handed_in_is_an_error(verdict):
    found = verdict({"a.py": NEEDS_UTILS, "photo.png": PNG})
    assert found.status == "error" and "utils is not available" in found.message


BASE = f"{UTILS}ONE = 1\nTABLE = {{}}\n{WITH_ONE.replace('ONE', 'ONE * TABLE[0]')}\nTABLE[0] = 1\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("len(y)", "2"),
        ("ONE = 1", "ONE = 2"),
        ("TABLE[0] = 1", "TABLE.update({0: 2})"),
        ("numpy as np", "math as np"),
    ],
)
@pytest.mark.parametrize("copy", ["trees - Copy.py", "trees2.py"])
def test_versions_that_differ_in_what_they_reach_wait(verdict, copy, old, new):
    found = verdict({"trees.py": BASE, copy: BASE.replace(old, new)})
    assert found.status == "review" and "trees.py" in found.message and copy in found.message


def test_versions_that_differ_in_a_module_wait(verdict):
    other = UTILS.replace("len(y)", "2")
    files = {"a/t.py": NEEDS_UTILS, "a/utils.py": UTILS, "b/t.py": NEEDS_UTILS}
    assert verdict(files | {"b/utils.py": f"{UTILS}unused = 1"}).status == "passed"
    assert verdict(files | {"b/utils.py": other}).status == "review"
    found = verdict({"t.py": NEEDS_UTILS, "utils (1).py": UTILS, "utils (2).py": other})
    assert found.status == "review" and "utils (1).py and utils (2).py" in found.message


def test_versions_that_differ_only_elsewhere_are_one(verdict):
    scratch = "import warnings\nwarnings.filterwarnings('ignore')\nsum = gini([1, 2])\nprint(ONE)"
    documented = WITH_ONE.replace("\n", '\n    """Impurity."""  # mine\n')
    cells = [WRONG, NP, "ONE = 1", documented, SHARES, NP, "gini = gini([1])", scratch]
    files = {"a.py": f"{UTILS}ONE = 1\n{WITH_ONE}\n", "a.ipynb": notebook(*cells)}
    assert verdict(files).status == "passed"


def test_a_file_with_exercises_of_its_own_holds_no_mere_helper(verdict, solution):
    both = solution("sigmoid,sigmoid_grad") + "\ndef forward(x): return sigmoid(x)\n"
    files = {"old.py": "def sigmoid(z): return 0.5\n", "all.py": both}
    assert verdict(files, "sigmoid").status == "review"
