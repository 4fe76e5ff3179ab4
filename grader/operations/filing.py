"""Records a roster and downloaded work, and asks where they may be for another assignment."""

from collections.abc import Sequence

from grader.classroom import choosing, intake, worksheets
from grader.classroom.assignments import Assignment
from grader.classroom.enrolment import enrol
from grader.classroom.folder import Classroom
from grader.classroom.people import Directory
from grader.classroom.regrouping import regroup
from grader.classroom.replacing import DownloadFit, renumbered
from grader.classroom.teams import ROSTER, Teams, alike, stored_teams, suspicious_names
from grader.errors import Needs
from grader.lms.downloads import Download
from grader.lms.people import Person
from grader.lms.rosters import Roster
from grader.reports.outcome import Intake, Outcome
from grader.text import some


class Filing:
    """Records a roster and downloaded work in the gradebook. It is used within a change."""

    def __init__(
        self,
        classroom: Classroom,
        assignments: Sequence[Assignment],
        roster: Roster | None,
        outcome: Outcome,
        *,
        is_certain: bool = True,
    ) -> None:
        """A worksheet belongs to one of `assignments`.

        Unless `is_certain`, it may belong to none.
        """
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
        """The key of the record of each person on the roster."""

    @property
    def has_joined(self) -> bool:
        """Whether students may have been joined, which can move grades on other assignments."""
        records = self._directory.records
        return bool(self._roster) or any(records[x].owner != y for x, y in self._owners.items())

    def file(
        self,
        download: Download | None = None,
        works: Sequence[intake.StoredHandIn] = (),
        *,
        is_named: bool = False,
        only: str | None = None,
    ) -> None:
        directory, assignment, sheet = self._directory, self._assignment, self._sheet
        if assignment and (sheet or (download and download.system == "Moodle")):
            works = worksheets.tell_teams(directory, sheet, works)
            if cause := renumbered(directory, works):
                raise self._wrong_assignment(f"{cause}, as it does on another assignment")
            if sheet:
                worksheets.require_same_assignment(directory, sheet, works)
        elif sheet and not any(person.name or person.ids[1:] for person in sheet.lines):
            raise Needs("assignment", f"It is unclear which assignment {sheet.table.path} is of.")
        if self._roster:
            self._outcome.enrolment, self.records = enrol(directory, self._roster)
            self.questions += self._outcome.enrolment.questions
            self._regroup(self._roster, assignment if is_named and not download else None)
        if assignment is None:
            return
        if download:
            self._file_work(assignment, download, works, is_named, only)
        if sheet:
            worksheets.note_teams(directory, sheet, self.records)
        worksheets.share_team_work(directory, assignment)
        if sheet:
            worksheets.note_times(directory, sheet, self.records)

    def _regroup(self, roster: Roster, correcting: Assignment | None) -> None:
        """Store the roster's teams.

        Given for one assignment with no work, it corrects that one's.
        """
        book, records, listed = self._classroom.book, self._directory.records, roster.teams()
        before = stored_teams(book, ROSTER)
        wanted = {key: "" for key in before if records[key].status == "dropped"}
        wanted |= {self.records[person]: name for person, name in (listed or {}).items()}
        for names in alike(wanted.values()):
            self.questions.append(f"{some(list(map(repr, names)))} are taken as different teams.")
        name = correcting.name if correcting and listed is not None else None
        self._outcome.regrouping = done = regroup(self._classroom, wanted, name)
        for team, reason in suspicious_names(done.sizes):
            members = [x for x in wanted if wanted[x].casefold() == team.casefold()]
            if any(before.get(records[x].owner, "").casefold() != team.casefold() for x in members):
                self.questions.append(
                    f"{team!r} is taken as a team of {len(members)} who share their grades, "
                    f"though it {reason}. For those who work alone, leave the cell empty."
                )
        if name and done.corrected and book.is_active(name):
            self.questions.append(
                f"This puts {some(done.corrected, 10)} in other teams on {name}, which has work."
            )

    def _ask_about_folders(
        self, assignment: Assignment, works: Sequence[intake.StoredHandIn]
    ) -> None:
        """Ask if a folder's name is both a student's id and a team's, as numbers may be."""
        teams = Teams(self._classroom.book, assignment.name)
        for person, record in self._directory.by_id([work.person for work in works]).items():
            student, team = self._directory.owner(record), teams.called(person.ids[0].value)
            if team and teams.of(student.key) != team:
                self.questions.append(
                    f"{person.ids[0].value} is taken as the work of the student {student.id}, "
                    f"and not of the team {team.name}."
                )

    def _file_work(
        self,
        assignment: Assignment,
        download: Download,
        works: Sequence[intake.StoredHandIn],
        is_named: bool,
        only: str | None,
    ) -> None:
        book = self._classroom.book
        is_known = assignment.name in self._classroom.assignment_names()
        earlier = book.uploads_of(assignment.name)
        filed = intake.file_work(self._directory, assignment, works)
        if assignment.teams and download.system is None:
            self._ask_about_folders(assignment, works)
        if download.dropbox:
            self._note_dropbox(assignment.name, download, is_named)
        if is_known:
            self._require_fit(
                assignment, DownloadFit(book, assignment, earlier, filed), is_named, only
            )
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
        """Record the LMS's id of the assignment. A second may be late work, or other homework."""
        known = self._classroom.book.get(key := f"dropboxes of {name}") or []
        if download.dropbox in known:
            return
        if known:
            cause = f"{download.system} calls it {download.dropbox}, not {known[0]}"
            if not is_named:
                raise self._wrong_assignment(cause)
            self.questions.append(f"This may not be {name}: {cause}.")
        self._classroom.book.set(key, [*known, download.dropbox])

    def _require_fit(
        self, assignment: Assignment, fit: DownloadFit, is_named: bool, only: str | None
    ) -> None:
        if fit.is_apart():
            own = some(list(assignment.points), 4)
            raise self._wrong_assignment(f"it answers {some(fit.other_exercises(), 4)}, not {own}")
        if is_named:
            if fit.replaces_several and (others := fit.other_exercises()):
                self.questions.append(
                    f"This replaces the work of {fit.replaced} students on {assignment.name}, "
                    f"repeats nobody's, and answers {some(others, 4)}, as another homework would."
                )
        elif fit.has_earlier and not fit.is_chosen_by(only) and (others := fit.other_exercises()):
            raise self._wrong_assignment(f"it also answers {some(others, 4)}")
        elif fit.replaces_several:
            raise self._wrong_assignment(
                f"it replaces the work of {fit.replaced} students, and repeats nobody's"
            )

    def _wrong_assignment(self, cause: str) -> Needs:
        cause = f"This does not look like {self._directory.assignment}: {cause}"
        return choosing.which_assignment(cause, self._classroom.assignment_names())
