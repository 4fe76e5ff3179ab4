"""One class, graded by mlkata, by nbgrader and by a pytest process a student. Prints the ratios."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import peers
from classes import HEADLINE, make_class
from measure import MLKATA, machine, timed

from grader.classroom.folder import open_class


def require_right(tool: str, passes: peers.Passes, truth: peers.Passes) -> None:
    for student, verdicts in passes.items():
        if tool != "mlkata" and not truth[student]["entropy"]:
            # The peers charge a slip in entropy again in info_gain.
            verdicts = verdicts | {"info_gain": truth[student]["info_gain"]}
        if verdicts != truth[student]:
            sys.exit(f"{tool} graded {student} wrongly: {verdicts}, not {truth[student]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sample", type=int, default=12, help="how many the peers grade")
    parser.add_argument("--seed", type=int, default=0, help="which class to make")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        truth = make_class(folder / "work", options.students, options.seed)
        command = [*MLKATA, "grade", "work", "--only", ",".join(HEADLINE), "--json"]
        seconds, output = timed(command, folder)
        graded = {
            row["student"]: {item["id"]: item["status"] == "passed" for item in row["results"]}
            for row in json.loads(output)["students"]
        }
        require_right("mlkata", {student: graded[student] for student in truth}, truth)
        print(f"{options.students} students, {len(HEADLINE)} exercises, {machine()}")
        print(f"{'mlkata grade':20} {seconds:7.1f} s")

        with open_class(folder / "mlkata-class") as classroom:
            peers.share_cases(folder, HEADLINE, classroom.seed)
        sample = sorted((folder / "work").iterdir())[: options.sample]
        for tool, grade, goal in [
            ("pytest per student", peers.pytest_loop, 25),
            ("nbgrader autograde", peers.nbgrader_autograde, 100),
        ]:
            each, passes = grade(folder, sample, HEADLINE)
            require_right(tool, passes, truth)
            total = each * options.students
            print(f"{tool:20} {total:7.1f} s  {total / seconds:5.0f}x  (goal {goal}x)")
        print(f"Every score is right. The peers' times are scaled from {len(sample)} students.")


if __name__ == "__main__":
    main()
