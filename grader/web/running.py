"""The requests that judge or run a learner's work. Each loads numpy only when it is made."""

import contextlib
import dataclasses
import sys

from grader.course.pictures import data_url
from grader.errors import InputError
from grader.files import write_atomically
from grader.kinds import kind_of
from grader.learner.own_projects import own_version
from grader.projects.catalogue import find_project
from grader.web import lessons
from grader.web.catalogue import Json
from grader.web.regions import definition_of
from grader.web.work import OpenWorkspace


def prepare(work: OpenWorkspace, id: str) -> Json:
    """Load what the first check needs, while the learner is still reading."""
    exercise = work.course.exercise(id)
    with contextlib.redirect_stdout(sys.stderr):
        kind_of(exercise).prepare(work.judge.context, exercise)
    return {}


def check(work: OpenWorkspace, id: str) -> Json:
    from grader.web.verdicts import shown_mark

    exercise = work.course.exercise(id)
    (mark,) = work.check(work.read(), [exercise]).marks
    work.progress().turn_to(exercise)
    return shown_mark(mark)


def preview(work: OpenWorkspace, id: str, text: str) -> Json:
    kind = kind_of(exercise := work.course.exercise(id))
    return {
        "rows": list(map(dataclasses.asdict, kind.preview(exercise, text))),
        "html": lessons.rendered(text) if kind.form(exercise).widget == "prose" else "",
    }


def run(work: OpenWorkspace, id: str, code: str) -> Json:
    from grader.web.scratch import run_beside

    exercise, submission = work.course.exercise(id), work.read()
    if (found := definition_of(submission, exercise)) is None:
        raise InputError(f"No file defines {id}, so there is nothing to run this beside.")
    return run_beside(work.judge, submission, exercise, *found, code)._asdict()


def project(work: OpenWorkspace, name: str) -> Json:
    from grader.projects.running import ProjectBlocked, run_project

    chosen = own_version(work.course, find_project(work.course, name), work.root)
    submission = work.read()
    outcome = run_project(work.judge, chosen, dict.fromkeys(sorted(chosen.calls), submission))
    if isinstance(outcome, ProjectBlocked):
        return {"findings": [], "picture": "", "faults": outcome.faults.to_json()["results"]}
    picture = ""
    if outcome.png:
        write_atomically(chosen.picture_in(work.root), outcome.png)
        picture = data_url("image/png", outcome.png)
    return {"findings": list(outcome.findings), "picture": picture, "faults": []}
