"""One class, graded by mlkata, by nbgrader and by a pytest process a student. Prints the ratios."""

import argparse
import json
import sys
import tempfile
from pathlib import Path

import peers
from classes import HEADLINE, as_notebooks, make_chapter_class, make_class
from measure import MLKATA, machine, timed

from grader.classroom.folder import open_class
from grader.submissions import Submission, read_path


def require_right(tool: str, passes: peers.Passes, truth: peers.Passes, work: Path) -> None:
    for student, verdicts in passes.items():
        right, submission = truth[student], Submission(read_path(work / student))
        for name in [name for name in right if verdicts[name] != right[name]]:
            # The peers charge a slip again in whatever calls it. And two known mistakes may cancel:
            # a `cart` that takes the largest of an inverted `gini` is right.
            slips = [other for other in right if other != name and not right[other]]
            is_own = not any(submission.calls(name, other) for other in slips)
            if is_own or (tool == "mlkata" and (right[name] or name in HEADLINE)):
                sys.exit(f"{tool} graded {name} of {student} wrongly.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sample", type=int, default=12, help="how many the peers grade")
    parser.add_argument("--seed", type=int, default=0, help="which class to make")
    parser.add_argument("--chapter", help="all the code of this chapter, such as trees")
    parser.add_argument("--notebooks", action="store_true", help="hand in notebooks with outputs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder, size = Path(name), options.students
        if options.chapter:
            truth = make_chapter_class(folder / "work", options.chapter, size, options.seed)
        else:
            truth = make_class(folder / "work", size, options.seed)
        if options.notebooks:
            as_notebooks(folder / "work")
        ids = list(next(iter(truth.values())))
        command = [*MLKATA, "grade", "work", "--only", ",".join(ids), "--json"]
        seconds, output = timed(command, folder)
        graded = {
            row["student"]: {item["id"]: item["status"] == "passed" for item in row["results"]}
            for row in json.loads(output)["students"]
        }
        require_right("mlkata", {name: graded[name] for name in truth}, truth, folder / "work")
        print(f"{size} students, {len(ids)} exercises, {machine()}")
        print(f"{'mlkata grade':20} {seconds:7.1f} s")

        with open_class(folder / "mlkata-class") as classroom:
            peers.share_cases(folder, ids, classroom.seed)
        floor = float(timed([sys.executable, "floor.py", "work"], folder)[1])
        print(
            f"{'own code and a fork':20} {floor:7.1f} s  mlkata takes {seconds / floor:.1f}x that"
        )
        sample = sorted((folder / "work").iterdir())[: options.sample]
        for tool, grade, goal in [
            ("pytest per student", peers.pytest_loop, 10 if options.chapter else 50),
            ("nbgrader autograde", peers.nbgrader_autograde, 50 if options.chapter else 200),
        ]:
            each, passes = grade(folder, sample, ids)
            require_right(tool, passes, truth, folder / "work")
            total = each * size
            print(f"{tool:20} {total:7.1f} s  {total / seconds:5.0f}x  (goal {goal}x)")
        print(f"Every score is right. The peers' times are scaled from {len(sample)} students.")


if __name__ == "__main__":
    main()
