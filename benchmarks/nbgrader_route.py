"""One nbgrader course, graded by `mlkata nbgrader autograde` and by nbgrader itself."""

import argparse
import ast
import json
import shutil
import sys
import tempfile
from pathlib import Path

import peers
from classes import HEADLINE, make_class
from measure import MLKATA, machine, timed
from nbgrader.api import Gradebook

from grader.classroom.folder import open_class

NBGRADER = [sys.executable, "-m", "nbgrader"]
GOAL = 30


def hand_in(root: Path, work: Path) -> None:
    """Put the answers of a student's .py files into the released notebooks."""
    answers = {}
    for path in work.glob("*.py"):
        text = path.read_text(encoding="utf-8")
        for node in ast.parse(text).body:
            if isinstance(node, ast.FunctionDef | ast.Assign):
                name = node.name if isinstance(node, ast.FunctionDef) else node.targets[0].id
                answers[name] = ast.get_source_segment(text, node)
    folder = shutil.copytree(root / "release/hw", root / "submitted" / work.name / "hw")
    (folder / "timestamp.txt").write_text("2026-03-02 21:00:05.000000 UTC")
    for path in folder.glob("*.ipynb"):
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if (role := cell["metadata"].get("nbgrader", {})).get("solution"):
                cell["source"] = answers.get(role["grade_id"], cell["source"])
        path.write_text(json.dumps(notebook, indent=1))


def scores(root: Path, students: list[str]) -> dict[str, dict[str, tuple[float, float]]]:
    """Each student's score on each exercise, with its maximum."""
    with Gradebook(f"sqlite:///{root / 'gradebook.db'}") as book:
        return {
            student: {
                grade.name.removeprefix("test-"): (grade.auto_score, grade.max_score)
                for notebook in book.find_submission("hw", student).notebooks
                for grade in notebook.grades
            }
            for student in students
        }


def stock_seconds(root: Path, sample: list[str], students: int) -> float:
    """nbgrader's time for the class: its start-up once, and the sample's pace for the rest."""
    one = timed([*NBGRADER, "autograde", "hw", "--student", sample[0]], root)[0]
    every = timed([*NBGRADER, "autograde", "hw", "--force"], root)[0]
    return one + (every - one) / (len(sample) - 1) * (students - 1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sample", type=int, default=6, help="how many nbgrader itself grades")
    parser.add_argument("--seed", type=int, default=0, help="which class to make")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        truth = make_class(folder / "work", options.students, options.seed)
        sample = list(truth)[: options.sample]
        ours, stock = folder / "ours", folder / "stock"
        ours.mkdir()
        timed([*MLKATA, "nbgrader", "source", "hw", "--only", ",".join(HEADLINE)], ours)
        timed([*NBGRADER, "generate_assignment", "hw"], ours)
        shutil.copytree(ours, stock)
        for student in truth:
            for root in [ours, stock] if student in sample else [ours]:
                hand_in(root, folder / "work" / student)

        seconds = timed([*MLKATA, "nbgrader", "autograde", "hw"], ours)[0]
        graded = scores(ours, list(truth))
        for student, marks in graded.items():
            if {key: score == most for key, (score, most) in marks.items()} != truth[student]:
                sys.exit(f"mlkata graded {student} wrongly: {marks}, not {truth[student]}")
        print(f"{options.students} students, {len(HEADLINE)} exercises, {machine()}")
        print(f"{'mlkata nbgrader autograde':48} {seconds:7.1f} s", flush=True)

        same_notebooks = stock_seconds(stock, sample, options.students)
        if scores(stock, sample) != {student: graded[student] for student in sample}:
            sys.exit("nbgrader's scores differ from mlkata's.")
        # nbgrader at its quickest: one kernel a student, and no judge to start in it.
        with open_class(ours / "mlkata-class") as classroom:
            peers.share_cases(folder, HEADLINE, classroom.seed)
        works = [folder / "work" / student for student in sample]
        plain = peers.nbgrader_autograde(folder, works, HEADLINE)[0] * options.students
        for label, total in [
            ("nbgrader autograde, the same notebooks", same_notebooks),
            ("nbgrader autograde, one notebook of plain tests", plain),
        ]:
            print(f"{label:48} {total:7.1f} s  {total / seconds:5.0f}x  (goal {GOAL}x)")
        print(f"Every score is right. nbgrader's times are scaled from {len(sample)} students.")


if __name__ == "__main__":
    main()
