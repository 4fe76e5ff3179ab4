"""Turns a derivation into a verdict."""

from dataclasses import dataclass, replace
from functools import lru_cache

from grader.results import Verdict
from grader.symbolic.limits import OutOfWork, PastLimit
from grader.symbolic.marking.assessment import Assessment, assess
from grader.symbolic.marking.milestones import Routes, milestones
from grader.symbolic.marking.notes import PASSED_OVER, Note, explained, passed_over
from grader.symbolic.marking.path import follow
from grader.symbolic.marking.problem import Problem, load
from grader.symbolic.marking.work import WorkAnalysis
from grader.symbolic.reading.rows import split_rows
from grader.symbolic.spec import Spec

_LONGEST_REMEMBERED = 2_000


@dataclass(frozen=True)
class Marked:
    """A verdict, with what it rests on."""

    verdict: Verdict
    assessment: Assessment | None = None
    fault: Note | None = None
    """The step that fails, or the gap for which the work waits."""


def mark(spec: Spec, text: str, own_work: bool = False) -> Marked:
    """Full marks for a sound chain, half for the bare result, a quarter for a sound beginning."""
    problem = load(spec)
    try:
        remembered = _remembered if len(text) <= _LONGEST_REMEMBERED else judge
        marked = remembered(problem, Routes.of(spec), text)
    except Exception as error:  # A fault of the checker is never the student's zero.
        marked = Marked(Verdict("review", "The checker failed on it.", detail=repr(error)))
    waits = _what_to_do(marked.fault) if own_work else "The derivation waits for review."
    notes = marked.assessment.notes if marked.assessment else []
    listing = passed_over([x for x in notes if x.kind in PASSED_OVER and x != marked.fault])
    sentences = (
        marked.verdict.message,
        waits if marked.verdict.status == "review" else "",
        listing,
    )
    return replace(
        marked, verdict=replace(marked.verdict, message=" ".join(filter(None, sentences)))
    )


def _what_to_do(fault: Note | None) -> str:
    """The advice on one's own work, which no person reviews. A gap's message has its own."""
    if fault is None or fault.kind == "gap":
        return "It cannot be marked as it stands."
    return (
        f"It cannot be marked as it stands. Check line {fault.row.number}, and rewrite it in "
        "smaller steps, with formulas alone and in the question's symbols."
    )


def judge(problem: Problem, routes: Routes, text: str) -> Marked:
    try:
        rows = split_rows(text)
        if not rows:
            return Marked(Verdict("todo"))
        assessment = assess(follow(problem, rows))
        return (
            _of_fault(assessment, assessment.fault)
            if assessment.fault
            else _of_sound_work(assessment, routes)
        )
    except PastLimit as error:
        return Marked(Verdict("review", f"The derivation cannot be read: {error}."))
    except OutOfWork:
        advice = "Use fewer lines, or fewer nested sums and derivatives."
        return Marked(Verdict("review", f"The derivation takes too much work to check. {advice}"))


_remembered = lru_cache(maxsize=1024)(judge)


def _of_fault(assessment: Assessment, fault: Note) -> Marked:
    message, mistake = explained(assessment.path.checker, fault)
    if fault.kind != "refuted":
        return Marked(Verdict("review", message), assessment, fault)
    earns_half = assessment.is_reached and not assessment.path.checker.problem.bound
    message += " The result is right, which earns half." if earns_half else ""
    verdict = Verdict(
        "failed", message, mistake.name if mistake else None, 0.5 if earns_half else 0.0
    )
    return Marked(verdict, assessment, fault)


def _of_sound_work(assessment: Assessment, routes: Routes) -> Marked:
    work, known = WorkAnalysis(assessment), None
    if not (assessment.is_reached and work.is_shown()):
        known = milestones(assessment.path.checker.problem, routes)
        work = WorkAnalysis(assessment, known or frozenset())
    if assessment.is_reached and work.is_shown():
        notes = [note for note in assessment.notes if note.kind == "reading"][:3]
        said = (f"Line {note.row.number} can be read two ways. {note.reason}" for note in notes)
        return Marked(Verdict("passed", " ".join(said), credit=1.0), assessment)
    if assessment.is_reached and known is None and work.has_new_quantity():
        message = "Every line follows. Grading decides whether it shows enough work."
        return Marked(Verdict("passed", message, credit=1.0), assessment)
    if gap := next((note for note in assessment.notes if note.kind == "gap"), None):
        reason = f"may hold what is missing, but {gap.reason}. Rewrite it, or take it out"
        message = explained(assessment.path.checker, replace(gap, reason=reason, ruling=None))[0]
        return Marked(Verdict("review", message), assessment, gap)
    return Marked(_of_incomplete_work(assessment, work), assessment)


def _of_incomplete_work(assessment: Assessment, work: WorkAnalysis) -> Verdict:
    problem = assessment.path.checker.problem
    if assessment.is_reached and work.has_new_quantity():
        message = "The result is right, but no line is known to lead to it. Show a step on the way."
        return Verdict("review", message)
    if (
        assessment.is_reached and not problem.bound
    ):  # The question states a bound, so it earns nothing.
        message = "The result is right, but no step leads to it. Show one on the way."
        return Verdict("failed", message, "no_steps", 0.5)
    if not assessment.is_reached and (work.is_shown() or work.has_begun()):
        message = f"Every line follows, but it is not finished. End with {problem.goal}."
        return Verdict("failed", message, "unfinished", 0.25)
    message = f"No line takes the question further. Work towards {problem.goal}."
    return Verdict("failed", message, "no_progress")
