"""The faults and the result of a derivation, once all of it is read."""

from dataclasses import dataclass, replace

from grader.symbolic.marking.chains import guesses_in
from grader.symbolic.marking.mentions import is_claim, is_part_of_work
from grader.symbolic.marking.notes import FAULTS, PASSED_OVER, Note, NoteKind
from grader.symbolic.marking.path import Path
from grader.symbolic.marking.results import ResultClaim, ends_right, result_claims
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.proving import proofs
from grader.symbolic.reading.formulas import written


@dataclass(frozen=True)
class Assessment:
    path: Path
    claimed_results: list[ResultClaim]
    notes: list[Note]
    is_reached: bool
    """Whether the last thing put forward as the result is right."""

    @property
    def fault(self) -> Note | None:
        """The first fault. Only that counts, since later steps may have been misread."""
        return next((note for note in self.notes if note.kind in FAULTS), None)


def assess(path: Path) -> Assessment:
    found = result_claims(path.checker, path.chains)
    right = [path.chains.index(claim.chain) for claim in found if claim.is_right]
    result_at = min(right, default=None)
    notes, is_reached = list(path.notes), ends_right(path.checker, found)
    for mention in path.mentions:
        note = mention.note
        if note and note.kind in PASSED_OVER and mention.is_offered and not mention.has_subject:
            notes.append(note)
        elif note and note.kind in FAULTS and is_claim(path, mention, result_at):
            notes.append(note)
            is_last = mention.position > max(right, default=0)
            is_reached &= not (is_last and path.checker.problem.form.fits(mention.node))
    results = [claim.link for claim in found] if is_reached else None
    notes = [_in_context(path, x, result_at) for x in notes if not _is_proved(path, x, results)]
    notes += [] if found else _wrong_end(path, notes)
    return Assessment(path, found, sorted(notes, key=lambda note: note.row.number), is_reached)


def _is_proved(path: Path, note: Note, results: list[Link] | None) -> bool:
    """Whether sympy proves a step that the points could not decide, given the results."""
    problem = path.checker.problem
    if note.kind != "undecided" or note.ruling is None:
        return False
    if problem.premises and (results is None or problem.is_inequality):
        return False
    solved = results if problem.premises and results else []
    return bool(proofs.proved(problem.space, [note.ruling.link], solved))


def _in_context(path: Path, note: Note, result_at: int | None) -> Note:
    """Soften a refuted step before the start or after the result: it may be about
    something else.
    """
    if note.kind != "refuted" or note.ruling is None or note.row not in path.introduced:
        return note
    checker, link = path.checker, note.ruling.link
    at = next((k for k, chain in enumerate(path.chains) if link in chain.links), len(path.chains))
    starts = [side for side in checker.problem.asked if side.free]
    is_before = at == 0 and any(
        checker.is_identity(Link(x, "=", chain.terms[0]))
        for chain in path.chains[1:]
        for x in starts
    )
    is_after = result_at is not None and result_at < at
    return replace(note, kind="doubt") if is_before or is_after else note


def _wrong_end(path: Path, notes: list[Note]) -> list[Note]:
    """With no result, take the last expression in the final form as the intended one,
    and check it.
    """
    checker, problem, step = path.checker, path.checker.problem, path.last
    for note in reversed(notes):  # The start was set to zero, and nothing else was found.
        if note.kind == "aside" and note.ruling and checker.is_on_path(note.ruling.link.left):
            return [replace(note, kind="doubt", reason=note.ruling.reason)]
    if step and (guesses := guesses_in(*step.chains[-1].terms)):
        reason = f"`{min(guesses)}` is not a notation of this exercise"
        return [
            Note(
                "gap",
                step.context.row,
                step.formula.tokens[0].at,
                written(step.formula.tokens),
                reason,
            )
        ]
    is_clear = all(note.kind in ("aside", "reading") for note in notes)
    if (
        not (step and step.chains[-1].terms and is_clear)
        or problem.wanted[1:]
        or problem.is_about_size
    ):
        return []
    target, terms, side = (
        (*problem.starts, *problem.wanted)[0],
        step.chains[-1].terms,
        step.formula.sides[-1],
    )
    is_named = step.vocabulary.entries != step.context.vocabulary.entries
    is_aside = not is_named and (problem.premises or is_part_of_work(path, terms[0]))
    is_in_form = problem.form.fits(terms[-1], frozenset(problem.unknowns))
    if is_aside or not (is_in_form and side) or is_part_of_work(path, terms[-1]):
        return []
    ruling = checker.rule(Link(target, "=", terms[-1]))
    kind: NoteKind = "refuted" if step.context.is_sure else "doubt"
    names = ("the start" if problem.starts else "the solution", "this line")
    note = Note(kind, step.context.row, side[0].at, written(side), ruling.reason, ruling, names)
    return [note] if ruling.outcome == "refuted" else []
