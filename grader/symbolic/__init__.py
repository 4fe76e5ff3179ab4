"""Judges derivations line by line. Other packages import this module alone.

    text -> reading -> tree -> numbers -> marking -> Verdict

Each function loads what it needs when first called: `describe` no numpy, and judging
sympy only for a step that the points cannot decide.
"""

import importlib
from typing import TYPE_CHECKING, Any

from grader.results import Verdict
from grader.symbolic.spec import PUBLIC_KEYS, Spec, describe, ordered, palette, start

if TYPE_CHECKING:
    from grader.symbolic.typesetting import TypesetRow

__all__ = [
    "Spec",
    "describe",
    "judge_derivation",
    "name_clashes",
    "palette",
    "preload",
    "public_part",
    "start",
    "typeset",
    "typeset_rows",
    "verify_derivation",
]


def judge_derivation(spec: Spec, text: str, *, own_work: bool = False) -> Verdict:
    """The verdict on a text. On one's `own_work` it says more, and the score is the same."""
    from grader.symbolic.marking.marks import mark

    marked = mark(spec, text, own_work)
    if own_work and marked.verdict.status == "passed":
        from grader.symbolic.marking.certainty import with_certainty

        return with_certainty(marked)
    return marked.verdict


def public_part(spec: Spec) -> dict[str, Any]:
    """What a release may hold: nothing of the worked solution but digests of its quantities."""
    from grader.symbolic.marking.milestones import Routes, milestones
    from grader.symbolic.marking.problem import load

    keys = milestones(load(spec), Routes.of(spec))
    stored = {} if keys is None else {"milestones": " ".join(sorted(keys))}
    return ordered(spec, PUBLIC_KEYS) | stored


def verify_derivation(spec: Spec, reference: object) -> list[str]:
    """The author's faults, as sentences. `reference` is the chapter's module."""
    from grader.symbolic.verification import faults_of

    return faults_of(spec, reference)


def name_clashes(spec: Spec) -> list[str]:
    """Advice on each name of a sound declaration that hides some notation from students."""
    from grader.symbolic.verification import clashes_of

    return clashes_of(spec)


def typeset(spec: Spec, text: str) -> str:
    """The formulas as one display in LaTeX. Empty if there are none."""
    from grader.symbolic import typesetting

    return typesetting.typeset(spec, text)


def typeset_rows(spec: Spec, text: str) -> list["TypesetRow"]:
    """Each row's words and formulas, with the place marked at which the derivation breaks."""
    from grader.symbolic import typesetting

    return typesetting.typeset_rows(spec, text)


def preload(*, proofs: bool = False) -> None:
    """Load the judge ahead of its first use, and with `proofs` sympy too."""
    for name in ("marking.marks", *(("marking.certainty", "proving.exact") if proofs else ())):
        importlib.import_module(f"{__name__}.{name}")
