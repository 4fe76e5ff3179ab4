"""`check` in the cells of a notebook, run in a real kernel."""

import json
import os
import re
from pathlib import Path

import nbclient
import nbformat
import pytest

from grader.course import load_course
from grader.course.study_order import in_lesson_order
from grader.kinds.handouts import exercise_text
from grader.learner.notebooks import exercise_cells
from grader.learner.starting import start
from tests.kinds.test_classes import FILES, REFERENCE


@pytest.fixture(scope="module")
def folder(tmp_path_factory, course):
    start(root := tmp_path_factory.mktemp("notebooks"), course, notebooks=True)
    return root / "07_logistic"


@pytest.fixture(scope="module")
def kernel(folder):
    """Runs each text as a cell, and returns what the last one shows."""
    notebook = nbformat.v4.new_notebook()
    client = nbclient.NotebookClient(
        notebook, kernel_name="python3", allow_errors=True, timeout=120
    )

    def run(*sources, form="text/plain"):
        for source in sources:
            notebook.cells.append(cell := nbformat.v4.new_code_cell(source))
            client.execute_cell(cell, len(notebook.cells) - 1)
        return "".join(
            output.get("text") or output.get("data", {}).get(form) or f"RAISED {output.evalue}"
            for output in cell.outputs
        )

    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2])}
    with client.setup_kernel(cwd=str(folder), env=environment):
        yield run


@pytest.fixture
def cells(kernel):
    kernel("%reset -f", "import numpy as np\nfrom grader import check, hint")
    return kernel


def test_a_notebook_runs_unsolved_and_solved_and_its_file_gets_the_same_marks(
    cells, folder, course, run, monkeypatch
):
    notebook = nbformat.read(path := folder / "logistic.ipynb", 4)
    code = [x for x in notebook.cells if x.cell_type == "code" and "project(" not in x.source]
    exercises = in_lesson_order(course.select("logistic"))
    shown = "".join(cells(cell.source) for cell in code)
    assert re.findall(r"^\S+ +\S+", shown.replace("Not started.", "\n"), re.MULTILINE)[:1] == [
        f"todo     {exercises[0].id}"
    ]
    assert (shown.count("Not started."), "RAISED" in shown) == (len(exercises), False)

    solved = {exercise_cells(e)[1][1].strip(): exercise_text(e, solved=True) for e in exercises}
    for cell in code:
        cell.source = solved.get(cell.source, cell.source)
    assert "".join(cells(cell.source) for cell in code).count("passed  ") == len(exercises)
    nbformat.write(notebook, path)
    monkeypatch.chdir(folder)
    assert f"{len(exercises)} of {len(exercises)} passed" in run("list").output
    result = json.loads(run("check", path, "--only", "logistic", "--json").stdout)
    assert result["score"] == sum(exercise.points for exercise in exercises)


ENTROPY = "def entropy(y):\n    p = shares(y)\n    return -np.sum(p * np.log(p)) / np.log(BASE)"
SHARES = "def shares(y):\n    return np.unique(y, return_counts=True)[1] / len(y)"
CHECK = 'check("entropy")'


def test_helpers_and_constants_count_as_they_are_now(cells):
    assert "in nats" in cells(ENTROPY, SHARES, "BASE = np.e", CHECK)
    assert cells("BASE = 1", "BASE += 1", CHECK).startswith("passed")
    # Neither of these cells gets as far as its definition.
    assert cells("1 / 0\nBASE = 10\ndef shares(y): return 0", "def entropy(", CHECK).startswith(
        "passed"
    )
    assert "name 'shares' is not defined" in cells("del shares", CHECK)
    assert "not defined yet" in cells("del entropy", CHECK)


@pytest.mark.parametrize(
    "sources",
    [
        ["from numpy import *\ndef shares(y): return unique(y, return_counts=True)[1] / len(y)"],
        [
            "from collections import Counter as C",
            "shares = lambda y: np.array([*C(y).values()]) / len(y)",
        ],
        [f"%%time\n{SHARES}"],
        ["ONE = np.ones(3)", "ONE[0] = 0", SHARES.replace("len(y)", "(len(y) + ONE[0])")],
        [SHARES.replace("(y):", "(y, zero=ZERO):").replace("def", "ZERO = 0\ndef"), "ZERO = 0"],
        [
            f"class Tally:\n    @staticmethod\n    {SHARES.replace('    ', ' ' * 8)}",
            "shares = Tally().shares",
        ],
        [SHARES, "def same(f):\n    return lambda y: f(y)", "shares = same(shares)"],
        [f"%%writefile mine.py\nimport numpy as np\n{SHARES}", "from mine import shares"],
    ],
)
def test_helpers_of_every_kind_come_along(cells, sources):
    shown = cells("BASE = 2", *sources, ENTROPY, CHECK)
    assert shown.startswith("passed"), shown


def test_an_error_names_the_cell_and_prints_stay_text(cells):
    count = cells("\ndef entropy(y):\n    print('``` <b>$x$')\n    return y[99]\nlen(In) - 1")
    shown = cells(CHECK, form="text/markdown")
    assert f"In [{count}], line 4\n    return y[99]" in shown
    assert re.search(r"^(`{4,})text\n.*``` <b>\$x\$\n\1$", shown.strip(), re.MULTILINE | re.DOTALL)


def test_check_with_no_id_hints_and_a_mistyped_id(cells):
    assert "No exercise is defined" in cells("check()")
    assert "1 of 2 exercises passed" in cells("BASE = 2", SHARES, ENTROPY, "gini = len", "check()")
    assert "Hint 2 of" in cells('hint("gini")', 'hint("gini")')
    assert (
        cells('check("entorpy")')
        == "mlkata: There is no exercise 'entorpy'. Did you mean entropy?\n"
    )


def test_a_derivation_is_typeset_with_its_fault_marked(cells):
    # With no r before the quotes, as a file would be read too.
    chain = "d/dz 1/(1 + e^-z)\n= \\frac{e^-z}{(1 + e^-z)^2}  # $<b>\n= s (1 + s)"
    cell = f'derive_sigmoid_grad = """\n{chain}\n"""'
    shown = cells(cell, 'check("derive_sigmoid_grad")', form="text/markdown")
    assert r"&=\frac{e^{-z}}{{{(1+e^{-z})}}^{2}}" in shown.replace(" ", "")
    assert r"\boxed{\color{red}{=}}" in shown
    assert "Line 3, `= s (1 + s)`, does not follow" in shown
    assert "<b>" not in shown


def test_a_class_is_checked_with_the_methods_that_later_cells_add(kernel, tmp_path, write_files):
    start(tmp_path / "work", load_course(write_files(tmp_path / "models", FILES)), notebooks=True)
    unfinished = REFERENCE.replace("return self.scale * (X @ self.coef_)", "pass")
    added = "def predict(self, X):\n    return self.scale * X @ self.coef_\nRidge.predict = predict"
    kernel(f"import os\nhome = os.getcwd()\nos.chdir({str(tmp_path / 'work')!r})")
    try:
        assert "3/4" in kernel(unfinished, "check('Ridge')")
        assert "passed   Ridge  4/4" in kernel(added, "check('Ridge')")
        # Only the check names the given class.
        assert "passed   Mean" in kernel("check('Mean')")
    finally:
        kernel("os.chdir(home)")
