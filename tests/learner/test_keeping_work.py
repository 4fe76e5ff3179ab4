"""Whatever writes in a learner's folder leaves the learner's work as it was."""

import json
import shutil
import sys

import pytest

from grader.authoring.new import new_course
from grader.errors import InputError
from grader.learner import editing, progress

needs_posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links, modes and limits")


def test_reset_spares_helpers_and_scratch_work_of_the_same_name(run, workspace, write_files):
    files = {
        "10_neural_networks/mine.py": "def sigmoid(z): return z\ndef layer(z): return sigmoid(z)\n",
        "notes.py": "sigmoid = 0.5\nfor sigmoid in range(3):\n    print(sigmoid)\n",
    }
    write_files(workspace, files | {"07_logistic/logistic.py": "def sigmoid(z):\n    return 1\n"})
    run("reset", "sigmoid")
    assert "NotImplementedError" in (workspace / "07_logistic/logistic.py").read_text()
    assert {name: (workspace / name).read_text() for name in files} == files


def test_a_save_during_a_reset_is_kept(run, trees, answered, monkeypatch):
    def read_and_save(path, read=editing.read_work):
        upload = read(path)
        trees.write_text("newer")
        return upload

    trees.write_text(answered(entropy="bits"))
    monkeypatch.setattr(editing, "read_work", read_and_save)
    with pytest.raises(InputError, match="saved just now"):
        run("reset", "entropy")
    assert trees.read_text() == "newer"


def test_reset_keeps_a_notebooks_outputs_whatever_they_hold(run, workspace):
    cell = {"cell_type": "code", "source": "def gini(y): return 1", "outputs": ["\ud83d"]}
    (path := workspace / "mine.ipynb").write_text(json.dumps({"cells": [cell]}))
    run("reset", "gini")
    (after,) = json.loads(path.read_bytes())["cells"]
    assert "NotImplementedError" in after["source"][-1] and after["outputs"] == cell["outputs"]


@needs_posix
def test_a_private_file_stays_private_and_a_link_stays_a_link(run, workspace, trees, answered):
    trees.write_text(answered(entropy="bits"))
    trees.chmod(0o600)
    (link := workspace / "11_svm/svm.py").unlink()
    link.symlink_to(workspace.parent / "a drive that is away/svm.py")
    run("reset", "entropy")
    run("start", ".")
    assert (trees.stat().st_mode & 0o777, link.is_symlink()) == (0o600, True)


@needs_posix
def test_a_full_disk_is_named_and_costs_nothing(run, workspace, trees):
    import resource

    trees.write_text(mine := "def entropy(labels):\n    return 1\n")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (200, before[1]))
    try:
        with pytest.raises(OSError) as raised:
            run("start", workspace)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)
    assert (raised.value.filename, trees.read_text()) == (str(trees), mine)
    assert sorted(path.name for path in trees.parent.iterdir()) == [
        "figures",
        "lesson.md",
        "trees.py",
    ]


def test_hints_go_further_where_progress_cannot_be_saved(run, workspace, course, monkeypatch):
    def refuse(*_):
        raise PermissionError

    run("hint", "gini")
    monkeypatch.setattr(progress, "write_atomically", refuse)
    record, exercise = progress.Progress(workspace), course.exercise("entropy")
    record.take_hint(exercise)
    record.take_hint(exercise)
    assert record.hints_taken(exercise) == 2


def test_new_finishes_what_was_cut_short_and_keeps_to_free_folders(tmp_path):
    new_course(tmp_path)
    for name in ("exercises", "solutions", "reference"):
        shutil.rmtree(tmp_path / name)
    (tmp_path / "pytest.ini").unlink()
    new_course(tmp_path)
    assert (tmp_path / "solutions/01_series/series.py").is_file()
    with pytest.raises(InputError, match="in use"):
        new_course(tmp_path)


def test_a_workspace_follows_its_course_and_takes_no_other(run, tmp_path, monkeypatch):
    new_course(tmp_path / "first")
    new_course(tmp_path / "other")
    run("start", work := tmp_path / "work", "--course", tmp_path / "first")
    monkeypatch.chdir(work)
    with pytest.raises(InputError, match="is of the course in .*first"):
        run("start", ".", "--course", tmp_path / "other")

    moved = (tmp_path / "first").rename(tmp_path / "moved")
    with pytest.raises(InputError, match="mlkata start . --course PATH"):
        run("list")
    assert "otherwise" not in run("start", ".", "--course", moved).output
    assert "geometric_sum" in run("list").output

    mine, reference = work / "01_series/series.py", moved / "reference/series.py"
    mine.write_text(text := mine.read_text() + "# my notes\n")
    reference.write_text(reference.read_text().replace('"""Return', '"""Give back'))
    assert "mlkata reset geometric_sum" in run("start", ".").output
    assert mine.read_text() == text
    run("reset", "geometric_sum")
    assert "Give back" in mine.read_text() and "# my notes" in mine.read_text()
