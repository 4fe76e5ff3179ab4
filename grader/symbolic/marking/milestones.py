"""Milestones: the quantities of the author's solutions.

A student's line that has one shows work.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

from grader.symbolic.marking.assessment import assess
from grader.symbolic.marking.path import follow
from grader.symbolic.marking.problem import Problem
from grader.symbolic.marking.quantities import Keys
from grader.symbolic.marking.work import WorkAnalysis
from grader.symbolic.reading.rows import split_rows
from grader.symbolic.spec import Spec, listed


@dataclass(frozen=True)
class Routes:
    """Where an exercise's milestones come from. Most verdicts do not need them worked out."""

    solution: str | None
    others: tuple[str, ...]
    stored: str | None
    """The milestones themselves, as a release holds them."""

    @staticmethod
    def of(spec: Spec) -> "Routes":
        return Routes(spec.get("solution"), tuple(listed(spec, "routes")), spec.get("milestones"))


@lru_cache(maxsize=256)
def milestones(problem: Problem, routes: Routes) -> Keys | None:
    """None for a release of format 1, which has neither a worked solution nor its milestones."""
    if routes.solution is None:
        return None if routes.stored is None else frozenset(routes.stored.split())
    texts = (routes.solution, *routes.others)
    worked, *others = (assess(follow(problem, split_rows(text))) for text in texts)
    keys = WorkAnalysis(worked).as_milestones(all_are_steps=False)
    if not WorkAnalysis(
        worked, keys
    ).is_shown():  # The worked solution earns full marks, come what may.
        keys = WorkAnalysis(worked).as_milestones(all_are_steps=True)
    routes_work = (
        WorkAnalysis(replace(route, claimed_results=worked.claimed_results + route.claimed_results))
        for route in others
    )
    return keys.union(*(work.as_milestones(all_are_steps=True) for work in routes_work))
