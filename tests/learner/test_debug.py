"""`mlkata debug` replays a call where a debugger works."""

import json
import zipfile

import pytest

from tests.kinds.test_classes import FILES

STOPS = """import numpy as np

print(undefined)


def gini(labels):
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    {stop}
    return 1 - (shares**2).sum() if len(labels) < 12 else 1 / 0
"""


@pytest.mark.parametrize("stop", ["breakpoint()", "import pdb; pdb.set_trace()"])
def test_a_stop_works_in_debug_and_costs_nothing_in_a_check(mlkata, tmp_path, stop):
    (tmp_path / "a.py").write_text(STOPS.format(stop=stop))
    done = mlkata("debug", "gini", input="p ('size', len(labels) >= 12, shares.ndim)\nc\n")
    assert (done.returncode, "('size', True, 1)" in done.stdout) == (1, True)
    assert f'File "{tmp_path / "a.py"}", line 9, in gini' in done.stderr
    assert "ZeroDivisionError" in done.stderr and "grader" not in done.stderr
    (tmp_path / "a.py").write_text(STOPS.format(stop=stop).replace("< 12", "> 0"))
    assert mlkata("check", "--only", "gini").returncode == 0


def test_pdb_steps_through_a_notebook_on_a_public_case_of_a_release(mlkata, tmp_path):
    mlkata("release", "hw", "--only", "gini", "--notebooks")
    zipfile.ZipFile(next(tmp_path.rglob("hw.zip"))).extractall(tmp_path)
    book = json.loads((path := tmp_path / "hw/09_trees/trees.ipynb").read_text())
    book["cells"].append({"cell_type": "code", "source": STOPS.format(stop="pass")})
    path.write_text(json.dumps(book))
    done = mlkata("debug", "gini", "--pdb", cwd=path.parent, input="p labels\nc\n")
    assert done.returncode == 0 and "It passes." in done.stdout
    assert "-> shares = np.unique" in done.stdout and "(Pdb) array([0, 0, 1, 1])" in done.stdout
    assert "It returned  0.5\nThe course's 0.5" in done.stdout


def test_an_object_is_rebuilt_by_the_calls_that_led_to_the_failure(mlkata, tmp_path, write_files):
    course = write_files(tmp_path / "models", FILES)
    wrong = "print('count', self.count)\n        return self.total / min(self.count, 2)"
    text = FILES["reference/models.py"].replace("return self.total / self.count", wrong)
    (tmp_path / "a.py").write_text(text)
    done = mlkata("debug", "Mean", "a.py", "--course", course)
    assert (done.returncode, "Mean().mean" in done.stdout) == (1, True)
    assert "count 3\nIt returned" in done.stdout


@pytest.mark.parametrize(
    ("name", "words"), [("derive_sigmoid_grad", "is no code"), ("entropy", "no answer to entropy")]
)
def test_what_cannot_be_replayed_is_said(mlkata, tmp_path, name, words):
    (tmp_path / "a.py").write_text("x = 1\n")
    done = mlkata("debug", name)
    assert (done.returncode, words in done.stderr) == (2, True)
