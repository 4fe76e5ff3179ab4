"""Links about the point at which a start such as `min_x f` takes its value.

`2 a x + b = 0` is false of most `x`, and a right step towards the minimum of `a x^2 + b x`.
"""

from grader.symbolic.limits import Unreadable
from grader.symbolic.marking.point_sets import stationary_points
from grader.symbolic.marking.rulings import OUTCOMES, Checker, Ruling
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.tree import Node


def ruling_on(checker: Checker, link: Link) -> Ruling | None:
    """The ruling at that point, on an equation in its variables.

    None for a formula for a derivative, which has to hold everywhere.
    """
    problem, sides = checker.problem, (link.left, link.right)
    is_formula = any("derivative" in x.ops for x in sides) and all(x.free for x in sides)
    if link.relation != "=" or is_formula or not problem.gradients:
        return None
    parts = {part for side in sides for part in side.walk(closed=("extremum",))}
    gradients = (x for x in problem.gradients if any(slope.args[1] in parts for slope in x))
    try:
        rulings = [checker.at(link, stationary_points(problem, x)) for x in gradients]
    except Unreadable:
        return None
    return min(rulings, key=lambda x: OUTCOMES.index(x.outcome), default=None)


def holds(checker: Checker, link: Link) -> bool:
    ruling = ruling_on(checker, link)
    return ruling is not None and ruling.outcome == "holds"


def is_function(checker: Checker, term: Node) -> bool:
    """Whether it has the value of the minimised function at that point."""
    functions = (gradient[0].args[0] for gradient in checker.problem.gradients)
    return any(holds(checker, Link(function, "=", term)) for function in functions)
