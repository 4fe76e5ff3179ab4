"""The facts that a gradebook holds."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

import msgspec

from grader.results import Verdict

AdjustmentKind = Literal[
    "score", "comment", "extension", "excused", "handed_in", "attempt", "team_extension",
    "moodle_due", "moodle_team", "moodle_status",
]  # fmt: skip
"""A team's extension is never stored: it is the longest of its members'. The last three come from
Moodle's worksheet: a student's own deadline, their team, and the status of work that no download
has brought."""
EnrolmentStatus = Literal["", "enrolled", "dropped", "team"]


@dataclass(frozen=True, slots=True)
class Student:
    """One record of a person. Where two prove to be one person, one `owner` stands for both."""

    key: int
    id: str
    """What tables and commands call them."""
    name: str
    status: EnrolmentStatus
    """A team's record holds its work until the members are known, and is listed nowhere then."""
    owner: int
    by_name: bool = False
    """Whether nothing but a name joins it to its owner, so that any id may part them."""

    @property
    def enrolled(self) -> bool:
        return self.status == "enrolled"


class Judged(msgspec.Struct, frozen=True):
    verdict: Verdict
    fingerprint: str
    """A digest of all that decided the verdict besides the work. Empty to try it again."""


@dataclass(frozen=True)
class Clock:
    """What is known of the unnamed zone of a Moodle worksheet's times."""

    deadlines: tuple[tuple[datetime, datetime], ...] = ()
    """Spans on that clock, in one of which Moodle's own deadline lies."""
    ahead: int = 0
    """The minutes by which it is ahead of the site's clock."""


@dataclass(frozen=True)
class Arrival:
    """How one attempt reached the class."""

    origin: str
    """The folder or download that it came in."""
    handed_in: datetime | None = None
    """Without a zone or a `clock`, it is in the zone of the deadline."""
    serial: int | None = None
    """A number of the LMS that is higher for later work."""
    marked_late: bool = False
    """The LMS calls it late, and does not say by how much."""
    label: str = ""
    """What Moodle calls the student, or their team, on this assignment."""
    is_stamped: bool = False
    """Whether its time is from a timestamp.txt, which the instructor can correct."""
    unread_time: str = ""
    """Why the time that came with it cannot be used."""
    saved: datetime | None = None
    """When Moodle got the last file, on the site's clock."""
    clock: Clock | None = None
    unsubmitted: str = ""
    """Moodle's word for it, if it is a draft or the like."""
    is_superseded: bool = False
    """Whether Moodle has later work, which no download has brought."""
    came_as: str = ""
    """The id that the download gave it."""
    lacks: tuple[str, ...] = ()
    """Exercises that the attempt before it answers, where nobody was asked."""
    change: int | None = None
    """The entry of the history that took it in, which one download's attempts share."""


@dataclass(frozen=True)
class Attempt:
    id: int
    student: int
    """The record under which it came in."""
    upload: str
    """The digest under which the gradebook keeps the files."""
    arrival: Arrival
    received: datetime
    judged: dict[str, Judged]


@dataclass(frozen=True)
class Adjustment:
    """One decision. A later one of its kind and exercise outranks it."""

    student: int
    exercise: str
    """Empty for the assignment as a whole."""
    kind: AdjustmentKind
    value: Any
    """None takes the earlier decision back."""
    made: datetime
    author: str
    attempt: int | None = None
    """The attempt that a score, a comment or a time was given for."""
    key: int = 0
    """Higher for a later one, once it is stored."""


def subject_of(kind: AdjustmentKind, exercise: str) -> str:
    """What an adjustment is about, such as `score of gini`."""
    return " of ".join(filter(None, [kind.replace("_", " "), exercise]))


class Move(NamedTuple):
    assignment: str
    student: str
    before: str
    after: str


@dataclass(frozen=True)
class Change:
    """An entry of the class's history."""

    id: int
    made: datetime
    author: str
    summary: str
    moves: list[Move]
    is_undone: bool
    can_be_undone: bool
