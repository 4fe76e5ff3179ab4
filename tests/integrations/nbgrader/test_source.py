import shutil

from grader.course import load_course
from grader.kinds.handouts import exercise_text


def notebooks(folder):
    return {path.name: path.read_bytes() for path in (folder.root / "source/hw").glob("*.ipynb")}


def test_a_second_run_keeps_edits_and_replaces_only_what_is_ours(folder):
    before = notebooks(folder)
    refusal = folder.mlkata("source", "hw", "--only", "gini", status=2)
    assert "logistic.ipynb has edits" in refusal and notebooks(folder) == before

    (folder.root / "source/hw/essay.ipynb").write_text('{"cells": []}')
    folder.mlkata("source", "hw", "--only", "derive_sigmoid_grad")
    assert notebooks(folder) == {
        "logistic.ipynb": before["logistic.ipynb"],
        "essay.ipynb": b'{"cells": []}',
    }


def test_a_second_run_adds_no_settings_and_clears_what_a_kill_left(folder):
    settings = (folder.root / "nbgrader_config.py").read_text()
    (draft := folder.root / "source/hw/.trees.ipynb.123").write_text("solutions")
    folder.mlkata("source", "hw", "--only", "derive_sigmoid_grad")
    assert (folder.root / "nbgrader_config.py").read_text() == settings and not draft.exists()


def test_a_courses_own_exporter_stays(folder):
    (settings := folder.root / "nbgrader_config.py").write_text("c.ExportApp.plugin_class = 'a.B'")
    folder.mlkata("source", "hw2", "--only", "derive_sigmoid_grad")
    assert settings.read_text().count("plugin_class") == 1 and "SetAside" in settings.read_text()


def test_a_helper_gets_an_answer_cell_and_no_points(folder):
    folder.mlkata("source", "hw2", "--only", "info_gain")
    with folder.cells("source/hw2/trees.ipynb") as cells:
        assert list(cells.named) == ["given-trees", "entropy", "info_gain", "test-info_gain"]


def test_a_course_of_ones_own_is_found_again_after_a_move(folder, mlkata):
    assert mlkata("new", "mine", cwd=folder.root).returncode == 0
    exercises = load_course(folder.root / "mine").exercises
    ids = ",".join(item.id for item in exercises)
    shutil.rmtree(folder.root / "source")
    folder.mlkata("source", "hw", "--only", ids, "--course", "mine")
    folder.nbgrader("generate_assignment", "hw", "--force")
    folder.hand_in("student001", {item.id: exercise_text(item, solved=True) for item in exercises})
    moved = folder.copy(folder.root.with_name("moved"))
    shutil.rmtree(folder.root)
    moved.mlkata("autograde", "hw")
    assert moved.scores()["student001"] == {f"test-{e.id}": (e.points, False) for e in exercises}


def test_bad_input_changes_nothing(folder):
    assert "cannot name an assignment" in folder.mlkata("source", "..", "--only", "gini", status=2)
    folder.configure("c.ClearSolutions.begin_solution_delimeter = undefined")
    message = folder.mlkata("source", "hw2", "--only", "gini", status=2)
    assert "NameError" in message and "nbgrader_config.py" in message
    assert message.count("\n") == 1 and not (folder.root / "source/hw2").exists()
