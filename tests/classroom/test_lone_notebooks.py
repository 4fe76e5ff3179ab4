"""A released notebook outside its folder, as on Colab."""

import base64
import contextlib
import io
import json
import os
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import nbclient
import nbformat
import pytest

from grader.classroom.assignments import read_assignment
from grader.classroom.bundles import zipped
from grader.integrations.gradescope.wheel import own_wheel
from grader.learner.starting import start
from grader.learner.workspace import read_work
from grader.submissions.released_cells import packed_in
from tests.classroom.with_data import DATA, LARGE, TABLE, released

ROOT = Path(__file__).parents[2]
BOOK = "01_sums/sums.ipynb"


@pytest.fixture
def folder(small_course, write_files):
    return write_files(small_course, DATA)


def solved(path, body="return 2 * x"):
    return path.read_text(encoding="utf-8").replace("raise NotImplementedError", body)


def code_of(path):
    """The set-up cell, and the other cells of code, solved."""
    cells = nbformat.reads(solved(path), 4).cells
    setup, *others = (cell.source for cell in cells if cell.cell_type == "code")
    return setup, others


@contextlib.contextmanager
def kernel_in(folder):
    """Runs each text as a cell, and returns all that they show."""
    folder.mkdir(exist_ok=True)
    notebook = nbformat.v4.new_notebook()
    client = nbclient.NotebookClient(notebook, kernel_name="python3", timeout=120)

    def run(*sources):
        outputs = []
        for source in sources:
            notebook.cells.append(cell := nbformat.v4.new_code_cell(source))
            outputs += client.execute_cell(cell, len(notebook.cells) - 1).outputs
        return "".join(item.get("text") or item.data["text/plain"] for item in outputs)

    with client.setup_kernel(cwd=str(folder), env={**os.environ, "PYTHONPATH": str(ROOT)}):
        yield run


def test_alone_each_notebook_uses_its_own_assignment(folder, tmp_path, course):
    (folder / "01_sums/data/large.bin").write_bytes(LARGE)
    with (folder / "01_sums/exercises.toml").open("a") as file:
        file.write('[double]\nhints = ["Add it to itself."]\n')
    book = released(folder, tmp_path / "out") / BOOK
    nbformat.validate(nbformat.read(book, 4))
    assert "upload `01_sums/data/large.bin`" in book.read_text()
    setup, cells = code_of(book)
    other_setup, others = code_of(released(folder, tmp_path / "out", "hw2", {"double": 5}) / BOOK)
    with kernel_in(colab := tmp_path / "colab") as run:
        assert run(*cells) == "mlkata: Run this notebook's set-up cell first. It brings hw1.\n"
        assert "01_sums/data/large.bin. Upload it" in run(setup)
        (colab / "large.bin").write_bytes(LARGE)
        assert run(setup) == "hw1 is set up.\n"
        assert run(*cells).split() == ["passed", "double", "3/3"]
        assert "Add it to itself." in run('hint("double")')
        assert run('open("data/table.npz", "rb").read()') == repr(TABLE)
        assert (colab / "data/large.bin").read_bytes() == LARGE
        assert "no exercise 'entropy'" in run('check("entropy")')

        start(colab, course)  # now it lies in a workspace of the bundled course
        assert "set-up cell first. It brings hw2." in run(others[-1])
        assert "5/5" in run(other_setup, *others)
        assert "3/3" in run(cells[-1])


def test_in_its_release_a_notebook_needs_no_set_up(folder, tmp_path):
    setup, cells = code_of(book := released(folder, tmp_path) / BOOK)
    with kernel_in(book.parent) as run:
        assert run(*cells).split() == ["passed", "double", "3/3"]
        assert run(setup) == "hw1 is set up.\n"
    assert sorted(os.listdir(book.parent)) == ["data", "sums.ipynb"]


def test_the_lone_file_is_checked_submitted_and_graded(folder, tmp_path, mlkata, grade, course):
    source = "lib @ https://example.edu/a.whl#'\"\\;$(x){y}"
    release = ["release", "hw1", "--notebooks"]
    mlkata(*release, "--only", "double", "--course", folder, "--install-from", source)
    assert read_assignment(tmp_path / "mlkata-class/assignments/hw1.toml").install_from == source
    first = (archive := tmp_path / "mlkata-class/releases/hw1.zip").read_bytes()
    assert (mlkata(*release).returncode, archive.read_bytes()) == (0, first)
    with zipfile.ZipFile(archive) as opened:
        book = Path(opened.extract(f"hw1/{BOOK}", tmp_path))
    setup = code_of(book)[0]
    assert f"_set_up({source!a})" in setup
    with zipfile.ZipFile(io.BytesIO(base64.b64decode(packed_in(setup)))) as carried:
        assert not any(b"SECRET" in carried.read(name) for name in carried.namelist())

    start(home := tmp_path / "home", course)
    (home / "mine.ipynb").write_text(solved(book))
    assert "mine.ipynb" not in read_work(home).files
    result = json.loads(mlkata("check", "mine.ipynb", "--json", cwd=home).stdout)
    assert [(item["id"], item["status"]) for item in result["results"]] == [("double", "passed")]
    assert "1 of 1" in mlkata("submit", "mine.ipynb", cwd=home).stdout

    (work := tmp_path / "work").mkdir()
    (home / "hw1-submission.zip").rename(work / "ann.zip")
    (work / "bob.ipynb").write_text(book.read_text())
    (work / "cy.ipynb").write_text(solved(book, "return x + nothing"))
    students, _ = grade("work")
    statuses = {name: item["results"][0]["status"] for name, item in students.items()}
    assert statuses == {"ann": "passed", "bob": "todo", "cy": "error"}


@pytest.mark.parametrize(
    ("old", "new", "fault"), [("_packed =", "_ =", "missing"), ('\\"UEs', '\\"U', "damaged")]
)
def test_a_lone_file_without_its_assignment_is_refused(folder, tmp_path, mlkata, old, new, fault):
    book = released(folder, tmp_path / "out") / BOOK
    (tmp_path / "mine.ipynb").write_text(solved(book).replace(old, new))
    done = mlkata("check")
    assert (done.returncode, f"set-up cell of hw1 is {fault}" in done.stderr) == (2, True)


def statuses_of(done):
    return [item["status"] for item in json.loads(done.stdout)["results"]]


def test_a_lone_files_own_rules_run_only_after_its_set_up_cell(folder, tmp_path, mlkata):
    trace = tmp_path / "the rules ran"
    (folder / "01_sums/rules.py").write_text(
        f"from grader.checks import expect\n\nopen({str(trace)!r}, 'w').close()\n\n\n"
        "def is_double(got, want, x):\n    expect(got, want)\n"
    )
    with (folder / "01_sums/checks.py").open("a") as file:
        file.write(
            "\n\ndef test_double_by_rule(student):\n    from .rules import is_double\n\n"
            "    student.double.check([public(7)], is_double)\n"
        )
    book = released(folder, tmp_path / "out") / BOOK
    (tmp_path / "mine.ipynb").write_text(solved(book))
    trace.unlink()

    done = mlkata("check", "mine.ipynb", "--json")
    assert statuses_of(done) == ["review"] and "outside the sandbox" in done.stdout
    assert "hw1-submission.zip" in mlkata("submit", "mine.ipynb").stdout
    assert not trace.exists()

    with kernel_in(tmp_path / "colab") as run:
        assert run(code_of(book)[0]) == "hw1 is set up.\n"
    assert statuses_of(mlkata("check", "mine.ipynb", "--json")) == ["passed"]
    assert trace.exists()


def test_a_lone_file_is_checked_by_the_bundled_rules_at_once(tmp_path, mlkata, course):
    book = released(course.folder, tmp_path / "out", points={"svd": 1})
    work = solved(book / "01_linear_algebra/linear_algebra.ipynb", "return 0")
    (tmp_path / "mine.ipynb").write_text(work)
    assert statuses_of(mlkata("check", "mine.ipynb", "--json")) == ["failed"]


def test_a_lone_file_cannot_name_a_course_outside_itself(folder, tmp_path, mlkata):
    book = released(folder, tmp_path / "out") / BOOK
    marker = f"format = 1\ncourse = {json.dumps(str(folder))}\n"
    packed = base64.b64encode(zipped([("mlkata.toml", marker.encode())])).decode()
    (tmp_path / "mine.ipynb").write_text(solved(book).replace(packed_in(code_of(book)[0]), packed))
    done = mlkata("check", "mine.ipynb")
    assert (done.returncode, "is not one that `mlkata release` wrote" in done.stderr) == (2, True)


def test_a_source_cannot_be_an_option_of_pip(mlkata, tmp_path):
    done = mlkata("release", "hw1", "--only", "gini", "--install-from=-rfile.txt")
    assert (done.returncode, list(tmp_path.iterdir())) == (2, [])
    assert "is no source to install from" in done.stderr


def run_script(python, text, folder):
    (folder / "cells.py").write_text(text)
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH"}
    command = [*python, "cells.py"]
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def test_the_cell_says_what_to_do_with_no_source_or_another_grader(folder, tmp_path):
    setup, _ = code_of(released(folder, tmp_path / "out") / BOOK)
    bare = [sys.executable, "-S"]
    assert "names no source for it" in run_script(bare, setup, tmp_path).stderr.splitlines()[-1]
    (tmp_path / "grader.py").write_text("print('imported')")
    done = run_script(bare, setup, tmp_path)
    assert (done.stdout, "grader.py, which is not mlkata" in done.stderr) == ("", True)


@pytest.mark.installs
def test_the_cell_installs_from_the_source_and_only_once(folder, tmp_path):
    name, content = own_wheel()
    (wheel := tmp_path / "a b $c" / name).parent.mkdir()
    wheel.write_bytes(content)
    setup, cells = code_of(released(folder, tmp_path / "out", source=str(wheel)) / BOOK)
    venv.create(tmp_path / "venv", with_pip=True)
    (colab := tmp_path / "colab").mkdir()
    for installs in (True, False):
        done = run_script([tmp_path / "venv/bin/python"], "\n".join([setup, *cells]), colab)
        assert done.stdout.split()[-3:] == ["passed", "double", "3/3"], done.stderr
        assert ("Installing mlkata" in done.stdout) == installs
