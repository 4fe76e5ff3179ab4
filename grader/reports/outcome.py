"""What an operation on a class did."""

from dataclasses import dataclass, field
from pathlib import Path

from grader.classroom.enrolment import Enrolment
from grader.classroom.records import Move
from grader.classroom.regrouping import Regrouping
from grader.reports.overview import Overview


@dataclass(frozen=True)
class Intake:
    system: str | None
    hand_ins: int
    new: int
    unknown: list[str]
    """The names in the download that belong to nobody."""
    unread_times: list[str]
    lacks_worksheet: bool


@dataclass(frozen=True)
class Update:
    """One assignment, after its grades were brought up to date."""

    summary: Overview
    graded: int | None
    """How many attempts were judged. None if the operation judges nothing."""


@dataclass
class Outcome:
    change: int | None = None
    """Its entry in the history."""
    done: list[str] = field(default_factory=list)
    """Sentences that read the same on the command line and on the server."""
    enrolment: Enrolment | None = None
    regrouping: Regrouping | None = None
    intake: Intake | None = None
    updates: list[Update] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    unwritten: dict[Path, str] = field(default_factory=dict)
    """Each report that is out of date, with the cause."""
