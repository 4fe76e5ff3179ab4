"""Follows a derivation row by row, and finds what each formula goes on from."""

from dataclasses import dataclass, field, replace
from functools import lru_cache

from grader.symbolic.limits import MAX_OWN_NAMES, PastLimit
from grader.symbolic.marking import own_names
from grader.symbolic.marking.chains import Chain, FormulaContext, guesses_in
from grader.symbolic.marking.notes import FAULTS, Note
from grader.symbolic.marking.problem import Problem
from grader.symbolic.marking.quoted_rules import check_rule
from grader.symbolic.marking.rulings import Checker
from grader.symbolic.marking.steps import ASKED_DERIVATIVE, Step, take
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.reading.formulas import Formula, ParsedRow, Span, read_row, written
from grader.symbolic.reading.rows import Row
from grader.symbolic.reading.vocabulary import Vocabulary
from grader.symbolic.tree import Node


@dataclass(frozen=True)
class Mention:
    """A lone expression that does not follow. It may be only a part of the work."""

    node: Node
    row: Row
    note: Note | None
    """What to say if it is meant as a step. None where it cannot be one."""
    is_offered: bool
    """Whether it stands alone or ends a sentence."""
    position: int
    """How many chains come before it."""
    has_subject: bool
    """Whether its sentence speaks of other mathematics before it."""


@dataclass
class Path:
    """All that a text claims, in order."""

    checker: Checker
    vocabulary: Vocabulary
    rows: list[Row]
    chains: list[Chain] = field(default_factory=list)
    by_cases: list[Link] = field(default_factory=list)
    """The steps of a proof by cases, which hold for some entries alone."""
    notes: list[Note] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    formulas: list[tuple[Row, Formula]] = field(default_factory=list)
    introduced: set[Row] = field(default_factory=set)
    """The rows that words lead up to."""
    naming: set[Row] = field(default_factory=set)
    """The rows with a formula that only brings in a name, and so cannot be false."""
    last: Step | None = None
    """The last formula that has a readable side, remarks aside."""


@dataclass(frozen=True)
class _Above:
    """A chain that a formula may go on from."""

    chain: Chain
    name: str = ""
    index: int | None = None
    """Its place in the path, if it has one."""


def follow(problem: Problem, rows: list[Row]) -> Path:
    """Read the rows. If a name is defined after its use, as in `where u = 1 + z`,
    read them twice.
    """
    vocabulary = _guessing(problem)
    walk = _Walk(problem, vocabulary, rows)
    stems = {name.partition("_")[0] for name in walk.missing}
    own = walk.path.vocabulary.entries
    late = [x for x in own if x not in vocabulary.entries and x.partition("_")[0] in stems]
    for name in late:
        vocabulary = own_names.extended(vocabulary, name, own[name])
    return _Walk(problem, vocabulary, rows).path if late else walk.path


@lru_cache(maxsize=256)
def _guessing(problem: Problem) -> Vocabulary:
    return replace(problem.vocabulary, guesses_marks=True)


class _Walk:
    def __init__(self, problem: Problem, vocabulary: Vocabulary, rows: list[Row]) -> None:
        self.problem, self.checker = problem, Checker(problem)
        self.path = Path(self.checker, vocabulary, rows)
        self.missing: set[str] = set()
        self.confirmed = {ASKED_DERIVATIVE}
        self.posed: list[Node] = []
        self.redefined: set[str] = set()
        """Symbols that were set to an expression, and may be meant in that sense from there on."""
        self.cases: tuple[Link, ...] = ()
        """Those of the last row of words, which reach into the displays after it."""
        self.main: int | None = None
        """The place of the last chain that stood on its own."""
        self.latest: int | None = None
        """The place of the last chain, which may be in a sentence."""
        self.follows_step = self.follows_gap = self.follows_words = False
        for at, row in enumerate(rows):
            self.following = next((x for x in rows[at + 1 :] if not x.is_comment), None)
            self._row(row)
        self.path.notes = list(map(self._without_guess, self.path.notes))

    def _read(self, row: Row) -> ParsedRow:
        return read_row(row.text, self.path.vocabulary, row.is_comment)

    def _row(self, row: Row) -> None:
        path = self.path
        self.follows_step &= not row.after_gap
        guesses = own_names.named_in_words(self._read(row), path.vocabulary)
        path.vocabulary = own_names.guessing(path.vocabulary, guesses)
        done, cases = 0, []
        # A formula may bring in a name, which changes how the next one is cut into tokens.
        while done < len((parsed := self._read(row)).spans):
            span = parsed.spans[done]
            context = FormulaContext(
                self.checker,
                path.vocabulary,
                row,
                span.place,
                is_sure=span.place == "alone" and not self._may_run_on(),
                nearby_cases=self.cases,
                posed=tuple(self.posed),
            )
            if span.whole.relations:
                cases += self._relation(context, parsed, span)
            else:
                self._lone(context, parsed, span)
            done += 1
        if row.is_comment:
            return
        if self.follows_words or parsed.has_words:
            path.introduced.add(row)
        if parsed.has_words or cases:
            self.cases = tuple(cases)
        self.follows_words = parsed.has_words
        self.follows_step = any(span.place == "alone" for span in parsed.spans)

    def _may_run_on(self) -> bool:
        """A next row that opens with a minus sign may be the rest of this one."""
        row = self.following
        return row is not None and row.text.startswith("- ") and not row.after_gap

    def _relation(self, context: FormulaContext, parsed: ParsedRow, span: Span) -> list[Link]:
        """Takes the best of its alternatives, and returns the cases that it sets."""
        formulas = self._best(context, span)
        if any(self._step(context, formula)[0].notes for formula in formulas):
            context = self._with_cases(context, parsed, span)
            formulas = self._best(context, span)
        cases = []
        for formula in formulas:
            is_sure = context.is_sure and formula == span.whole
            own = replace(context, vocabulary=self.path.vocabulary, is_sure=is_sure)
            step, index = self._step(own, formula)
            self._commit(step, index)
            cases += step.cases
        return cases

    def _best(self, context: FormulaContext, span: Span) -> tuple[Formula, ...]:
        """The first alternative that holds, or else one that claims nothing false, or a readable
        one.
        """
        ranks: dict[tuple[Formula, ...], tuple[bool, bool]] = {}
        for formulas in span.alternatives if span.alternatives[1:] else ():
            steps = [self._step(context, formula)[0] for formula in formulas]
            self.missing |= {name for step in steps for name in step.missing}
            kinds = {note.kind for step in steps for note in step.notes} - {"reading"}
            if not kinds:
                return formulas
            # Dropping a letter can turn a false claim into a special case, which proves nothing.
            is_excused = kinds == {"aside"} and (not ranks or len(formulas) > 1)
            is_readable = kinds & {*FAULTS} and not kinds & {"gap", "unread"}
            ranks[formulas] = not is_excused, not is_readable
        return min(ranks, key=ranks.__getitem__, default=span.alternatives[0])

    def _with_cases(self, context: FormulaContext, parsed: ParsedRow, span: Span) -> FormulaContext:
        """With the cases that its sentence sets: those before it, or else those after it."""
        sentence = [x for x in parsed.spans if x.sentence == span.sentence]
        at = sentence.index(span)
        before, after = (self._cases_in(context, x) for x in (sentence[:at], sentence[at + 1 :]))
        nearby = after if before and after else context.nearby_cases
        if self.following and not (nearby or parsed.is_closed):
            later = self._read(self.following)
            opening = [x for x in later.spans if later.has_words and not x.sentence]
            nearby = self._cases_in(context, opening)
        # `z = 0: s = 1/2` is a sentence, though it has no word.
        opens = sentence[at + 1 :] and not before and len(span.whole.tokens) == 3
        place = "sentence" if opens else context.place
        return replace(context, cases=before or after, nearby_cases=nearby, place=place)

    def _cases_in(self, context: FormulaContext, spans: list[Span]) -> tuple[Link, ...]:
        inside = replace(context, place="sentence", nearby_cases=())
        formulas = (x for span in spans if span.whole.relations for x in self._best(inside, span))
        return tuple(case for formula in formulas for case in take(inside, formula).cases)

    def _step(self, context: FormulaContext, formula: Formula) -> tuple[Step, int | None]:
        """The step, and the place in the path of the chain that it goes on from."""
        if formula.sides[0]:
            step = take(context, formula)
            is_foreign = step.missing and not step.confirmed
            if is_foreign and (notes := check_rule(context.row, formula)) is not None:
                step = Step(context, formula, [Chain()], context.vocabulary, notes)
            return step, None
        tries = {}
        for above in self._above(context):
            is_clear = not self.follows_gap and above.index in (self.main, None)
            own = replace(context, is_sure=context.is_sure and is_clear)
            step = take(own, formula, above.chain, above.name)
            is_joined = step.chains[0] != above.chain or not above.chain.terms
            if is_joined and all(note.at != formula.relations[0].at for note in step.notes):
                return step, above.index
            tries[above.index] = step
        index = self.latest if self.main is None else self.main
        return tries[index], index

    def _above(self, context: FormulaContext) -> list[_Above]:
        """What a formula that opens with a relation may go on from, the likeliest first."""
        path, starts = self.path, self.problem.starts
        ends = [x for x in dict.fromkeys((self.latest, self.main)) if x is not None]
        found = [_Above(path.chains[x], "the line above", x) for x in ends]
        # After an equation on the side, it may return to the main chain.
        was_on_path = any(self.checker.is_on_path(chain.terms[0]) for chain in path.chains)
        follows_aside = path.last and path.last.formula.relations and path.last.formula.sides[0]
        if starts and (not found or (follows_aside and (was_on_path or self.main is None))):
            found.append(_Above(Chain(starts[:1]), "the start"))
        if (self.follows_gap and self.main is None) or not found or context.place != "alone":
            found.append(_Above(Chain()))
        return found

    def _commit(self, step: Step, index: int | None = None) -> None:
        path, place = self.path, step.context.place
        if len(step.vocabulary.entries) - len(self.problem.vocabulary.entries) > MAX_OWN_NAMES:
            raise PastLimit(f"a derivation may bring in {MAX_OWN_NAMES} names at most")
        if index is not None:
            path.chains[index] = step.chains[0]
        new = [chain for chain in step.chains[index is not None :] if chain.terms]
        path.chains += new
        path.by_cases += step.by_cases
        path.notes += map(self._softened, step.notes)
        path.formulas.append((step.context.row, step.formula))
        is_named = len(step.vocabulary.entries) > len(path.vocabulary.entries)
        if is_named and len(step.formula.relations) < 2:
            path.naming.add(step.context.row)
        path.vocabulary = step.vocabulary
        self.missing |= step.missing
        self.confirmed |= step.confirmed
        self.posed += step.posed
        self.redefined |= {case.left.value for case in step.cases if case.right.free}
        self.redefined |= step.reshaped
        latest = len(path.chains) - 1 if new else index
        if place == "alone":
            self.main = self.latest = latest
            self.follows_gap = latest is None or any(note.kind == "gap" for note in step.notes)
        if place != "remark" and latest is not None:
            self.latest, path.last = latest, step

    def _softened(self, note: Note) -> Note:
        """Turn a refutation into a doubt if a symbol in the step may have been redefined."""
        link = note.ruling.link if note.ruling and note.kind == "refuted" else None
        is_unsure = link and self.redefined & (link.left.free | link.right.free)
        return replace(note, kind="doubt") if is_unsure else note

    def _without_guess(self, note: Note) -> Note:
        """Turn a fault into a gap if it rests on a guessed notation that held nowhere else."""
        link = note.ruling.link if note.ruling else None
        if link and (unsure := guesses_in(link.left, link.right) - self.confirmed):
            reason = f"`{min(unsure)}` is not a notation of this exercise"
            return replace(note, kind="gap", reason=reason, ruling=None)
        return note

    def _lone(self, context: FormulaContext, parsed: ParsedRow, span: Span) -> None:
        """Take an expression with no relation: as a step if it follows, and otherwise
        as a mention.
        """
        found = own_names.expressions_in(span, context.vocabulary)
        is_offered = not span.may_be_words and (
            span.place == "alone" or (span.place == "end" and span.whole.is_compound)
        )
        if not found:
            if is_offered:
                self._commit(take(context, span.whole))
            return
        before = [
            x for x in parsed.spans[: parsed.spans.index(span)] if x.sentence == span.sentence
        ]
        subjects = [
            x[0] for other in before for _, x in own_names.expressions_in(other, context.vocabulary)
        ]
        if any(self._join(context, formula, subjects) for formula, _ in found):
            return
        formula, nodes = found[0]
        is_continued = formula.is_compound and span is parsed.spans[-1] and self._is_continued()
        opens_aside = is_continued and (self.problem.premises or not self.follows_step)
        may_be_step = is_offered or (formula.is_compound and not span.may_be_words)
        note = self._as_claim(context, formula) if may_be_step and not opens_aside else None
        self.path.mentions.append(
            Mention(nodes[0], context.row, note, is_offered, len(self.path.chains), bool(before))
        )
        if is_continued or span.place == "alone":
            self._commit(take(context, formula))
        elif not span.may_be_words:
            self.path.formulas.append((context.row, formula))

    def _is_continued(self) -> bool:
        spans = self._read(self.following).spans if self.following else ()
        return bool(spans) and not spans[0].whole.sides[0]

    def _join(self, context: FormulaContext, formula: Formula, subjects: list[Node]) -> bool:
        """Adds a lone expression to the work, if it equals what it can be the value of."""
        heads: list[_Above] = []
        above = self._step_above() if context.place == "alone" else None
        heads += [above] if above and above.chain.terms[-1].free else []
        nodes = _asked_for(self.problem) if formula.is_compound or context.place == "alone" else []
        heads += [_Above(Chain((x,))) for x in (*nodes, *_spoken_of(self.problem, subjects))]
        for above in heads:
            step = take(context, formula.continuing(), above.chain)
            if step.chains[0] != above.chain and all(x.kind == "reading" for x in step.notes):
                self._commit(replace(step, formula=formula), above.index)
                return True
        return False

    def _step_above(self) -> _Above | None:
        """The chain that the row before ends in, which a lone expression goes on from."""
        if self.main is None or self.follows_gap or not self.follows_step:
            return None
        return _Above(self.path.chains[self.main], "the line above", self.main)

    def _as_claim(self, context: FormulaContext, formula: Formula) -> Note:
        """What is wrong with a lone expression, taken as the next step."""
        above = self._step_above()
        is_next = above is not None or not self.path.formulas
        is_sure = context.is_sure and is_next and not self.problem.premises
        above = above or _Above(Chain(tuple(_asked_for(self.problem)[:1])), "the start")
        step = take(
            replace(context, is_sure=is_sure), formula.continuing(), above.chain, above.name
        )
        at, reason = formula.tokens[0].at, "holds an expression that does not follow"
        notes = (replace(note, at=at) for note in step.notes if note.kind != "aside")
        return next(notes, Note("doubt", context.row, at, written(formula.tokens), reason))


def _asked_for(problem: Problem) -> list[Node]:
    """The start; or the derivatives that it sets to zero, and the one thing to find."""
    slopes = [side for side in problem.asked if side.op == "derivative"]
    is_one = len(problem.wanted) == 1 and not problem.is_inequality
    return [*problem.starts[:1]] or [*slopes, *(problem.wanted if is_one else ())]


def _spoken_of(problem: Problem, subjects: list[Node]) -> list[Node]:
    """The last expression before it in the sentence, and its derivative: `the derivative of a is
    b`.
    """
    variable, last = problem.vocabulary.variable, [node for node in subjects if node.args][-1:]
    return last + [
        Node("derivative", x, variable) for x in last if variable and variable.free <= x.free
    ]
