"""What a derivation is made of, once it is read: chains of expressions, and what is known there."""

from dataclasses import dataclass

from grader.symbolic.marking.rulings import Checker
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.reading.formulas import Placement
from grader.symbolic.reading.rows import Row
from grader.symbolic.reading.vocabulary import Vocabulary
from grader.symbolic.tree import Node


@dataclass(frozen=True)
class Chain:
    """Expressions that the student joined with relations, whether or not those hold."""

    terms: tuple[Node, ...] = ()
    relations: tuple[str, ...] = ()

    @property
    def links(self) -> list[Link]:
        return list(map(Link, self.terms, self.relations, self.terms[1:]))

    def joined(self, link: Link) -> "Chain":
        """Extend the chain. The link's left side replaces the last term, as its settled reading."""
        return Chain((*self.terms[:-1], link.left, link.right), (*self.relations, link.relation))


@dataclass(frozen=True)
class FormulaContext:
    """What is known where a formula stands."""

    checker: Checker
    vocabulary: Vocabulary
    row: Row
    place: Placement
    is_sure: bool
    """Whether a link that is refuted here is plainly the student's claim."""
    cases: tuple[Link, ...] = ()
    """The special cases that its own sentence sets."""
    nearby_cases: tuple[Link, ...] = ()
    """The special cases that the words before or after it set."""
    posed: tuple[Node, ...] = ()
    """What has been set to zero, to be solved."""


def guesses_in(*nodes: Node) -> set[str]:
    """The notations in them whose meaning was guessed."""
    parts = (part for node in nodes if "guess" in node.ops for part in node.walk())
    return {part.value for part in parts if part.op == "guess"}
