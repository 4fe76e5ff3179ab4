import copy
import json
import shutil

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

WRONG = "def entropy(labels):\n    return 7.0"
PICTURE = {"image/png": "iVBORw0KGgo="}
PLUGIN = """
from nbgrader.plugins import BasePlugin

class PerHour(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late // 3600
"""


def strip_metadata(cells):
    for cell in cells.all:
        cell["metadata"] = {}


def copy_cells(cells):
    cells.all += copy.deepcopy([cells.named["entropy"], cells.named["test-entropy"]])


def delete_all_but_answers(cells):
    cells.all[:] = [cells.named["entropy"], cells.named["info_gain"]]


def change_types(cells):
    cells.named["entropy"]["cell_type"] = "markdown"
    cells.named["test-info_gain"]["cell_type"] = "raw"


def split_a_function(cells):
    cell = cells.named["entropy"]
    cell["source"], _, last = cell["source"].rstrip().rpartition("\n")
    cells.all[cells.all.index(cells.named["test-entropy"])] = cell | {
        "source": last,
        "metadata": {},
    }


def answer_in_a_test_cell(cells):
    cells.named["test-entropy"]["source"] = cells.named["entropy"]["source"]
    cells.all.remove(cells.named["entropy"])


def break_the_format(cells):
    cells.named["entropy"]["metadata"] = {"nbgrader": {"grade_id": ["x"], "points": "all"}}
    cells.named["info_gain"]["outputs"] = [3, {"data": {"image/png": '"><script>'}}]
    cells.all += [None, {"source": None}, {"cell_type": "markdown", "source": "\ud83d"}]


DAMAGES = [
    strip_metadata,
    copy_cells,
    delete_all_but_answers,
    change_types,
    split_a_function,
    answer_in_a_test_cell,
    break_the_format,
]
HARMLESS = [
    "renamed",
    "zipped",
    "old copies",
    "worked in a copy",
    "own module",
    "script",
    "own helper",
]


@pytest.fixture(scope="module")
def untidy(released, right, tmp_path_factory):
    """A graded class in which each student has done something else, and what was printed."""
    folder = released.copy(tmp_path_factory.mktemp("untidy") / "course")
    blank = (folder.root / "release/hw/trees.ipynb").read_text()
    for damage in DAMAGES:
        with folder.cells(folder.hand_in(damage.__name__, right) / "trees.ipynb") as cells:
            damage(cells)
    names = [*HARMLESS, "truncated", "two answers", "linked"]
    trees = {name: folder.hand_in(name, right) / "trees.ipynb" for name in names}
    beside = {name: path.parent for name, path in trees.items()}
    wrong = (folder.hand_in("forged", right | {"entropy": WRONG}) / "trees.ipynb").read_text()

    trees["renamed"].rename(beside["renamed"] / "HW1 (2).ipynb")
    shutil.move(shutil.make_archive(folder.root / "w", "zip", beside["zipped"]), beside["zipped"])
    trees["zipped"].unlink()
    (beside["old copies"] / "trees-Copy1.ipynb").write_text(wrong)
    (beside["old copies"] / "trees.py").write_text(WRONG)
    trees["worked in a copy"].rename(beside["worked in a copy"] / "mine.ipynb")
    trees["worked in a copy"].write_text(blank)
    (beside["own module"] / "utils.py").write_text(
        "import numpy as np\n" + right["entropy"].replace("entropy(", "bits(")
    )
    with folder.cells(trees["own module"]) as cells:
        cells.named["entropy"]["source"] = "import utils\n" + WRONG.replace(
            "7.0", "utils.bits(labels)"
        )
    with folder.cells(beside["own helper"] / "logistic.ipynb") as cells:
        cells.add(WRONG)
    trees["script"].unlink()
    (beside["script"] / "a.py").write_text(
        f"import numpy as np\n{right['entropy']}\n{right['info_gain']}"
    )
    trees["truncated"].write_text(blank[:900])
    trees["two answers"].rename(beside["two answers"] / "a.ipynb")
    (beside["two answers"] / "b.ipynb").write_text(wrong)
    (beside["linked"] / "notes.txt").symlink_to(folder.root / "nbgrader_config.py")
    with folder.cells("inbox/forged/hw/trees.ipynb") as cells:
        cells.named["test-entropy"]["source"] = "99.0"
        cells.named["test-entropy"]["metadata"]["nbgrader"]["points"] = 99
    folder.hand_in("untouched", {})
    # The instructor's own file is nobody's answer.
    (folder.root / "source/hw/demo.py").write_text("import numpy as np\n" + right["entropy"])
    folder.hand_in("no time", right, time="yesterday-ish")
    output = folder.mlkata("autograde", "hw")
    return folder, folder.scores(), output


@pytest.mark.parametrize("student", [*(damage.__name__ for damage in DAMAGES), *HARMLESS])
def test_damaged_cells_and_renamed_notebooks_cost_nothing(untidy, full, student):
    assert untidy[1][student] == full


def test_wrong_and_untouched_work_scores_zero(untidy, full):
    assert untidy[1]["forged"] == full | {"test-entropy": (0, False)}
    assert untidy[1]["untouched"] == dict.fromkeys(full, (0, False))


def test_work_that_cannot_be_judged_waits_with_its_cause(untidy, full):
    folder, scores, output = untidy
    differing = ["test-entropy", "test-info_gain"]  # the second calls the first
    assert scores["two answers"] == full | dict.fromkeys(differing, (None, True))
    assert scores["truncated"]["test-entropy"] == (None, True)
    assert scores["truncated"]["test-derive_sigmoid_grad"] == (5, False)
    assert scores["no time"] == {name: (score, True) for name, (score, _) in full.items()}
    assert "truncated: trees.ipynb is no whole notebook" in output
    assert "formgrader: no time, truncated and two answers." in output
    with folder.gradebook() as book:
        assert book.find_submission_notebook("trees", "hw", "truncated").flagged


def test_every_autograded_notebook_is_valid_and_has_each_cell_once(untidy):
    folder, scores, _ = untidy
    with folder.cells("release/hw/trees.ipynb") as released:
        wanted = sorted(released.named)
    for student in scores:
        place = folder.root / "autograded" / student / "hw"
        assert {path.stem for path in place.glob("*.ipynb")} == {"logistic", "trees"}
        notebook = nbformat.from_dict(json.loads((place / "trees.ipynb").read_bytes()))
        nbformat.validate(notebook)
        MetadataValidator().validate_nb(notebook)
        marks = [cell.metadata.nbgrader for cell in notebook.cells if cell.metadata]
        assert sorted(mark.grade_id for mark in marks) == wanted
    assert not (folder.root / "autograded/linked/hw/notes.txt").exists()


def test_other_cells_wait_and_manual_grades_survive(folder, right, full):
    with folder.cells("source/hw/trees.ipynb") as cells:
        cells.add("Because.", "markdown", "essay", grade=True, solution=True, points=3)
        cells.add("Be tidy.", "markdown", "style", task=True, locked=True, points=1)
        cells.add("assert gini", "code", "theirs", grade=True, locked=True, points=2)
        cells.named["test-info_gain"]["source"] += "\nassert False"
    folder.nbgrader("generate_assignment", "hw", "--force")
    work = folder.hand_in("student001", right | {"essay": "![](attachment:a.png)"})
    with folder.cells(work / "trees.ipynb") as cells:
        cells.named["essay"]["attachments"] = {"a.png": PICTURE}

    output = folder.mlkata("autograde", "hw")
    assert "not mlkata's test cells: test-info_gain in trees.ipynb and theirs in" in output
    waiting = dict.fromkeys(["essay", "style", "theirs", "test-info_gain"], (None, True))
    assert folder.scores()["student001"] == full | waiting
    with folder.cells("autograded/student001/hw/trees.ipynb") as cells:
        assert cells.named["essay"]["attachments"] == {"a.png": PICTURE}

    def grades(book):
        return [book.find_grade(n, "trees", "hw", "student001") for n in ("essay", "test-entropy")]

    with folder.gradebook() as book:
        for grade in grades(book):
            grade.manual_score, grade.extra_credit, grade.needs_manual_grade = 0.5, 0.25, False
        book.find_comment("essay", "trees", "hw", "student001").manual_comment = "Good."
        book.find_grade("theirs", "trees", "hw", "student001").auto_score = 2
        book.db.commit()
    for is_resubmitted in (False, True):
        if is_resubmitted:
            (work / "timestamp.txt").write_text("2026-03-02 22:00:00.000000 UTC")
        folder.mlkata("autograde", "hw")
        with folder.gradebook() as book:
            found = {(grade.score, grade.needs_manual_grade) for grade in grades(book)}
            assert found == {(0.75, is_resubmitted)}
            assert book.find_comment("essay", "trees", "hw", "student001").comment == "Good."
        theirs = folder.scores()["student001"]["theirs"]
        assert theirs == ((None, True) if is_resubmitted else (2, False))


def test_a_hand_graded_cell_of_the_courses_own_is_not_exported_as_0(folder, right, full):
    def exported():
        folder.nbgrader("export")
        return (folder.root / "grades.csv").read_text().splitlines()[1].split(",")[-2]

    with folder.cells("source/hw/trees.ipynb") as cells:
        cells.add("Because.", "markdown", "essay", grade=True, solution=True, points=3)
    folder.nbgrader("generate_assignment", "hw", "--force")
    folder.hand_in("student001", right | {"essay": "It is concave."})
    folder.mlkata("autograde", "hw")
    assert exported() == ""
    with folder.gradebook() as book:
        book.find_grade("essay", "trees", "hw", "student001").manual_score = 2
        book.db.commit()
    assert float(exported()) == 2 + sum(score for score, _ in full.values())


@pytest.mark.filterwarnings("ignore:Object of type .* not in session")  # nbgrader's own
def test_the_courses_settings_and_extensions_are_honoured(folder, right):
    (folder.root / "late.py").write_text(PLUGIN)
    folder.configure("c.AssignLatePenalties.plugin_class = 'late.PerHour'")
    folder.configure("c.CourseDirectory.student_id_exclude = 'staff'")
    folder.configure("c.Autograde.create_student = False")
    folder.configure("c.Autograde.post_convert_hook = lambda **_: print('hook ran')")
    with folder.gradebook() as book:
        for student in ("late", "excused", "staff"):
            book.add_student(student)
        book.add_submission("hw", "excused")
        book.grant_extension("hw", "excused", days=1)
    for student in ("late", "excused", "staff", "stranger"):
        folder.hand_in(student, right, time="2026-03-03 04:30:00.000000 UTC")
    output = folder.mlkata("autograde", "hw")
    assert output.count("hook ran") == 2 and "stranger: Not graded" in output
    with folder.gradebook() as book:
        penalties = {
            (submission.student_id, notebook.name): notebook.late_submission_penalty
            for submission in book.assignment_submissions("hw")
            for notebook in submission.notebooks
        }
        most = book.find_notebook("trees", "hw").max_score
    assert most < 4 and penalties == {
        ("late", "logistic"): 4,
        ("late", "trees"): most,
        ("excused", "logistic"): None,
        ("excused", "trees"): None,
    }


def test_each_refusal_names_the_next_step_and_changes_nothing(folder, right, monkeypatch):
    assert "nbgrader collect" in folder.mlkata("autograde", "hw", status=2)
    assert "generate_assignment hw2" in folder.mlkata("autograde", "hw2", status=2)
    folder.hand_in("student001", right)
    with monkeypatch.context() as patch:
        patch.setenv("MLKATA_SANDBOX", "spawned")
        assert "--no-sandbox" in folder.mlkata("autograde", "hw", status=2)
    assert folder.scores() == {}
    (folder.root / "gradebook.db").unlink()
    assert "There is no" in folder.mlkata("autograde", "hw", status=2)
    assert not (folder.root / "gradebook.db").exists() and not (folder.root / "autograded").exists()
