"""A class, graded by mlkata, by a pytest process a student and by nbgrader. Prints the ratios.

With no --chapter or --example it is the headline class: six code exercises and two derivations.
For a quick table of every chapter, add `--chapter all --students 60 --sample 2 --no-nbgrader`.
"""

import argparse
import compileall
import json
import sys
import tempfile
from pathlib import Path

import peers
from classes import as_notebooks, make_chapter_class, make_class, wrong_grades
from measure import MLKATA, machine, timed

import grader
from grader.classroom.folder import open_class
from grader.course import Chapter, Course, load_course

EXAMPLES = Path(__file__).parents[1] / "examples"
ASSIGNMENTS = ["estimators", "vectorised", "dataframes"]
ROW = "{:18} {:>9} {:>9} {:>16} {:>16} {:>16}  {}"


def compare(
    title: str, course: Course, chapter: Chapter | None, folder: Path, options: argparse.Namespace
) -> str:
    """A row of the table. With no chapter, that of the headline class."""
    work, size = folder / "work", options.students
    if chapter:
        truth = make_chapter_class(work, chapter, size, options.seed)
    else:
        truth = make_class(work, size, options.seed)
    if options.notebooks:
        as_notebooks(work)
    ids = list(next(iter(truth.values())))
    command = [*MLKATA, "grade", "work", "--only", ",".join(ids), "--course", course.folder]
    seconds, output = timed([*command, "--json"], folder)
    graded = {
        row["student"]: {item["id"]: item["status"] == "passed" for item in row["results"]}
        for row in json.loads(output)["students"]
    }
    if wrong := wrong_grades({x: graded[x] for x in truth}, truth, work, course, is_peer=False):
        sys.exit(f"mlkata graded wrongly: {', '.join(wrong)}")

    with open_class(folder / "mlkata-class") as classroom:
        peers.share_cases(folder, ids, classroom.seed, course)
    floor = float(timed([sys.executable, "floor.py", "work"], folder)[1])
    sample, cells, missed = sorted(work.iterdir())[: options.sample], [], set()
    for grade in (peers.pytest_loop, None if options.no_nbgrader else peers.nbgrader_autograde):
        if grade is None:
            cells.append("")
            continue
        each, passes = grade(folder, sample, ids)
        missed.update(wrong_grades(passes, truth, work, course, is_peer=True))
        cells.append(f"{each * size:.0f} s {each * size / seconds:6.1f}x")
    # The peers see only results, so a barred call or a changed argument gets past them.
    note = f"the peers misgrade {', '.join(sorted(missed))}" if missed else ""
    floor_cell = f"{floor:.1f} s {seconds / floor:6.1f}x"
    return ROW.format(title, len(ids), f"{seconds:.1f} s", floor_cell, *cells, note).rstrip()


def chosen(options: argparse.Namespace) -> list[tuple[str, Course, Chapter | None]]:
    course, classes = load_course(), []
    if options.chapter == "all":
        classes += [(item.name, course, item) for item in course.chapters]
    elif options.chapter:
        classes += [(x, course, course.select(x)[0].chapter) for x in options.chapter.split(",")]
    for name in ASSIGNMENTS if options.example == "all" else filter(None, [options.example]):
        example = load_course(EXAMPLES / name)
        classes.append((name, example, example.chapters[0]))
    return classes or [("headline", course, None)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=300)
    parser.add_argument("--sample", type=int, default=12, help="how many the peers grade, from 2")
    parser.add_argument("--seed", type=int, default=0, help="which class to make")
    parser.add_argument("--chapter", help="the code of these chapters, such as trees,svm, or all")
    parser.add_argument("--example", choices=[*ASSIGNMENTS, "all"], help="the code of an example")
    parser.add_argument("--notebooks", action="store_true", help="hand in notebooks with outputs")
    parser.add_argument("--no-nbgrader", action="store_true", help="leave out the slowest peer")
    options = parser.parse_args()
    compileall.compile_dir(Path(grader.__file__).parent, quiet=1)  # as an install does
    print(f"{options.students} students, {machine()}")
    print(ROW.format("", "exercises", "mlkata", "floor", "pytest", "nbgrader", "").rstrip())
    for title, course, chapter in chosen(options):
        with tempfile.TemporaryDirectory() as name:
            print(compare(title, course, chapter, Path(name), options), flush=True)
    print("Every score of mlkata's is right. It takes so many times as long as the floor, which is")
    print("the students' own code and a fork each. The peers take so many times as long as mlkata,")
    print(f"scaled from {options.sample} students.")
    print("The goals: 1.5x, 50x and 200x for the headline class; 10x and 50x against the peers for")
    print("a chapter; 10x against pytest for an example.")


if __name__ == "__main__":
    main()
