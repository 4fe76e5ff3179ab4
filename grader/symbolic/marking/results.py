"""Whether a derivation reaches the result, in the form that was asked for."""

from dataclasses import dataclass

from grader.symbolic.marking.chains import Chain
from grader.symbolic.marking.rulings import Checker
from grader.symbolic.numbers.agreement import Link
from grader.symbolic.tree import ZERO, Node, minus

_FLIPPED = {"=": "=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


@dataclass(frozen=True)
class ResultClaim:
    """An expression in the final form, put forward as the result."""

    target: Node
    link: Link
    is_right: bool
    chain: Chain


def result_claims(checker: Checker, chains: list[Chain]) -> list[ResultClaim]:
    """Every claim of a result, in the order of the text."""
    problem = checker.problem
    if problem.bound:
        return [
            ResultClaim(problem.bound.left, problem.bound, True, x)
            for x in chains
            if _bounds(checker, x)
        ]
    if problem.premises:
        claims = (
            (w, x, chain)
            for chain in chains
            for w in problem.wanted
            for x in _claims(checker, chain, w)
        )
        return [
            ResultClaim(wanted, link, checker.holds(link) and not checker.is_identity(link), chain)
            for wanted, link, chain in claims
        ]
    found, start = [], problem.starts[0]
    for chain in chains:
        is_about_start = False
        for term, relation in zip(chain.terms, ("=", *chain.relations), strict=True):
            is_right = checker.is_on_path(term)
            is_about_start = is_right or (is_about_start and relation == "=")
            if is_about_start and relation == "=" and problem.form.fits(term):
                found.append(ResultClaim(start, Link(start, "=", term), is_right, chain))
    return found


def ends_right(checker: Checker, found: list[ResultClaim]) -> bool:
    """Whether the last claim for each thing that is asked for is right."""
    last = {claim.target: claim.is_right for claim in found}
    return len(last) == max(len(checker.problem.wanted), 1) and all(last.values())


def slack(link: Link) -> Node:
    """By how much an inequality holds."""
    low, high = (link.left, link.right) if "<" in link.relation else (link.right, link.left)
    return minus(high, low)


def _bounds(checker: Checker, chain: Chain) -> bool:
    """Whether two of its terms, the second in the form, are as far apart as the bound's sides."""
    bound = checker.problem.bound
    assert bound
    return any(
        checker.equal(slack(link), slack(bound))
        for last, end in enumerate(chain.terms)
        for first in range(len(chain.terms))
        if first != last and checker.problem.form.fits(end)
        for link in _between(chain, first, last)
        if link.relation != "="
    )


def _between(chain: Chain, first: int, last: int) -> list[Link]:
    """What the chain says of two of its terms, if its relations point one way."""
    signs = set(chain.relations[min(first, last) : max(first, last)]) - {"="} or {"="}
    if len(signs) > 1:
        return []
    sign = signs.pop()
    return [Link(chain.terms[first], sign if first < last else _FLIPPED[sign], chain.terms[last])]


def _claims(checker: Checker, chain: Chain, wanted: Node) -> list[Link]:
    """What the chain says that `wanted` is, or is bounded by."""
    problem = checker.problem
    barred = wanted.free - problem.form.indices
    places = [at for at, term in enumerate(chain.terms) if is_wanted(checker, term, wanted)]
    ends = [at for at, term in enumerate(chain.terms) if places and problem.form.fits(term, barred)]
    links = (link for end in ends for link in _between(chain, places[0], end))
    found = [link for link in links if (link.relation != "=") == problem.is_inequality]
    # A chain may call it by another name, which is seen only by its value.
    last = Link(wanted, "=", chain.terms[-1])
    may_be_it = not (places or problem.wanted[1:] or problem.is_inequality) and chain.relations[
        -1:
    ] == ("=",)
    return (
        [last]
        if may_be_it and problem.form.fits(last.right, barred) and checker.holds(last)
        else found
    )


def is_wanted(checker: Checker, term: Node, wanted: Node) -> bool:
    """An array may be given whole, or by its entry at a free index."""
    term, wanted = (
        x.args[0] if x.op == "index" and all(k.op == "symbol" for k in x.args) else x
        for x in (term, wanted)
    )
    return term == wanted or (
        term.free >= wanted.free
        and (term.op == "local" or term.free == wanted.free)
        and checker.is_identity(Link(minus(term, wanted), "=", ZERO))
    )
