"""Tells learners how sure it is that their steps hold: tried at points, or proved by sympy."""

from dataclasses import replace

from grader.results import Verdict
from grader.symbolic.marking.marks import Marked
from grader.symbolic.marking.problem import Problem
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.proving import proofs

NUMERIC = frozenset({"integral", "extremum"})
"""sympy gives no second opinion on these: it may search for an integral without end."""


def with_certainty(marked: Marked) -> Verdict:
    return replace(marked.verdict, message=f"{_certainty(marked)} {marked.verdict.message}".strip())


def can_prove(problem: Problem) -> bool:
    """Whether sympy is worth trying: on equalities of scalars, with no integral or minimum."""
    ops = {op for side in problem.asked for op in side.ops}
    return problem.space.is_scalar and not problem.is_about_size and not ops & NUMERIC


def links_and_results(marked: Marked) -> tuple[list[Link], list[Link]]:
    assert marked.assessment
    links = [x for chain in marked.assessment.path.chains for x in chain.links if x.left != x.right]
    is_solved = bool(marked.assessment.path.checker.problem.premises)
    return links, [claim.link for claim in marked.assessment.claimed_results if is_solved]


def _certainty(marked: Marked) -> str:
    assert marked.assessment
    problem = marked.assessment.path.checker.problem
    if not problem.space.is_scalar:
        return "Every step holds on random examples of several sizes."
    # Each label doubles the work of a proof, which is too slow for a learner's every save.
    if not can_prove(problem) or problem.space.of_kind("sign", "binary"):
        return "Every step holds at every point tried."
    links, results = links_and_results(marked)
    count = len(proofs.proved(problem.space, links, results, proofs.QUICK_CALLS))
    if count == len(links):
        return "sympy proved every step."
    return f"Every step holds at every point tried, and sympy proved {count} of the {len(links)}."
