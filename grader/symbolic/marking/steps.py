"""Takes one formula: reads its sides, checks each link, and says what it adds to the work."""

from dataclasses import dataclass, field, replace

from grader.symbolic.limits import PastLimit, UnknownName, Unreadable
from grader.symbolic.marking import cases, conditions, own_names, stationary
from grader.symbolic.marking.chains import Chain, FormulaContext, guesses_in
from grader.symbolic.marking.mistakes import SHAPE_MISTAKES
from grader.symbolic.marking.notes import Note, NoteKind, mistake_in, quoted
from grader.symbolic.marking.rulings import OUTCOMES, Ruling
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.printing import show
from grader.symbolic.reading.formulas import LOOSE_RELATIONS, Formula, Tokens, written
from grader.symbolic.reading.sides import LeftSide, as_asked_derivative, label, new_name, read_side
from grader.symbolic.reading.tokens import Token
from grader.symbolic.reading.vocabulary import Vocabulary
from grader.symbolic.tree import ZERO, Node, minus, symbol

ASKED_DERIVATIVE = "'"
"""The guess that a derivative of an unknown letter is that of the question's function."""
_FORMULA_WORK = 20
_ORDINALS = ("first", "second", "third", "fourth", "fifth")


@dataclass
class Step:
    """What one formula adds. Making it changes nothing else, so it can be tried and dropped."""

    context: FormulaContext
    formula: Formula
    chains: list[Chain]
    """The first goes on from the chain that it was given, which may be empty."""
    vocabulary: Vocabulary
    notes: list[Note] = field(default_factory=list)
    cases: list[Link] = field(default_factory=list)
    posed: list[Node] = field(default_factory=list)
    by_cases: list[Link] = field(default_factory=list)
    """Links that hold for those entries of which their sentence speaks."""
    confirmed: set[str] = field(default_factory=set)
    """Guesses at the student's notation that made a link hold."""
    missing: set[str] = field(default_factory=set)
    """Names that were used and not known."""
    reshaped: set[str] = field(default_factory=set)
    """Symbols that were set to a value of another shape, as in `N = sum_k N_k`."""


@dataclass(frozen=True)
class _Side:
    tokens: Tokens
    readings: tuple[Node, ...]
    name: str
    """What a message calls it."""


def take(
    context: FormulaContext, formula: Formula, above: Chain | None = None, name: str = ""
) -> Step:
    """A formula with no first side goes on from `above`, which a message calls by that name."""
    context.checker.meter.spend(_FORMULA_WORK + len(formula.tokens) // 4)
    step = Step(context, formula, [above or Chain()], context.vocabulary)
    _Reader(step, _Side((), above.terms[-1:], name) if above and above.terms else None).read()
    return step


class _Reader:
    def __init__(self, step: Step, left: _Side | None) -> None:
        self.step, self.context, self.formula = step, step.context, step.formula
        self.checker, self.problem = step.context.checker, step.context.checker.problem
        self.left = left
        """The last side that could be read, with those of its readings that have held."""
        self.is_across_gap = False
        self.bound: tuple[str, ...] = ()
        """The parameters of a function that the formula defines."""

    def read(self) -> None:
        left_side, signs = self._open(), self.formula.relations
        relation = "="
        for sign, tokens in zip(signs, self.formula.sides[1:], strict=True):
            if self.step.cases and self.step.cases[-1].relation == "=":
                # `p_1 = p_2 = 1/K` is one case, and more than one symbol can bring about.
                self.step.cases[-1] = replace(self.step.cases[-1], relation="...")
                break
            relation = relation if self.is_across_gap and sign.text == "=" else sign.text
            if tokens and relation in LOOSE_RELATIONS:
                self._loose(sign, tokens)
            elif self.left and any(token.text == "±" for token in tokens):
                self._either(sign, self.left, tokens)
            elif tokens and (side := self._side(tokens, sign is signs[-1] and sign.text == "=")):
                self._link(sign, relation, side)
            if left_side and self.left:
                self._define(left_side, self.left.readings[0])
                left_side = None
        if self.bound:  # A function of its own variable has no value until it is called.
            self.step.chains = [Chain()]

    def _open(self) -> LeftSide | None:
        """Takes the first side, and returns it if it is a name to be defined."""
        first, signs, vocabulary = (
            self.formula.sides[0],
            self.formula.relations,
            self.step.vocabulary,
        )
        is_equation = bool(signs) and signs[0].text == "="
        if first and is_equation and (left_side := own_names.left_side_of(first, vocabulary)):
            self.bound = tuple(x for x in left_side.parameters if x not in vocabulary.entries)
            return left_side
        is_word = len(first) == 1 and first[0].kind == "sign"  # grad = ...
        if first and not is_word and (side := self._side(first)):
            self._begin(replace(side, readings=side.readings + self._slopes(side.readings[0])))
        return None

    def _slopes(self, node: Node) -> tuple[Node, ...]:
        """Further readings of `f = ...` after words, as it may end `the gradient of f = ...`."""
        variable, function = self.step.vocabulary.variable, self.step.vocabulary.function
        if self.context.place == "alone" or variable is None or node != function:
            return ()
        slope = Node("derivative", node, variable)
        return slope, Node("derivative", slope, variable)

    def _define(self, left_side: LeftSide, value: Node) -> None:
        """`theta_MLE = ...` states the result if it is right, and otherwise brings in a name."""
        self.bound = tuple(name for name in self.bound if name in value.free)
        stem = left_side.name.partition("_")[0]
        if stem in self.problem.unknowns and self.checker.equal(symbol(stem), value):
            self.step.chains[-1] = Chain((symbol(stem), value), ("=",))
        else:
            self.step.vocabulary = own_names.defined(
                self.checker, self.step.vocabulary, left_side, value
            )

    def _side(self, tokens: Tokens, may_name: bool = False) -> _Side | None:
        """Read a side. None for a gap, and for a last side that only names the one before it."""
        vocabulary, value = self.step.vocabulary, self.left.readings[0] if self.left else None
        left_side = (
            new_name(tokens, vocabulary)
            if may_name and len(tokens) > (tokens[0].text == "e")
            else None
        )
        if value and left_side and not left_side.parameters and not self._may_mean(tokens, value):
            if value in self.problem.wanted:  # It may be the result, in a name that we lack.
                self._note("gap", tokens, f"`{left_side.name}` is not a symbol of this exercise")
            self._define(left_side, value)
            return None
        try:
            readings = read_side(tokens, vocabulary, self.bound)
            self.step.missing |= guesses_in(readings[0])
        except PastLimit:
            raise
        except Unreadable as error:
            readings = self._asked_derivatives(tokens)
            is_unknown = isinstance(error, UnknownName)
            names = {x.text for x in tokens if x.kind in ("name", "word")} if is_unknown else set()
            self.step.missing |= names - vocabulary.entries.keys()
            self.step.missing |= {error.name} if isinstance(error, UnknownName) else set()
            if (
                not readings
                and value
                and may_name
                and is_unknown
                and (left_side := label(tokens, vocabulary))
            ):
                self._define(left_side, value)
            elif not readings:
                self._gap(tokens, f"it cannot be read: {error}")
        return _Side(tokens, readings, quoted(written(tokens))) if readings else None

    def _may_mean(self, tokens: Tokens, value: Node) -> bool:
        """Whether a name that is not defined has a likely meaning that fits, as `x̄` may."""
        try:
            readings = read_side(tokens, self.step.vocabulary)
        except Unreadable:
            return False
        return any(self.checker.equal(value, reading) for reading in readings)

    def _asked_derivatives(self, tokens: Tokens) -> tuple[Node, ...]:
        vocabulary = self.step.vocabulary
        letter, slopes = as_asked_derivative(tokens, vocabulary)
        if slopes and vocabulary.function:
            entry = own_names.asked_function(self.checker, vocabulary.function)
            self.step.vocabulary = own_names.guessing(vocabulary, {letter: entry})
        return tuple(Node("guess", slope, value=ASKED_DERIVATIVE) for slope in slopes)

    def _begin(self, side: _Side) -> None:
        self.step.chains.append(Chain(side.readings[:1]))
        self.left, self.is_across_gap = side, False

    def _gap(self, tokens: Tokens, reason: str) -> None:
        has_symbols = any(name in self.formula.texts for name in self.step.vocabulary.entries)
        goes_on = not self.formula.sides[0] and self.context.place != "remark"
        self._note("gap" if has_symbols or goes_on else "unread", tokens, reason)
        self.is_across_gap = True

    def _note(self, kind: NoteKind, tokens: Tokens, reason: str) -> None:
        self.step.notes.append(Note(kind, self.context.row, tokens[0].at, written(tokens), reason))

    def _loose(self, sign: Token, tokens: Tokens) -> None:
        """Take `≈`, `∝`, `->` or the like. It ends the chain, unless what it says is exact."""
        try:
            side = _Side(
                tokens, read_side(tokens, self.step.vocabulary, self.bound), quoted(written(tokens))
            )
        except Unreadable:
            side = None
        link = (
            Link(self.left.readings[0], sign.text, side.readings[0]) if self.left and side else None
        )
        if self.left and side and link and (exact := self._exact(link, tokens)):
            if exact != link.left:
                self._begin(replace(self.left, readings=(exact,)))
            self._link(sign, "=", side)
            return
        if link and cases.subject(link) and sign.text in ("!=", "->"):
            self.step.cases.append(link)
        elif self.left and self.context.place == "alone":
            self._note("aside", (sign, *tokens), f"`{sign.text}` is not checked")
        self.left, self.is_across_gap = None, False
        if side and (sign.text == "->" or sign is not self.formula.relations[-1]):
            self._begin(side)

    def _either(self, sign: Token, left: _Side, tokens: Tokens) -> None:
        """`u = ±r` says that `(u - r)(u + r) = 0`."""
        signed = (tuple(x._replace(text=s) if x.text == "±" else x for x in tokens) for s in "+-")
        plus = self._side(next(signed))
        if plus is None or (other := self._side(next(signed))) is None:
            return
        value = left.readings[0]
        if not conditions.sets_case(self.context, Link(value, sign.text, plus.readings[0])):
            gaps = (minus(value, side.readings[0]) for side in (plus, other))
            self._begin(replace(left, readings=(Node("mul", *gaps),)))
            plus = replace(plus, readings=(ZERO,))
        self._link(sign, sign.text, plus)

    def _exact(self, link: Link, right: Tokens) -> Node | None:
        """What the right side is equal to, or a rounded value of: the left side, or its limit."""
        if link.relation == "≈":
            is_exact = conditions.rounded(link, written(right)) or self.checker.equal(
                link.left, link.right
            )
            return link.left if is_exact else None
        usual, said = (
            self.problem.vocabulary.limit,
            (*self.context.cases, *self.context.nearby_cases),
        )
        targets = [(usual.value, usual.args[1])] if usual else []
        targets += [(case.left.value, case.right) for case in said if case.relation == "->"]
        limits = (
            Node("limit", link.left, x, value=name) for name, x in targets if name in link.left.free
        )
        return next(
            (x for x in limits if link.relation == "->" and self.checker.equal(x, link.right)), None
        )

    def _link(self, sign: Token, relation: str, side: _Side) -> None:
        if self.left is None or self.bound:
            self._begin(side)
            return
        self.checker.meter.spend(_FORMULA_WORK + len(self.step.chains[-1].terms))
        links = [Link(a, relation, b) for a in self.left.readings for b in side.readings]
        rulings = {link: self._rule(link) for link in links}
        link = min(links, key=lambda x: OUTCOMES.index(rulings[x].outcome))
        ruling = rulings[link]
        if ruling.outcome == "holds":
            self.step.confirmed |= guesses_in(link.left) ^ guesses_in(link.right)
            self._say_reading(side, link, [x for x in links if rulings[x].outcome == "refuted"])
            held = (x.right for x in links if rulings[x].outcome == "holds")
            self._join(link, replace(side, readings=tuple(dict.fromkeys(held))))
        elif ruling.outcome in ("mismatch", "unreadable"):
            if link.left.op == "symbol" and cases.is_free(self.problem, link):
                self.step.reshaped.add(link.left.value)
            self._unworkable(sign, self.left, side, ruling)
        elif reason := self._excuse(link, side, ruling):
            kind: NoteKind = "gap" if ruling.outcome == "undecided" else "aside"
            note = self._objection(kind, sign, self.left, side, ruling)
            self.step.notes.append(
                replace(note, reason=reason, ruling=ruling if self.step.posed else None)
            )
            self.left = None if link.right.free else self.left
            if sign is not self.formula.relations[-1]:
                self._begin(side)
        else:
            self.step.notes.append(
                self._objection(self._kind(link, ruling), sign, self.left, side, ruling)
            )
            if guesses_in(link.right) - guesses_in(link.left):  # It may prove to be a gap.
                self.is_across_gap = True
            else:
                self._join(link, side)

    def _rule(self, link: Link) -> Ruling:
        """While a chain works out a derivative, each of its links is an identity."""
        checker, terms = self.checker, self.step.chains[-1].terms
        ruling = checker.rule(link)
        if ruling.outcome == "refuted":
            return self._at_stationary_point(link) or ruling
        if ruling.outcome != "holds" or link.relation != "=" or not link.right.free:
            return ruling
        since_zero = max((at + 1 for at, term in enumerate(terms) if not term.free), default=0)
        slope = next(filter(checker.is_set_to_zero, terms[since_zero:-1]), None)
        if slope is None or checker.is_set_to_zero(link.right):
            return ruling
        drops_factor = self._is_set_to_zero and checker.ratio(link)
        return ruling if drops_factor else checker.as_identity(link, slope)

    def _at_stationary_point(self, link: Link) -> Ruling | None:
        """The ruling where the start's minimum is taken, if the link is meant there."""
        if (ruling := stationary.ruling_on(self.checker, link)) is None:
            return None
        # Until the point is sought, a new form of the function is an identity.
        is_sought = self.context.posed or self.step.posed
        if not is_sought and stationary.is_function(self.checker, link.left):
            return None
        if ruling.outcome == "holds":
            self.step.posed.append(minus(link.left, link.right))
        return ruling

    @property
    def _is_set_to_zero(self) -> bool:
        return written(self.formula.sides[-1]) == "0"

    def _join(self, link: Link, side: _Side) -> None:
        self.step.chains[-1] = self.step.chains[-1].joined(link)
        readings = tuple(dict.fromkeys((link.right, *side.readings)))
        self.left, self.is_across_gap = replace(side, readings=readings), False

    def _say_reading(self, side: _Side, taken: Link, refuted: list[Link]) -> None:
        for other in refuted[:1]:
            pair = (
                (taken.left, other.left)
                if other.right == taken.right
                else (taken.right, other.right)
            )
            if _are_groupings(pair):
                first, second = (quoted(show(node)) for node in pair)
                self._note("reading", side.tokens, f"It was taken as {first}, not as {second}.")

    def _unworkable(self, sign: Token, left: _Side, side: _Side, ruling: Ruling) -> None:
        """Note a link with no value: a doubt if no other reading could excuse it, or else a gap."""
        verb = "does not fit together" if ruling.outcome == "mismatch" else "cannot be worked out"
        reason = f"{verb}: {ruling.reason}"
        mistake = mistake_in(self.checker, ruling) if ruling.outcome == "mismatch" else None
        if (ruling.is_plain or mistake in SHAPE_MISTAKES) and not guesses_in(
            ruling.link.left, ruling.link.right
        ):
            note = self._objection("doubt", sign, left, side, ruling)
            self.step.notes.append(replace(note, reason=reason))
            self._begin(side)
        elif self.checker.holds(Link(left.readings[0], "=", left.readings[0])):
            self._gap(side.tokens, f"it {reason}")
        else:
            self._gap(left.tokens or side.tokens, f"it {reason}")
            self._begin(side)

    def _excuse(self, link: Link, side: _Side, ruling: Ruling) -> str:
        """Why a link that does not hold in general is no false claim, if it is none."""
        context = self.context
        claim = conditions.rounded(link, written(side.tokens))
        if claim and self.checker.holds(claim):
            return "a rounded value"
        if conditions.gives_antiderivative(context, link):
            return "an antiderivative"
        if ruling.outcome == "undecided":
            is_loose = "order" in link.left.ops | link.right.ops or context.place != "alone"
            return "it could not be decided" if is_loose else ""
        is_first = self.left and self.left.tokens and self.left.tokens is self.formula.sides[0]
        if is_first and conditions.sets_case(context, link):
            self.step.cases.append(link)
            return "a special case"
        if reason := conditions.condition(context, link, claim or link):
            self.step.by_cases += [link] if conditions.is_case_of_entries(context, link) else []
            return reason
        self.step.posed += filter(None, [conditions.posed(context, link, self.step.chains[-1])])
        return "an equation to solve" if self.step.posed else ""

    def _kind(self, link: Link, ruling: Ruling) -> NoteKind:
        """The kind of note for a failed link.

        Only one in the exercise's own notation is refuted.
        """
        if ruling.outcome == "undecided":
            return "undecided"
        is_own = link.right.ops & {"local", "guess"} or (
            link.left.ops & {"local", "guess"} and not self.checker.is_on_path(link.left)
        )
        may_mean_zero = self._is_set_to_zero and self.checker.holds(link)
        may_mean_solution = may_mean_zero or stationary.holds(self.checker, link)
        is_unsure = self.is_across_gap or is_own or may_mean_solution or guesses_in(link.left)
        return "refuted" if self.context.is_sure and not is_unsure else "doubt"

    def _objection(
        self, kind: NoteKind, sign: Token, left: _Side, side: _Side, ruling: Ruling
    ) -> Note:
        reason = "could not be decided" if kind == "undecided" else ruling.reason
        same = [x for x in self.formula.relations if x.text == sign.text]
        if same[1:]:
            at = same.index(sign)
            reason += (
                f" at its {_ORDINALS[at] if at < len(_ORDINALS) else f'{at + 1}th'} `{sign.text}`"
            )
        for readings in [x.readings[:2] for x in (side, left) if _are_groupings(x.readings)][:1]:
            reason += f", whether read as {' or as '.join(quoted(show(x)) for x in readings)}"
        is_whole_line = not self.formula.sides[0] and len(self.formula.relations) == 1
        names = left.name, "this line" if is_whole_line else side.name
        quote = written((*left.tokens, sign, *side.tokens))
        return Note(kind, self.context.row, sign.at, quote, reason, ruling, names)


def _are_groupings(readings: tuple[Node, ...]) -> bool:
    """Whether they differ by brackets, which the student can settle, and not by convention."""
    kinds = {node.ops - {"mul", "add", "neg"} for node in readings}
    return len(readings) > 1 and len(kinds) == 1
