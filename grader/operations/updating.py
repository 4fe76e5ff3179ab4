"""What follows each change: judging what is out of date, and saying whose grades have moved."""

import contextlib
import dataclasses
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass

from grader.classroom import history
from grader.classroom.assignments import Assignment
from grader.classroom.folder import Classroom
from grader.classroom.grading import Backlog, Grader, find_backlog, grade_backlog
from grader.classroom.records import Attempt, Move
from grader.classroom.standings import standings
from grader.errors import InputError, Needs
from grader.reports import refresh
from grader.reports.outcome import Outcome, Update
from grader.reports.overview import overview
from grader.reports.term import read_term


def _unseen(finished: Iterable[int], count: int) -> Iterable[int]:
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
    progress: Callable[[Iterable[int], int], Iterable[int]] = _unseen

    def confirm(self, questions: Sequence[str]) -> None:
        if questions and not self.is_confirmed:
            more = f" And {len(questions) - 5} more." if len(questions) > 5 else ""
            raise Needs("confirmation", f"{' '.join(questions[:5])}{more} Nothing was changed.")


def judge(classroom: Classroom, assignment: Assignment, actor: Actor) -> int:
    """All that is out of date. Returns how many attempts that was."""
    backlog = find_backlog(classroom, assignment, unconfined=actor.unconfined)
    return _grade(classroom, assignment, actor, backlog)


def judge_new(
    classroom: Classroom, assignment: Assignment, actor: Actor, also: Iterable[Attempt] = ()
) -> int | None:
    """After a change, which stands even with no course or sandbox at hand: the work waits."""
    wanted = classroom.book.unjudged(assignment.name) | {attempt.id for attempt in also}
    with contextlib.suppress(InputError):
        return judge_only(classroom, assignment, actor, wanted) or None
    return None


def judge_only(classroom: Classroom, assignment: Assignment, actor: Actor, wanted: Set[int]) -> int:
    """Of these attempts, those that count. Other verdicts stay: the checks may be half edited."""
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
) -> Outcome:
    """Each assignment comes with how many of its attempts were judged.

    `former_ids` name the students whose records the change has deleted.
    """
    book = classroom.book
    with book.transaction(synced=False):
        for assignment, count in assignments:
            summary = overview(assignment, standings(book, assignment))
            outcome.updates.append(Update(summary, count))
            outcome.moves += refresh.moved_grades(book, assignment.name, summary.rows, former_ids)
        if outcome.moves:
            change = change or history.add_entry(book, actor.author, "Brought grades up to date")
            history.add_moves(book, change, outcome.moves)
        outcome.change = change
        term = read_term(classroom, summaries := [item.summary for item in outcome.updates])
        outcome.unwritten |= refresh.write_grades(classroom, term)
    outcome.unwritten |= refresh.write_pages(classroom, term, summaries)
    return outcome


def conclude_removal(
    classroom: Classroom, name: str, former_ids: Mapping[int, str] | None = None
) -> list[Move]:
    (classroom.reports_folder(name) / "class.html").unlink(missing_ok=True)
    return refresh.moved_grades(classroom.book, name, [], former_ids)


def begun(classroom: Classroom) -> Iterator[Assignment]:
    """The assignments whose grades a change to the students can move."""
    for name, assignment in classroom.assignments().items():
        is_graded = classroom.book.is_begun(name) or classroom.book.announced(name)
        if isinstance(assignment, Assignment) and is_graded:
            yield assignment
