"""Sets what holds for the whole class."""

from pathlib import Path

from grader.classroom.folder import open_class
from grader.classroom.history import changing
from grader.classroom.policy import Policy, checked_slip_days, policy_text
from grader.errors import Conflict
from grader.operations.updating import Actor, begun, conclude
from grader.reports.outcome import Outcome
from grader.text import counted


def set_slip_days(place: Path, typed: int | str, actor: Actor, seen: int | None = None) -> Outcome:
    """What editing `class.toml` does, as a change that can be taken back.

    `seen` is the number that the actor's form showed.
    """
    policy = Policy(checked_slip_days(typed))
    days = counted(policy.slip_days, "slip day")
    with open_class(place) as classroom:
        with changing(classroom, actor.author, f"Gave each student {days}") as draft:
            if seen is not None and seen != (now := classroom.policy().slip_days):
                raise Conflict(f"Somebody has set {now} meanwhile. Save again to replace that.")
            draft.files[classroom.policy_file] = policy_text(classroom.policy_file, policy)
        outcome = Outcome(done=[f"Each student has {days} for the term."])
        return conclude(classroom, actor, outcome, draft.id, [(x, None) for x in begun(classroom)])
