"""Takes in a download, a roster or both, and grades."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from grader.classroom import choosing, intake, worksheets
from grader.classroom.assignments import Assignment
from grader.classroom.enrolment import enrol
from grader.classroom.folder import Classroom, open_class, open_if_there
from grader.classroom.history import changing
from grader.classroom.people import Directory
from grader.classroom.replacing import Fit, renumbered
from grader.classroom.standings import standings
from grader.errors import Needs
from grader.lms.downloads import Download, open_download
from grader.lms.people import Person
from grader.lms.rosters import Roster, read_roster
from grader.operations.updating import Actor, begun, conclude, judge, judge_only
from grader.reports.outcome import Intake, Outcome
from grader.text import one_line, some


@dataclass(frozen=True)
class Request:
    submissions: Path | None = None
    roster: Path | None = None
    assignment: str | None = None
    only: str | None = None
    course: Path | None = None
    is_for_all: bool = False
    """Whether, with no download, every assignment is brought up to date."""


def grade(place: Path, request: Request, actor: Actor) -> Outcome:
    """Bad input changes nothing. The first updates are of the assignments that were asked for."""
    outcome = Outcome()
    roster = read_roster(request.roster) if request.roster else None
    with contextlib.ExitStack() as stack:
        download = None
        if request.submissions:
            download = stack.enter_context(open_download(request.submissions, place))
        with open_if_there(place) as found:
            names = found.assignment_names() if found else []
            assignments = _choose(found, download, request, actor)
        classroom = stack.enter_context(open_class(place, create=True))
        if found is None:
            outcome.done.append(f"Made a new class in {place}.")
        works = (
            intake.store_files(classroom.book, assignments[0].name, download) if download else []
        )
        with changing(classroom, actor.author, _summary(request, assignments)) as draft:
            if classroom.assignment_names() != names:  # another command has been quicker
                assignments = _choose(classroom, download, request, actor)
            for assignment in assignments:
                choosing.set_assignment(classroom, draft, assignment)
            filing = Filing(classroom, assignments, roster, outcome)
            filing.file(download, works, is_named=request.assignment is not None, only=request.only)
            actor.confirm(filing.questions)
        graded = [(item, judge(classroom, item, actor)) for item in assignments]
        # A roster, or Canvas's names after its anonymous ones, can join students.
        others = list(begun(classroom)) if filing.has_joined else []
        asked = {item.name for item in assignments}
        rest = [(item, None) for item in others if item.name not in asked]
        return conclude(classroom, actor, outcome, draft.id, [*graded, *rest])


def grade_hand_ins(place: Path, name: str, actor: Actor) -> Outcome:
    """What students have handed in to the server. The grades that this moves are no news."""
    with open_class(place) as classroom:
        book, assignment = classroom.book, classroom.assignment(name)
        new = book.unjudged(assignment.name)
        graded = judge_only(classroom, assignment, actor, new)
        with book.transaction(synced=False):
            new |= book.unjudged(assignment.name)
            own = (x for x in standings(book, assignment) if x.attempt and x.attempt.id in new)
            book.announce(assignment.name, {item.student.key: item.grade for item in own})
        return conclude(classroom, actor, Outcome(), None, [(assignment, graded)])


def _choose(
    classroom: Classroom | None, download: Download | None, request: Request, actor: Actor
) -> list[Assignment]:
    every = classroom.assignment_names() if classroom and request.is_for_all else []
    names: Sequence[str | None] = every or (request.assignment,)
    return [
        choosing.choose_assignment(
            classroom, download, name, request.only, request.course, actor.workers
        )
        for name in names
    ]


def _summary(request: Request, assignments: list[Assignment]) -> str:
    given = " with ".join(
        path.resolve().name for path in (request.submissions, request.roster) if path
    )
    names = some([item.name for item in assignments], 5)
    return one_line(f"Took in {given} for {names}" if given else f"Set the terms of {names}")


class Filing:
    """Within a change: makes facts of a roster and of stored work."""

    def __init__(
        self,
        classroom: Classroom,
        assignments: Sequence[Assignment],
        roster: Roster | None,
        outcome: Outcome,
        *,
        is_certain: bool = True,
    ) -> None:
        """A worksheet is of one of `assignments`. Unless that `is_certain`, it may be of none."""
        self._classroom, self._roster, self._outcome = classroom, roster, outcome
        self._sheet = roster if roster and roster.layout else None
        self._assignment = assignments[0] if len(assignments) == 1 else None
        if self._sheet and not (self._assignment and is_certain):
            name = worksheets.assignment_of(classroom.book, self._sheet)
            self._assignment = next((item for item in assignments if item.name == name), None)
        self._directory = Directory(
            classroom.book, self._assignment.name if self._assignment else ""
        )
        self._owners = {key: item.owner for key, item in self._directory.records.items()}
        self.questions: list[str] = []
        self.records: dict[Person, int] = {}
        """Of each one on the roster."""

    @property
    def has_joined(self) -> bool:
        """Whether grades may have moved on other assignments."""
        records = self._directory.records
        return bool(self._roster) or any(records[x].owner != y for x, y in self._owners.items())

    def file(
        self,
        download: Download | None = None,
        works: Sequence[intake.Work] = (),
        *,
        is_named: bool = False,
        only: str | None = None,
    ) -> None:
        directory, assignment, sheet = self._directory, self._assignment, self._sheet
        if assignment and (sheet or (download and download.system == "Moodle")):
            works = worksheets.tell_teams(directory, sheet, works)
            if cause := renumbered(directory, works):
                raise self._misfit(f"{cause}, as it does on another assignment")
            if sheet:
                worksheets.require_same_assignment(directory, sheet, works)
        elif sheet and not any(person.name or person.ids[1:] for person in sheet.lines):
            raise Needs("assignment", f"It is unclear which assignment {sheet.table.path} is of.")
        if self._roster:
            self._outcome.enrolment, self.records = enrol(directory, self._roster)
            self.questions += self._outcome.enrolment.questions
        if assignment is None:
            return
        if download:
            self._file_work(assignment, download, works, is_named, only)
        if sheet:
            worksheets.note_teams(directory, sheet, self.records)
        worksheets.share_team_work(directory, assignment)
        if sheet:
            worksheets.note_times(directory, sheet, self.records)

    def _file_work(
        self,
        assignment: Assignment,
        download: Download,
        works: Sequence[intake.Work],
        is_named: bool,
        only: str | None,
    ) -> None:
        book = self._classroom.book
        is_known = assignment.name in self._classroom.assignment_names()
        earlier = book.uploads_of(assignment.name)
        filed = intake.file_work(self._directory, assignment, works)
        if download.dropbox:
            self._note_dropbox(assignment.name, download, is_named)
        if is_known:
            self._require_fit(assignment, Fit(book, assignment, earlier, filed), is_named, only)
        if not self._sheet:
            worksheets.note_arrived(self._directory, (x.student for x in filed if x.is_new))
        new = sum(item.is_new for item in filed)
        self._outcome.intake = Intake(
            download.system,
            len(works),
            new,
            download.unknown,
            [work.arrival.unread_time for work in works if work.arrival.unread_time],
            download.system == "Moodle" and not self._sheet,
        )

    def _note_dropbox(self, name: str, download: Download, is_named: bool) -> None:
        """A second one may be for late work, or be another homework."""
        known = self._classroom.book.get(key := f"dropboxes of {name}") or []
        if download.dropbox in known:
            return
        if known:
            cause = f"{download.system} calls it {download.dropbox}, not {known[0]}"
            if not is_named:
                raise self._misfit(cause)
            self.questions.append(f"This may not be {name}: {cause}.")
        self._classroom.book.set(key, [*known, download.dropbox])

    def _require_fit(
        self, assignment: Assignment, fit: Fit, is_named: bool, only: str | None
    ) -> None:
        if fit.is_apart():
            own = some(list(assignment.points), 4)
            raise self._misfit(f"it answers {some(fit.other_exercises(), 4)}, not {own}")
        if is_named:
            if fit.replaces_several and (others := fit.other_exercises()):
                self.questions.append(
                    f"This replaces the work of {fit.replaced} students on {assignment.name}, "
                    f"repeats nobody's, and answers {some(others, 4)}, as another homework would."
                )
        elif fit.has_earlier and not fit.is_chosen_by(only) and (others := fit.other_exercises()):
            raise self._misfit(f"it also answers {some(others, 4)}")
        elif fit.replaces_several:
            raise self._misfit(
                f"it replaces the work of {fit.replaced} students, and repeats nobody's"
            )

    def _misfit(self, cause: str) -> Needs:
        cause = f"This does not look like {self._directory.assignment}: {cause}"
        return choosing.which_assignment(cause, self._classroom.assignment_names())
