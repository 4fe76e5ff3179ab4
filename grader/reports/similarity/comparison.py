"""Compares the hand-ins of one assignment with each other, and with the solutions."""

from dataclasses import dataclass, field

import numpy as np

from grader.classroom.assignments import Assignment
from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Student
from grader.classroom.standings import Standing, standing_of, standings
from grader.course import load_source_course
from grader.reports.similarity.closeness import Keys, keys_of
from grader.reports.similarity.parts import ComparedPart, Splitter
from grader.reports.similarity.ranking import FeatureKeys, Pair, join, rank


@dataclass(frozen=True)
class RankedPair:
    one: tuple[str, ...]
    other: tuple[str, ...]
    """The ids of each hand-in's authors: several for a team, and none for the solutions."""
    evidence: float
    is_listed: bool


@dataclass
class MatchGroup:
    members: list[int] = field(default_factory=list)
    links: list[Pair] = field(default_factory=list)
    """The strongest pairs that join them."""


def ranked_pairs(book: Gradebook, assignment: Assignment) -> list[RankedPair]:
    """The strongest first. A pair with no evidence of copying is left out."""
    comparison = ClassComparison(book, assignment)
    ids = [tuple(student.id for student in authors) for authors in comparison.authors]
    return [RankedPair(ids[x.one], ids[x.other], x.evidence, x.is_listed) for x in comparison.pairs]


class ClassComparison:
    """Submissions are numbered by their place in `authors`. The last is the solutions."""

    def __init__(self, book: Gradebook, assignment: Assignment) -> None:
        self._book, self.assignment = book, assignment
        course = load_source_course(assignment.course)
        self.splitter = Splitter(course, course.select(assignment.points))
        self._works: list[FeatureKeys] = []
        authors: dict[object, list[Student]] = {}
        for standing in standings(book, assignment):
            if standing.attempt is None:
                continue
            key = _team(standing), standing.attempt.upload
            if key in authors:
                authors[key].append(standing.student)
            elif parts := self._parts(standing):
                authors[key] = [standing.student]
                self._works.append(self._work(parts))
        self.authors: list[list[Student]] = [*authors.values(), []]
        self.pairs = rank(self._works, self._work(self.splitter.solutions()))
        self._sorted_keys: dict[str, Keys] = {}

    def groups(self) -> list[MatchGroup]:
        """The groups that the listed pairs form, the strongest first."""
        labels, links = join(len(self.authors), (pair for pair in self.pairs if pair.is_listed))
        groups: dict[int, MatchGroup] = {}
        for link in links:
            group = groups.setdefault(int(labels[link.one]), MatchGroup())
            group.links.append(link)
            group.members = sorted({*group.members, link.one, link.other})
        return list(groups.values())

    def parts(self, hand_in: int) -> dict[str, ComparedPart]:
        """A submission's parts. They are read again, since only features are kept in memory."""
        if not (authors := self.authors[hand_in]):
            return self.splitter.solutions()
        return self._parts(standing_of(self._book, self.assignment, authors[0].key))

    def holders(self, part: str, keys: Keys) -> list[int]:
        """How many hand-ins have each of these features in that part."""
        if part not in self._sorted_keys:
            every = [work[part] for work in self._works if part in work]
            self._sorted_keys[part] = np.sort(np.concatenate([keys[:0], *every]))
        known = self._sorted_keys[part]
        counts: list[int] = (known.searchsorted(keys, "right") - known.searchsorted(keys)).tolist()
        return counts

    def _parts(self, standing: Standing) -> dict[str, ComparedPart]:
        assert standing.attempt is not None
        verdicts = {line.id: line.verdict for line in standing.lines}
        return self.splitter.parts(self._book.upload(standing.attempt.upload), verdicts)

    def _work(self, parts: dict[str, ComparedPart]) -> FeatureKeys:
        return {name: keys_of(self.splitter.features(part)) for name, part in parts.items()}


def _team(standing: Standing) -> object:
    """A key that is equal for students who hand in together."""
    keys = frozenset(student.key for student in (standing.student, *standing.teammates))
    return standing.decisions.get(("moodle_team", "")) or keys
