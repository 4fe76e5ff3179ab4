"""Marking by question: the list of exercises, and each one's rubric, groups and answers."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from urllib.parse import quote

from fastapi import APIRouter, Depends, HTTPException, Request, Response

from grader.classroom import publishing, rubrics
from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.classroom.manual_scores import version_of
from grader.classroom.rubrics import RubricItem
from grader.classroom.standings import standings
from grader.errors import InputError, Needs
from grader.operations import marking
from grader.reports.marking_queue import AnswerGroup, MarkingQueue, state_of, with_work
from grader.server import access
from grader.server.access import Form, SignedIn, Staff, key_of, number_of, text_of
from grader.server.history import saved_notice
from grader.server.instructor_jobs import InputRequest
from grader.server.site import (
    PARSING,
    actor_of,
    assignment_in,
    class_of,
    go_to,
    page,
    site_of,
    status_of,
)

routes = APIRouter(prefix="/class/{name}/mark", dependencies=[Depends(access.staff)])


@dataclass(frozen=True)
class MarkedExercise:
    """The exercise that a request is about, with what each of its pages needs."""

    classroom: Classroom
    assignment: Assignment
    exercise: str
    seen: int
    queue: MarkingQueue

    @classmethod
    def load(cls, classroom: Classroom, name: str, exercise: str) -> "MarkedExercise":
        assignment = assignment_in(classroom, name)
        if exercise not in assignment.points:
            raise HTTPException(404, f"{assignment.name} has no such exercise.")
        seen = classroom.book.newest_adjustment()  # first, so that no unseen one is taken as seen
        return cls(
            classroom, assignment, exercise, seen, MarkingQueue(classroom, assignment, exercise)
        )

    @property
    def path(self) -> str:
        return f"/class/{quote(self.assignment.name)}/mark/{quote(self.exercise)}"

    @property
    def hides_names(self) -> bool:
        return publishing.hides_names(self.classroom.book, self.assignment.name)

    def identical_groups(self) -> list[AnswerGroup]:
        def version(upload: str) -> int | None:
            with PARSING:
                return version_of(self.classroom.book, self.assignment, upload, self.exercise)

        return self.queue.identical_groups(version)

    def page_values(self) -> dict[str, object]:
        return {
            "assignment": self.assignment,
            "exercise": self.exercise,
            "most": self.assignment.points[self.exercise],
            "path": self.path,
            "rubric": rubrics.rubric(self.classroom.book, self.assignment.name, self.exercise),
            "counts": Counter(entry.state for entry in self.queue.entries),
        }


@routes.get("")
def exercises(request: Request, name: str) -> Response:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    with class_of(request) as classroom:
        assignment = assignment_in(classroom, name)
        for standing in with_work(standings(classroom.book, assignment)):
            for line in standing.lines:
                counts[line.id][state_of(standing, line)] += 1
    return page(request, "exercises.html", assignment=assignment, counts=counts)


@routes.get("/{exercise}")
def overview(
    request: Request, name: str, exercise: str, visitor: SignedIn, member: Staff, saved: int = -1
) -> Response:
    site_of(request).open_answers.close(visitor)
    with class_of(request) as classroom:
        notice = saved_notice(classroom.book, member, saved)
        return _overview(request, MarkedExercise.load(classroom, name, exercise), notice, None, {})


@routes.post("/{exercise}")
def change_item(request: Request, name: str, exercise: str, form: Form) -> Response:
    with class_of(request) as classroom:
        marked = MarkedExercise.load(classroom, name, exercise)
        name, key = marked.assignment.name, key_of(form, "item")
        try:
            old = new = None
            if key is not None:
                old = RubricItem(key, text_of(form, "was text"), number_of(form, "was share") or 0)
            if not text_of(form, "delete"):
                new = text_of(form, "text"), number_of(form, "points") or 0.0
            actor = actor_of(request, form)
            outcome = marking.change_item(classroom.folder, name, exercise, old, new, actor)
        except Needs as need:
            raise InputRequest(need, form) from None
        except InputError as error:
            typed = {key: (text_of(form, "text"), text_of(form, "points"))}
            return _overview(
                request, MarkedExercise.load(classroom, name, exercise), None, error, typed
            )
    site_of(request).hidden.refresh(name)
    return go_to(f"{marked.path}?saved={outcome.change or 0}")


def _overview(
    request: Request,
    marked: MarkedExercise,
    notice: object,
    problem: InputError | None,
    typed: dict[int | None, tuple[str, str]],
) -> Response:
    entries = marked.queue.entries
    groups = [*marked.identical_groups(), *marked.queue.wrong_groups()]
    marks = (entry.line.marked for entry in entries if entry.line.marked)
    return page(
        request,
        "exercise.html",
        status_of(problem),
        entries=entries,
        groups=sorted((x for x in groups if len(x.entries) > 1), key=lambda x: -len(x.entries)),
        uses=Counter(item.key for mark in marks for item in mark.items),
        notice=notice,
        problem=problem,
        typed=typed,
        **marked.page_values(),
    )
