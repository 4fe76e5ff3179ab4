"""Sets slip days and teams."""

from pathlib import Path

from grader.classroom.folder import open_class
from grader.classroom.history import changing
from grader.classroom.people import Directory
from grader.classroom.policy import Policy, checked_slip_days, policy_text
from grader.classroom.slip_days import give_extra_slip_days
from grader.classroom.standings import ledger_of, standing_of
from grader.classroom.teams import Teams, store_teams
from grader.errors import Conflict, InputError
from grader.lms.people import clean, letters
from grader.operations.updating import Actor, active_assignments, conclude, judge_new
from grader.reports.outcome import Outcome
from grader.text import counted, listed


def set_slip_days(place: Path, typed: int | str, actor: Actor, seen: int | None = None) -> Outcome:
    """What editing `class.toml` does, as a change that can be taken back.

    `seen` is the number that the actor's form showed.
    """
    policy = Policy(checked_slip_days(typed))
    days = counted(policy.slip_days, "slip day")
    with open_class(place) as classroom:
        with changing(classroom, actor.author, f"Gave each student {days}") as change:
            if seen is not None and seen != (now := classroom.policy().slip_days):
                raise Conflict(f"Somebody has set {now} meanwhile. Save again to replace that.")
            change.files[classroom.policy_file] = policy_text(classroom.policy_file, policy)
        outcome = Outcome(done=[f"Each student has {days} for the term."])
        return conclude(
            classroom, actor, outcome, change.id, [(x, None) for x in active_assignments(classroom)]
        )


def set_extra_slip_days(place: Path, student: str, typed: int | str, actor: Actor) -> Outcome:
    """Give one student slip days for the term, beyond those that all have."""
    count = checked_slip_days(typed)
    with open_class(place) as classroom:
        book, found = classroom.book, Directory(classroom.book).meant_by(student)
        days = counted(count, "extra slip day")
        with changing(classroom, actor.author, f"Gave {found.id} {days}") as change:
            give_extra_slip_days(book, found, count)
        outcome = Outcome(done=[f"{found.id} has {days}. Left: {ledger_of(book).left(found)}."])
        return conclude(
            classroom, actor, outcome, change.id, [(x, None) for x in active_assignments(classroom)]
        )


def set_team(place: Path, name: str | None, student: str, typed: str, actor: Actor) -> Outcome:
    """Set a student's team on one assignment, or none. What they handed in goes with them."""
    with open_class(place) as classroom:
        book, assignment = classroom.book, classroom.assignment(name)
        if not assignment.teams:
            path = classroom.assignment_file(assignment.name)
            raise InputError(f"{assignment.name} is not for teams. Set `teams = true` in {path}.")
        found = Directory(book).meant_by(student)
        with changing(classroom, actor.author, f"Set the team of {found.id}") as change:
            if (teams := Teams(book, assignment.name)).is_folder(found.key):
                raise InputError(f"{found.id} is a team, and no student.")
            before = standing_of(book, assignment, found.key)
            team = clean(typed) if letters(typed) else ""
            known = teams.called(team)
            if (team := known.name if known else team) != before.team:
                store_teams(book, assignment.name, {found.key: team})
            change.summary += f" on {assignment.name}: {team or 'none'}"
        after = standing_of(book, assignment, found.key)
        others = listed(item.id for item in after.teammates) if after.teammates else "nobody else"
        where = f"is in the team {after.team}, with {others}" if after.team else "works alone"
        outcome = Outcome(done=[f"On {assignment.name}, {found.id} {where}."])
        graded = judge_new(classroom, assignment, actor, [*before.attempts, *after.attempts])
        return conclude(classroom, actor, outcome, change.id, [(assignment, graded)])
