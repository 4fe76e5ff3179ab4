"""Writes the zip: two scripts, the wheel, the assignment, and the course unless it is bundled."""

import importlib.metadata
import sys
import tempfile
from pathlib import Path

import msgspec

from grader.authoring.release import public_course, with_helpers
from grader.classroom.assignments import Assignment
from grader.classroom.bundles import zipped
from grader.classroom.draws import given_draws, issue_draws
from grader.classroom.folder import Classroom
from grader.classroom.packing import packed_course
from grader.classroom.standings import ledger_of
from grader.course import Course, load_course, load_source_course
from grader.errors import InputError
from grader.files import write_atomically
from grader.integrations.gradescope.terms import TERMS_FILE, AutograderTerms
from grader.integrations.gradescope.wheel import own_wheel
from grader.judge.own_work import own_judge


def write_autograder(classroom: Classroom, assignment: Assignment, out: Path, minutes: int) -> str:
    """`minutes` is the autograder timeout that is set in Gradescope."""
    if assignment.late_percent_per_day and ledger_of(classroom.book).is_in_use:
        raise InputError(
            f"Gradescope would charge {assignment.name} for days that slip days cover, since it "
            "sees no other assignment. Set its late_percent_per_day to 0, or grade it here."
        )
    course = load_source_course(assignment.course)
    files = packed_course(course) if assignment.course else {}
    files |= {f"public/{name}": data for name, data in _public(assignment, files).items()}
    # If the release is yet to be made, it will have these draws.
    issue_draws(classroom.book, assignment.name, course.select(assignment.points))
    draws = given_draws(classroom.book, assignment.name)
    files[TERMS_FILE] = msgspec.json.encode(AutograderTerms.of(assignment, classroom.seed, draws))
    wheel, files[wheel] = own_wheel()
    files["requirements.txt"] = "\n".join([f"./{wheel}", *_pins(course), ""]).encode()
    python = "{}.{}".format(*sys.version_info)
    for name in ("setup.sh", "run_autograder"):
        script = Path(__file__).with_name(name).read_text(encoding="utf-8")
        script = script.replace("@SECONDS@", str(60 * minutes - 30))
        files[name] = script.replace("@PYTHON@", python).encode()
    target = out / f"{assignment.name}-gradescope.zip"
    write_atomically(target, zipped(sorted(files.items())))
    target.chmod(0o600)
    return f"Upload {target} to Gradescope. Keep it from students: it holds the class's seed."


def _public(assignment: Assignment, own_course: dict[str, bytes]) -> dict[str, bytes]:
    """The public cases. They are cut from the packed course, which proves that it is whole."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in own_course.items():
            write_atomically(Path(folder, name), content)
        course = load_course(Path(folder) if own_course else None)
        with own_judge(course) as judge:
            return public_course(judge, with_helpers(course.select(assignment.points)))


def _pins(course: Course) -> list[str]:
    """The instructor's versions of what decides a verdict."""
    owners = importlib.metadata.packages_distributions()
    names = {name for top in (*course.packages, "mpmath", "sympy") for name in owners.get(top, ())}
    versions = {name: importlib.metadata.version(name).partition("+")[0] for name in sorted(names)}
    return [f"{name}=={version}" for name, version in versions.items()]
