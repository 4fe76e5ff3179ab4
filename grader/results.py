"""The verdicts that the judge gives, and that every interface shows."""

from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["passed", "failed", "error", "timeout", "todo", "review", "answered"]
"""`answered` means that there is an answer, which a release cannot judge. Grading will."""
DONE = ("passed", "answered")
"""The statuses with which a student has nothing left to do."""


@dataclass(frozen=True)
class Part:
    """A named part of an exercise, with a verdict of its own."""

    name: str
    share: float
    """Its share of the exercise's points, from 0 to 1."""
    status: Status
    credit: float


@dataclass(frozen=True)
class Evidence:
    """One call of an answer, in pieces that a page can lay out."""

    summary: str
    """The verdict's message, without what the other fields say."""
    call: str
    arguments: tuple[tuple[str, str], ...]
    """Each argument's name, and its value on one line."""
    got: bytes
    want: bytes
    """`got` and `want` are packed values. Either is empty if there is nothing to show."""
    tolerance: float
    printed: str


@dataclass(frozen=True)
class Verdict:
    """What one answer earned, whatever the exercise is worth."""

    status: Status
    message: str = ""
    """For the author of the work. On graded work it quotes public cases only."""
    mistake: str | None = None
    credit: float = 0.0
    """The share of the points earned, from 0 to 1."""
    detail: str = ""
    """For the instructor alone: it may quote a hidden case."""
    behaviour: str = ""
    """A fingerprint that is equal for wrong answers which behave alike."""
    parts: tuple[Part, ...] = ()
    evidence: Evidence | None = None
    """Only on one's own work: the call that the message is about, or one that printed."""
    also_calls: tuple[str, ...] = field(default=(), compare=False)
    """The student's other answers that its check calls."""


PASSED = Verdict("passed", credit=1.0)


@dataclass(frozen=True)
class Measurement:
    """An answer's figure on a leaderboard."""

    name: str
    """The name of the measure, such as `accuracy`."""
    is_lowest_best: bool
    value: float | None
    status: Status = "passed"
    detail: str = ""
    """Why it has no value. For the staff alone: it may quote the leaderboard's rows."""


@dataclass(frozen=True)
class Mark:
    """A verdict on one exercise, in points."""

    id: str
    max_score: float
    verdict: Verdict
    is_bonus: bool = False
    """Whether its points add to the score but not to the maximum."""

    @property
    def score(self) -> float:
        return self.max_score * self.verdict.credit

    @property
    def points(self) -> str:
        """The score as text, such as `1/2`, or `?/2` if only grading can judge the answer."""
        score = "?" if self.verdict.status == "answered" else f"{self.score:g}"
        return f"{score}/{self.max_score:g}" + (" bonus" if self.is_bonus else "")

    def to_json(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "status": self.verdict.status,
            "score": self.score,
            "max_score": self.max_score,
            "message": self.verdict.message,
            "mistake": self.verdict.mistake,
            "parts": [
                {
                    "name": part.name,
                    "status": part.status,
                    "score": round(self.max_score * part.share * part.credit, 9),
                    "max_score": round(self.max_score * part.share, 9),
                }
                for part in self.verdict.parts
            ],
        } | ({"bonus": True} if self.is_bonus else {})


@dataclass(frozen=True)
class Result:
    """The marks of one submission."""

    marks: tuple[Mark, ...]

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self.marks)

    @property
    def max_score(self) -> float:
        return sum(mark.max_score for mark in self.marks if not mark.is_bonus)

    @property
    def pending(self) -> int:
        """How many exercises wait for review."""
        return sum(mark.verdict.status == "review" for mark in self.marks)

    @property
    def answered(self) -> list[Mark]:
        """The marks on answers that only grading can judge."""
        return [mark for mark in self.marks if mark.verdict.status == "answered"]

    @property
    def all_passed(self) -> bool:
        """Whether every answer passed, or can be judged only by grading."""
        return all(mark.verdict.status in DONE for mark in self.marks)

    def to_json(self) -> dict[str, Any]:
        return {
            "score": self.score,
            "max_score": self.max_score,
            "pending": self.pending,
            "results": [mark.to_json() for mark in self.marks],
        }
