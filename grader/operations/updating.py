"""What follows each change: judging what is out of date, and saying whose grades have moved."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from grader.classroom import history
from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.classroom.gradebook import Gradebook
from grader.classroom.grading import Backlog, Grader, find_backlog, grade_backlog
from grader.classroom.records import Attempt, Move
from grader.classroom.slip_days import Ledger
from grader.classroom.standings import Standing, ledger_of, standings
from grader.errors import InputError, Needs
from grader.reports import refresh
from grader.reports.outcome import Outcome, Update
from grader.reports.overview import Overview, overview
from grader.reports.term import read_term


def _no_progress(finished: Iterable[int], count: int) -> Iterable[int]:
    return finished


@dataclass(frozen=True)
class Actor:
    """Who does an operation, and with what."""

    author: str
    grader: Grader
    workers: int = 1
    unconfined: bool = False
    is_confirmed: bool = False
    """Whether they have agreed to what the operation would ask."""
    progress: Callable[[Iterable[int], int], Iterable[int]] = _no_progress

    def confirm(self, questions: Sequence[str]) -> None:
        if questions and not self.is_confirmed:
            more = f" And {len(questions) - 5} more." if len(questions) > 5 else ""
            raise Needs("confirmation", f"{' '.join(questions[:5])}{more} Nothing was changed.")


def judge(classroom: Classroom, assignment: Assignment, actor: Actor) -> int:
    """Judge all attempts whose verdicts are out of date, and return how many that was."""
    backlog = find_backlog(classroom, assignment, unconfined=actor.unconfined)
    return _grade(classroom, assignment, actor, backlog)


def judge_new(
    classroom: Classroom, assignment: Assignment, actor: Actor, also: Iterable[Attempt] = ()
) -> int | None:
    """Judge attempts that have no verdicts.

    With no course or sandbox they wait, and no error is raised.
    """
    wanted = classroom.book.unjudged(assignment.name) | {attempt.id for attempt in also}
    with contextlib.suppress(InputError):
        return judge_only(classroom, assignment, actor, wanted) or None
    return None


def judge_only(classroom: Classroom, assignment: Assignment, actor: Actor, wanted: Set[int]) -> int:
    """Judge those of these attempts that count.

    Others are left, as the checks may be half edited.
    """
    if not wanted:
        return 0
    backlog = find_backlog(classroom, assignment, unconfined=actor.unconfined)
    items = [item for item in backlog.items if item[0] in wanted]
    # Their old verdicts go first, in case they cannot be judged now.
    backlog = dataclasses.replace(backlog, items=items, unused=[item[0] for item in items])
    return _grade(classroom, assignment, actor, backlog)


def _grade(classroom: Classroom, assignment: Assignment, actor: Actor, backlog: Backlog) -> int:
    with contextlib.closing(grade_backlog(classroom, backlog, actor.grader)) as finished:
        for done, _ in enumerate(actor.progress(finished, len(backlog.items))):
            if not done:
                refresh.warm_up(assignment)
    return len(backlog.items)


def conclude(
    classroom: Classroom,
    actor: Actor,
    outcome: Outcome,
    change: int | None,
    assignments: Sequence[tuple[Assignment, int | None]],
    former_ids: Mapping[int, str] | None = None,
    *,
    is_unchanged: bool = False,
) -> Outcome:
    """Finish an operation: derive the grades, record which moved, and write the reports.

    Each assignment comes with how many of its attempts were judged. `former_ids` name the students
    whose records the change has deleted. If the operation `is_unchanged`, a class page is written
    only where grades have moved all the same.
    """
    book = classroom.book
    with book.transaction(synced=False):
        ledger = ledger_of(book)
        for assignment, count in assignments:
            summary = overview(assignment, standings(book, assignment, ledger=ledger))
            outcome.updates.append(Update(summary, count))
            outcome.moves += refresh.moved_grades(book, assignment.name, summary.rows, former_ids)
        summaries = [update.summary for update in outcome.updates]
        # Slip days tie all assignments together, and so does taking them away.
        if ledger.is_in_use or classroom.policy_file.exists():
            names = {summary.assignment.name for summary in summaries}
            for assignment in (
                item for item in active_assignments(classroom) if item.name not in names
            ):
                summary, moves = _update_other(book, assignment, ledger, former_ids)
                summaries.append(summary)
                outcome.moves += moves
        if outcome.moves:
            change = change or history.add_entry(book, actor.author, "Brought grades up to date")
            history.add_moves(book, change, outcome.moves)
        outcome.change = change
        term = read_term(classroom, summaries, ledger)
        outcome.unwritten |= refresh.write_grades(classroom, term)
    stale = {move.assignment for move in outcome.moves}
    stale |= set() if is_unchanged else {x.summary.assignment.name for x in outcome.updates}
    if stale or not is_unchanged:
        pages = [summary for summary in summaries if summary.assignment.name in stale]
        outcome.unwritten |= refresh.write_pages(classroom, term, pages)
    return outcome


def _update_other(
    book: Gradebook, assignment: Assignment, ledger: Ledger, former_ids: Mapping[int, str] | None
) -> tuple[Overview, list[Move]]:
    """Derive the grades of an assignment that the change was not about.

    Unjudged work is no move.
    """
    unjudged = set()

    def noted(standing: Standing) -> Standing:
        if standing.attempt and not standing.attempt.judged:
            unjudged.add(standing.student.id)
        return standing

    summary = overview(assignment, map(noted, standings(book, assignment, ledger=ledger)))
    moves = refresh.moved_grades(book, assignment.name, summary.rows, former_ids)
    return summary, [move for move in moves if move.student not in unjudged]


def conclude_removal(
    classroom: Classroom, name: str, former_ids: Mapping[int, str] | None = None
) -> list[Move]:
    (classroom.reports_folder(name) / "class.html").unlink(missing_ok=True)
    return refresh.moved_grades(classroom.book, name, [], former_ids)


def active_assignments(classroom: Classroom) -> Iterator[Assignment]:
    """The assignments whose grades a change to the students can move."""
    for name, assignment in classroom.assignments().items():
        is_graded = classroom.book.is_active(name) or classroom.book.announced(name)
        if isinstance(assignment, Assignment) and is_graded:
            yield assignment
