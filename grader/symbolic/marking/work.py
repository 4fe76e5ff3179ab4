"""Whether a derivation shows work: a quantity that is in neither the start nor the result."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from grader.symbolic.marking.assessment import Assessment
from grader.symbolic.marking.quantities import CONSTANT, Keys, Quantity, digest, keys_of, parts
from grader.symbolic.marking.question import question_of
from grader.symbolic.marking.results import is_wanted, slack
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.tree import NAMES, Node, minus, number

_BESIDE = "beside"


@dataclass(frozen=True)
class _Line:
    """A term, or the two sides of an equation, not yet in the final form."""

    sides: tuple[Node, ...]
    is_aside: bool = False
    """True of itself, and so about a part of the work."""
    link: Link | None = None
    """The equation, or the estimate that the term is a side of."""


class WorkAnalysis:
    """The lines of a sound derivation, compared with the start and the result."""

    def __init__(self, assessment: Assessment, milestones: Keys = frozenset()) -> None:
        self.path, self.checker = assessment.path, assessment.path.checker
        self.problem, self.question = self.checker.problem, question_of(self.checker.problem)
        self.milestones = milestones | self.question.lemmas
        self.results = [claim.link for claim in assessment.claimed_results if claim.is_right]

    def is_shown(self) -> bool:
        return any(
            (self._aside_shows_work(line) if line.is_aside else self._shows_work(line))
            or digest(self._as_written(line)) in self.milestones
            for line in self._lines()
        )

    def has_begun(self) -> bool:
        return any(self._is_new(line) for line in self._lines() if not line.is_aside)

    def has_new_quantity(self) -> bool:
        """Whether a line, or an expression that a sentence mentions, has one."""
        lines = [*self._lines(), *(_Line((x.node,), is_aside=True) for x in self.path.mentions)]
        return any(self._is_new(line) for line in lines)

    def as_milestones(self, *, all_are_steps: bool) -> Keys:
        """The milestones of an author's route. With `all_are_steps`, each line of it shows work."""
        lines = list(self._lines())
        keys = frozenset(key for line in lines for part in self._parts(line) for key in part.keys)
        wrapped = (x for x in lines if not x.is_aside and self._wraps_start_or_result(x))
        beside = {part.value for line in wrapped for part in self._parts(line)} - self._old
        keys |= {digest(_BESIDE, value) for value in beside if value}
        written = {self._as_written(line) for line in lines if not self._is_start(line)}
        return (keys - self._old) | (set(map(digest, written)) if all_are_steps else written)

    # The lines

    def _lines(self) -> Iterator[_Line]:
        problem, checker = self.problem, self.checker
        yield from (_Line((x.left, x.right), True, x) for x in self.path.by_cases)
        for chain in self.path.chains:
            if problem.bound:
                yield from self._estimates(chain.links, problem.bound)
            elif on_path := [term for term in chain.terms if checker.is_on_path(term)]:
                yield from (_Line((term,)) for term in on_path if not problem.form.fits(term))
            elif not chain.links:
                yield _Line(chain.terms, is_aside=True)
            else:
                for link in (link for link in chain.links if not self._is_given(link)):
                    is_aside = not problem.premises or checker.is_identity(link)
                    if link.relation == "=" or not is_aside:
                        yield _Line((link.left, link.right), is_aside, link)

    def _is_given(self, link: Link) -> bool:
        """Whether it is the result, a premise or a fact, or has the same on both sides."""
        problem, sides = self.problem, (link.left, link.right)
        for wanted, (alone, other) in product(problem.wanted, (sides, sides[::-1])):
            barred = wanted.free - problem.form.indices
            if is_wanted(self.checker, alone, wanted) and problem.form.fits(other, barred):
                return True
        given = (*problem.facts, *(premise for way in problem.premises for premise in way))
        own, *others = (
            {self._whole(x).identity for x in (y.left, y.right)} for y in (link, *given)
        )
        is_respelled = len({self._whole(side).construction or side for side in sides}) == 1
        return is_respelled or len(own) == 1 or own in others

    def _estimates(self, links: list[Link], bound: Link) -> Iterator[_Line]:
        """A side of an estimate shows where the bound comes from, unless it is what is bounded."""
        bounded = {self._whole(x).value for x in (bound.left, slack(bound))}
        for link in links:
            is_estimate = link.relation != "=" and not self.checker.equal(link.left, link.right)
            for side in (link.left, link.right) if is_estimate else ():
                if not self.problem.form.fits(side) or "sum" in side.ops:
                    yield _Line((side,), self._whole(side).value in bounded, link)

    # Their quantities

    def _parts_of(self, node: Node, written_out: bool = True) -> tuple[Quantity, ...]:
        return parts(self.problem, node, self.checker.meter, written_out=written_out)

    def _whole(self, node: Node) -> Quantity:
        return self._parts_of(node)[0]

    def _parts(self, line: _Line) -> list[Quantity]:
        return [*(part for side in line.sides for part in self._parts_of(side)), *self._gap(line)]

    def _gap(self, line: _Line) -> list[Quantity]:
        """The difference of the sides of an equation, if it is not just one of them."""
        has_gap = len(line.sides) == 2 and not line.is_aside and all(x.free for x in line.sides)
        return [self._whole(minus(*line.sides))] if has_gap else []

    def _as_written(self, line: _Line) -> str:
        """A digest of the line with its abbreviations and its constant factors."""
        sides = (self._parts_of(side, written_out=False) for side in line.sides)
        shapes = ((own[0].size, sorted({x.construction or "" for x in own})) for own in sides)
        return digest(sorted(shapes), sorted(self._whole(side).identity for side in line.sides))

    @cached_property
    def _in_result(self) -> Keys:
        last = {link.left: link for link in self.results}.values()
        gaps = [minus(link.left, link.right) for link in last if self.problem.premises]
        return keys_of(
            x for node in (*(x.right for x in last), *gaps) for x in self._parts_of(node)
        )

    @cached_property
    def _old(self) -> Keys:
        return self.question.keys | self._in_result

    def _is_new(self, line: _Line) -> bool:
        """Whether the line is new. If it wraps the start or the result, only a new value counts."""
        found = self._parts(line)
        is_wrapped = line.is_aside or self._wraps_start_or_result(line) or self._holds_operand(line)
        if self._as_written(line) in self.milestones or (line.sides[1:] and not is_wrapped):
            return True
        for part in (part for part in found if not part.is_group):
            new = part.keys - self._old
            own = part.value or (
                part.construction if part.is_operation and part.node.free else None
            )
            is_made_anew = part.value != CONSTANT and (new & self.milestones if is_wrapped else new)
            if (own in new or is_made_anew) and (line.is_aside or self._depends_on(line, part)):
                return True
        return False

    # What shows work

    def _shows_work(self, line: _Line) -> bool:
        if self._gives_derivative(line):
            return True
        found = self._parts(line)
        if not self.problem.premises and self._wraps_start_or_result(line):
            return self._adds_milestone(line)
        if self._holds_result(found, line):
            return False
        # A premise that is put into another stands there whole, so only a milestone tells.
        is_between = not (self._holds_start(line) or self._holds_operand(line))
        carries_out = is_between and self._carries_out(line)
        own_parts = self.question.compounds - self._in_result
        takes_apart = is_between and (
            any(part.value in own_parts for part in found) or self._has_other_unknown(line)
        )
        is_pending = any(self._whole(side).value is None for side in line.sides)
        for part in (part for part in found if not (is_pending and part.is_group)):
            new = part.keys - self._old
            is_fresh = not part.powers & self._old
            is_reworked = new and carries_out and (part.node.op == "add" or part.value is None)
            is_progress = is_fresh and (
                is_reworked or (part.value in new and (carries_out or takes_apart))
            )
            if (new & self.milestones or is_progress) and self._depends_on(line, part):
                return True
        return False

    def _has_other_unknown(self, line: _Line) -> bool:
        """A multiplier, say, which the result does not hold and so cannot have led to."""
        in_result = {name for link in self.results for name in link.left.free | link.right.free}
        return any(side.free.intersection(self.problem.unknowns) - in_result for side in line.sides)

    def _adds_milestone(self, line: _Line) -> bool:
        """Whether it adds to the start or the result what the author adds, such as a cross term."""
        results = keys_of(part for link in self.results for part in self._parts_of(link.right))
        return any(
            not part.is_group
            and part.value not in self._old | results
            and digest(_BESIDE, part.value) in self.milestones
            and not self._holds_result(list(self._parts_of(part.node)), line)
            and self._depends_on(line, part)
            for part in self._parts(line)
        )

    def _aside_shows_work(self, line: _Line) -> bool:
        """Whether a line on the side works out a part that matters."""
        if self.problem.bound or self._gives_derivative(line):
            return not self.problem.bound
        question, found = self.question, self._parts(line)
        wholes = [self._whole(side) for side in line.sides]
        if not wholes[1:] or any(x.construction in question.lemmas for x in wholes):
            return bool(wholes[1:])
        ahead = self.milestones - self._old
        if any(x.value in question.compounds for x in wholes):
            milestones = (part for part in found if part.value in ahead)
            return any(self._matters(x, line.sides) for x in milestones) or self._evaluates(line)
        if self._holds_result(found, line):
            return False
        if any((x.value or x.construction) in ahead for x in wholes) or self._evaluates(line):
            return True
        # An equation for the start itself, as implicit differentiation gives.
        if not (self.problem.starts and self._holds_start(line)):
            return False
        new = {key for part in found if not part.is_group for key in part.keys} - self._old
        is_implicit = question.derivatives and any(x.value in question.compounds for x in found)
        return bool(new if is_implicit else new & ahead)

    def _evaluates(self, line: _Line) -> bool:
        """Whether it carries out an operation like the start's, on something made of its parts."""
        for one, other in (line.sides, line.sides[::-1]):
            found, left = self._parts_of(one), self._parts_of(other)
            alike = {
                x.construction for x in found if x.is_operation and x.node.op in self.question.kinds
            }
            is_relevant = any(part.value in self.question.compounds for part in found)
            new = (
                x
                for x in (*found, *left)
                if x.value and x.value in x.keys - self._old and not x.is_group
            )
            if (
                alike - keys_of(left)
                and is_relevant
                and any(self._matters(x, line.sides) for x in new)
            ):
                return True
        return False

    def _matters(self, part: Quantity, sides: tuple[Node, ...]) -> bool:
        """Whether a side of an identity depends on it."""
        owners = (side for side in sides if part in self._parts_of(side))
        return any(self._depends_on(_Line((side,)), part) for side in owners)

    def _gives_derivative(self, line: _Line) -> bool:
        """Whether it holds a derivative on the way to the start's, or sets one of those to zero."""
        if self.problem.starts:
            values = {part.value for part in self._parts(line) if not part.is_group} - self._old
        else:
            values = {self._whole(side).value for side in line.sides}
            values |= {gap.value for gap in self._gap(line)} - self._old
        return bool(values & self.question.derivatives)

    def _carries_out(self, line: _Line) -> bool:
        """Whether a derivative, sum, limit or expectation of the start is gone from it."""
        bound = self.problem.bound
        if bound and line.link:
            is_tight = self.checker.holds(Link(slack(line.link), "<=", slack(bound)))
            return is_tight and "sum" in line.sides[0].ops
        return bool(self.problem.starts and self.question.operations - keys_of(self._parts(line)))

    def _is_start(self, line: _Line) -> bool:
        nodes = (line.sides[0], *self.problem.starts)
        own, *starts = ({x.construction for x in self._parts_of(node)} for node in nodes)
        return not line.sides[1:] and own in starts

    def _wraps_start_or_result(self, line: _Line) -> bool:
        """Whether the start or the result stands in it whole."""
        return self._holds_start(line) or self._holds_result(self._parts(line), line)

    def _holds_start(self, line: _Line) -> bool:
        own = {part.identity for part in self._parts(line)}
        return any(whole <= own for whole in self.question.wholes if whole)

    def _holds_operand(self, line: _Line) -> bool:
        """Whether what the start is to differentiate is still under a derivative in it."""
        is_pending = any(self._whole(side).value is None for side in line.sides)
        return is_pending and any(x.identity in self.question.operands for x in self._parts(line))

    def _holds_result(self, found: list[Quantity], line: _Line) -> bool:
        """Whether the result stands whole among these parts of the line."""
        names = {name for side in line.sides for name in side.free}
        links = [] if self.problem.bound else self.results
        results = [
            self._whole(x.right) for x in links if self.problem.starts or x.left.free <= names
        ]
        # A bare symbol stands in many lines, so there the rest must be seen to be idle.
        symbols = [x for x in results if not x.construction and x.value != CONSTANT]
        pairs = [(x, part) for x in results for part in (found[:1] if x in symbols else found)]
        return any(
            part.value == result.value
            and (part.value != CONSTANT or part.size == result.size)
            and (part.identity == result.identity or self.problem.form.fits(part.node))
            for result, part in pairs
        )

    def _depends_on(self, line: _Line, part: Quantity) -> bool:
        """Whether the line would fail if the quantity changed. One that cancels is padding."""
        members = {x.args[0] if x.op in ("neg", "pow") else x for x in part.node.args if x.free}
        for moved in members if part.is_group else [part.node]:
            changed = tuple(_changed(side, moved) for side in line.sides)
            if line.link and changed[1:]:
                link = Link(changed[0], line.link.relation, changed[1])
            else:
                link = Link(line.sides[0], "=", changed[0])
            if changed != line.sides and self.checker.holds(link):
                return False
        return True


def _changed(node: Node, part: Node) -> Node:
    """With each occurrence of the part made another function of it."""
    if node == part:
        return Node("add", node, Node("div", Node("hadamard", node, node), number(7)))
    is_closed = node.op in (*NAMES, "probability") or node.size < part.size
    return node if is_closed else node.map(lambda arg: _changed(arg, part))
