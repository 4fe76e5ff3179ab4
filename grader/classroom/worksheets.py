"""Puts what Moodle's worksheet says to the work of its assignment: teams, times and deadlines."""

import dataclasses
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta

from grader.classroom.assignments import Assignment
from grader.classroom.attempted import readable_course
from grader.classroom.gradebook import Gradebook
from grader.classroom.intake import StoredHandIn, add_if_new
from grader.classroom.people import Directory
from grader.classroom.records import Adjustment, AdjustmentKind, Arrival, Attempt, Clock
from grader.errors import InputError
from grader.lms.people import Id, Person, letters
from grader.lms.rosters import Roster
from grader.lms.worksheets import WorksheetRow, read_rows, submitted_state

_MINUTE = timedelta(minutes=1)
_STALE = "Moodle's worksheet is older than this work."


def teams_in(sheet: Roster | None) -> set[str]:
    column = sheet.layout.group if sheet and sheet.layout else None
    return {letters(row[column]) for _, row in sheet.entries} - {""} if sheet and column else set()


def participants(directory: Directory) -> dict[str, int]:
    """The record of each of Moodle's numbers on the directory's assignment."""
    query = "SELECT value, student FROM ids WHERE namespace = 'participant' AND assignment = ?"
    return dict(directory.book.db.execute(query, (directory.assignment,)))


def assignment_of(book: Gradebook, sheet: Roster) -> str | None:
    """The only one whose participants or teams it lists."""
    numbers, teams = {person.ids[0].value for person in sheet.lines}, teams_in(sheet)
    rows = book.db.execute(
        "SELECT assignment, value, name FROM ids JOIN students ON students.key = student "
        "WHERE namespace IN ('participant', 'team')"
    )
    found = {scope for scope, number, name in rows if number in numbers or letters(name) in teams}
    return found.pop() if len(found) == 1 else None


def tell_teams(
    directory: Directory, sheet: Roster | None, works: Sequence[StoredHandIn]
) -> list[StoredHandIn]:
    """A team's folder bears the team's number, which may be some participant's too.

    Only the worksheet tells which folders those are, so what was read without it is put right.
    """
    teams = teams_in(sheet) | set(_members(directory))
    names = {x.ids[0].value: letters(x.name) for x in sheet.lines} if sheet else {}

    def is_team(number: str, name: str) -> bool:
        return letters(name) in teams and names.get(number) != letters(name)

    for number, key in participants(directory).items():
        if is_team(number, directory.records[key].name):
            directory.remove_id(key, number)
            directory.add_id(key, Id("team", number))
    found = []
    for work in works:
        if is_team(number := work.person.ids[0].value, work.person.name):
            work = dataclasses.replace(work, person=Person((Id("team", number),), work.person.name))
        found.append(work)
    return found


def require_same_assignment(
    directory: Directory, sheet: Roster, works: Sequence[StoredHandIn]
) -> None:
    """Moodle numbers its participants anew on each assignment."""
    named = {x: directory.records[key].name for x, key in participants(directory).items()}
    people = (work.person for work in works if work.person.ids[0].namespace == "participant")
    named |= {person.ids[0].value: person.name for person in people}
    rows = {person.ids[0].value: letters(person.name) for person in sheet.lines}
    names = set(rows.values()) - {""}
    is_swapped = any(
        letters(name) in names and rows.get(number, letters(name)) != letters(name)
        for number, name in named.items()
    )
    if is_swapped or (named and rows.keys().isdisjoint(named)):
        raise InputError(
            f"{sheet.table.path} is not the worksheet of {directory.assignment}, by its numbers."
        )


def note_teams(directory: Directory, sheet: Roster, records: dict[Person, int]) -> None:
    if sheet.layout and (column := sheet.layout.group) is not None:
        teams = ((records[person], row[column] or None) for person, row in sheet.entries)
        _note(directory, "moodle_team", teams)


def share_team_work(directory: Directory, assignment: Assignment) -> None:
    """Each member gets the team's latest attempt as their own, and keeps none of another team."""
    book, members = directory.book, _members(directory)
    if not members:
        return
    teams = {member: team for team, own in members.items() for member in own}
    copies = defaultdict(list)
    query = (
        "SELECT key, student, json_extract(arrival, '$.label') FROM attempts WHERE assignment = ?"
    )
    for copy, student, label in book.db.execute(query, (assignment.name,)):
        copies[label].append((copy, directory.records[student].owner))
    query = "SELECT student FROM ids WHERE namespace = 'team' AND assignment = ?"
    for (key,) in book.db.execute(query, (assignment.name,)).fetchall():
        team = letters(directory.records[key].name)
        labels = {x.arrival.label for x in book.attempts(assignment.name, key) if x.student == key}
        for copy, member in (item for label in labels for item in copies[label]):
            if member in teams and teams[member] != team:
                book.write("attempts", copy)
        if not (own := members.get(team)):
            continue
        for other in directory.group(key):  # its name had joined it to another week's team
            if directory.records[other].owner != other:
                directory.part(other)
        attempts = [item for item in book.attempts(assignment.name, key) if item.student == key]
        directory.update(key, status="team")
        if not attempts:
            continue
        for member in own:
            arrival = dataclasses.replace(attempts[-1].arrival, lacks=())
            earlier = book.attempts(assignment.name, member)
            course = readable_course(assignment.course, assignment.points) if earlier else None
            add_if_new(book, assignment, member, earlier, attempts[-1].upload, arrival, course)


def note_times(directory: Directory, sheet: Roster, records: dict[Person, int]) -> None:
    assert sheet.layout is not None
    book, name = directory.book, directory.assignment
    reports, deadlines = read_rows([row for _, row in sheet.entries], sheet.layout)
    rows = {records[person]: item for (person, _), item in zip(sheet.entries, reports, strict=True)}
    attempts = {key: [x for x in book.attempts(name, key) if x.arrival.label] for key in rows}
    ahead = _minutes_ahead((rows[key], own[-1]) for key, own in attempts.items() if own)
    clock = Clock(tuple(deadlines), ahead or 0)
    submitted = submitted_state([rows[key] for key, own in attempts.items() if own], sheet.layout)
    statuses = {}
    for key, report in rows.items():
        is_draft, is_reopened = (report.state.startswith(x) for x in ("Draft", "Reopened"))
        is_odd = is_draft or (submitted is not None and report.state != submitted)
        is_absent = report.has_work and (is_reopened or not attempts[key])
        is_withdrawn = not report.has_work and any(x.arrival.clock for x in attempts[key])
        statuses[key] = (report.state or "Submitted") if is_absent or is_withdrawn else None
        if attempts[key] and report.has_work and not is_reopened:
            latest = attempts[key][-1]
            arrival = latest.arrival
            if _is_superseded(arrival, report, clock):
                arrival = dataclasses.replace(arrival, is_superseded=True)
            elif timed := _timed(attempts[key], report, ahead):
                state = report.state if is_odd else ""
                arrival = dataclasses.replace(
                    timed, clock=clock, unsubmitted=state, is_superseded=False
                )
            if arrival != latest.arrival:
                book.save_attempt(name, dataclasses.replace(latest, arrival=arrival))
    _note(directory, "moodle_status", statuses.items())
    dues = ((key, x.own_due.isoformat() if x.own_due else None) for key, x in rows.items())
    _note(directory, "moodle_due", dues)


def note_arrived(directory: Directory, students: Iterable[int]) -> None:
    """New work is the work that an earlier worksheet told of."""
    _note(directory, "moodle_status", ((key, None) for key in students))


def _timed(attempts: list[Attempt], report: WorksheetRow, ahead: int | None) -> Arrival | None:
    """The latest attempt's arrival. None if it has its time, and the row is of earlier work."""
    *earlier, arrival = (item.arrival for item in attempts)
    if report.is_unclear or report.modified is None:
        doubt = "A time in its row of Moodle's worksheet cannot be read."
        return dataclasses.replace(arrival, handed_in=None, unread_time=doubt)
    is_stale = any(item.handed_in == report.modified for item in earlier)
    if arrival.saved and ahead is not None:
        is_stale |= arrival.saved + (ahead - 1) * _MINUTE > report.modified
    if not is_stale:
        return dataclasses.replace(arrival, handed_in=report.modified, unread_time="")
    return None if arrival.handed_in else dataclasses.replace(arrival, unread_time=_STALE)


def _is_superseded(arrival: Arrival, report: WorksheetRow, clock: Clock) -> bool:
    """Whether work that was submitted has been modified since, and since its files were saved."""
    if not (arrival.clock and arrival.handed_in and report.modified) or arrival.unsubmitted:
        return False
    known = max(arrival.handed_in - arrival.clock.ahead * _MINUTE, arrival.saved or datetime.min)
    return report.modified - clock.ahead * _MINUTE > known + _MINUTE


def _minutes_ahead(pairs: Iterable[tuple[WorksheetRow, Attempt]]) -> int | None:
    """Most work is last modified when its file is saved, which shows both clocks at once."""
    gaps = Counter(
        round((report.modified - attempt.arrival.saved.replace(second=0)) / _MINUTE)
        for report, attempt in pairs
        if report.modified and attempt.arrival.saved
    )
    zones = [gap for gap in gaps if gap % 15 == 0 and abs(gap) < 24 * 60]
    return max(zones, key=lambda gap: (gaps[gap], -abs(gap)), default=None)


def _in_force(directory: Directory, kind: AdjustmentKind) -> dict[int, str | None]:
    history = directory.book.adjustments(directory.assignment)
    return {item.student: item.value for item in history if item.kind == kind}


def _members(directory: Directory) -> dict[str, list[int]]:
    members = defaultdict(list)
    for key, team in _in_force(directory, "moodle_team").items():
        if team:
            members[letters(team)].append(key)
    return members


def _note(
    directory: Directory, kind: AdjustmentKind, values: Iterable[tuple[int, str | None]]
) -> None:
    known = _in_force(directory, kind)
    for key, value in values:
        if value != known.get(directory.records[key].owner):
            made = Adjustment(key, "", kind, value, datetime.now(UTC), "Moodle")
            directory.book.add_adjustment(directory.assignment, made)
