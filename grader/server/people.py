"""The instructor's page of students, and their sign-in links."""

from fastapi import APIRouter, Depends, Request, Response

from grader.classroom.assignments import Assignment
from grader.classroom.standings import ledger_of
from grader.classroom.teams import ROSTER, stored_teams, team_folders
from grader.errors import InputError
from grader.operations import policy
from grader.operations import students as operations
from grader.reports import wording
from grader.reports.tables import to_csv
from grader.server import access, tokens
from grader.server.access import Form, link, text_of
from grader.server.instructor_jobs import ADVICE, outcome_page, received
from grader.server.site import actor_of, attachment, class_of, go_to, page, site_of, student_in
from grader.server.workers import run_in_subprocess

routes = APIRouter(prefix="/students", dependencies=[Depends(access.instructor)])


@routes.get("")
def show(request: Request) -> Response:
    with class_of(request) as classroom:
        book, known = classroom.book, classroom.assignments()
        for_teams = [x.name for x in known.values() if isinstance(x, Assignment) and x.teams]
        folders, ledger = team_folders(book, for_teams), ledger_of(book)
        students = [student for student in book.students() if student.key not in folders]
        values = {
            "linked": tokens.students_with_tokens(book),
            "names": list(known),
            "teams": stored_teams(book, ROSTER),
            "for_teams": for_teams,
            "left": {x.key: ledger.left(x) for x in students} if ledger.is_in_use else {},
            "extra": ledger.extra,
        }
    return page(request, "students.html", students=students, **values)


@routes.post("/slip-days")
def give_slip_days(request: Request, form: Form) -> Response:
    given = (site_of(request).folder, text_of(form, "id"), text_of(form, "days"))
    outcome = run_in_subprocess(policy.set_extra_slip_days, *given, actor_of(request, form))
    return outcome_page(request, "Slip days given", outcome)


@routes.post("/team")
def move_to_team(request: Request, form: Form) -> Response:
    given = (text_of(form, "name") or None, text_of(form, "id"), text_of(form, "team"))
    folder, actor = site_of(request).folder, actor_of(request, form)
    return outcome_page(
        request, "Team set", run_in_subprocess(policy.set_team, folder, *given, actor)
    )


@routes.post("")
def add(request: Request, form: Form) -> Response:
    shown, name = text_of(form, "id"), text_of(form, "name")
    operations.add_student(site_of(request).folder, shown, name, actor_of(request, form))
    return go_to("/students")


@routes.post("/roster")
def set_roster(request: Request, form: Form) -> Response:
    with received(folder := site_of(request).folder, form) as files:
        if "file" not in files:
            raise InputError("Choose a file first.")
        name, actor = text_of(form, "name") or None, actor_of(request, form)
        outcome = run_in_subprocess(operations.set_roster, folder, files["file"], name, actor)
    found = (wording.about_strangers(item.summary, ADVICE) for item in outcome.updates)
    return outcome_page(
        request, "Roster set", outcome, "", dict.fromkeys(x for own in found for x in own)
    )


@routes.post("/links.csv")
def links(request: Request, _: Form) -> Response:
    """Make a new link for each student, since only hashes are kept. Earlier links still work."""
    with class_of(request) as classroom, classroom.book.transaction():
        students = list(classroom.book.students())
        rows = [
            [item.id, item.name, link(request.base_url, tokens.new_token(classroom.book, item))]
            for item in [student for student in students if student.enrolled] or students
        ]
    return attachment("links.csv", to_csv([["student", "name", "link"], *rows]))


@routes.post("/link")
def one_link(request: Request, form: Form) -> Response:
    with class_of(request) as classroom, classroom.book.transaction():
        student = student_in(classroom, text_of(form, "id"))
        token = tokens.new_token(classroom.book, student)
    return page(request, "link.html", holder=student.id, link=link(request.base_url, token))


@routes.post("/revoke")
def revoke(request: Request, form: Form) -> Response:
    with class_of(request) as classroom:
        if text_of(form, "all"):
            tokens.revoke_students(classroom.book)
        else:
            tokens.revoke(classroom.book, student_in(classroom, text_of(form, "id")))
    return go_to("/students")
