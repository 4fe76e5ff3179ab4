"""A task is what gets a verdict of its own: an exercise, or one of its named parts."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from grader.course import Exercise
from grader.results import Evidence, Part, Status, Verdict
from grader.text import listed


@dataclass(frozen=True)
class Task:
    id: str
    part: str
    exercise: Exercise = field(compare=False)


def tasks_of(exercise: Exercise) -> list[Task]:
    return [Task(exercise.id, part, exercise) for part in exercise.parts or [""]]


def combined(exercise: Exercise, verdicts: Mapping[str, Verdict]) -> Verdict:
    """The verdict on an exercise, from those on its tasks by the part's name."""
    if not exercise.parts:
        return verdicts[""]
    total = sum(exercise.parts.values())
    parts = tuple(
        Part(name, exercise.parts[name] / total, x.status, x.credit) for name, x in verdicts.items()
    )
    status = _status([part.status for part in parts])
    # The detail of a `review` verdict is shown as its reason, so leave out the other parts'.
    told = {name: x for name, x in verdicts.items() if status != "review" or x.status == "review"}
    behaviours = " ".join(item.behaviour for item in verdicts.values())
    return Verdict(
        status,
        _message(verdicts),
        next(filter(None, (item.mistake for item in verdicts.values())), None),
        sum(exercise.parts[name] * item.credit for name, item in verdicts.items()) / total,
        "\n".join(f"{name}: {item.detail}" for name, item in told.items() if item.detail),
        hashlib.sha256(behaviours.encode()).hexdigest()[:16] if behaviours.strip() else "",
        parts,
        _evidence(verdicts),
    )


def _evidence(verdicts: Mapping[str, Verdict]) -> Evidence | None:
    """The evidence of the first failing part that has any, or else of the first passing one."""
    ordered = sorted(verdicts.items(), key=lambda item: item[1].status == "passed")
    for name, verdict in ordered:
        if evidence := verdict.evidence:
            shortened = {**verdicts, name: replace(verdict, message=evidence.summary)}
            return replace(evidence, summary=_message(shortened))
    return None


def _status(statuses: list[Status]) -> Status:
    if "review" in statuses:
        return "review"
    if faults := [status for status in statuses if status in ("failed", "error", "timeout")]:
        return faults[0]
    if "todo" in statuses:
        return "failed" if "passed" in statuses else "todo"
    return "answered" if "answered" in statuses else "passed"


def _message(verdicts: Mapping[str, Verdict]) -> str:
    by_message: dict[str, list[str]] = {}
    for name, verdict in sorted(verdicts.items(), key=lambda item: item[1].status == "passed"):
        by_message.setdefault(verdict.message or "It passes.", []).append(name)
    if len(by_message) == 1:
        return next(iter(verdicts.values())).message
    return "\n".join(
        f"{'Parts' if names[1:] else 'Part'} {listed(names)}: {message}"
        for message, names in by_message.items()
    )
