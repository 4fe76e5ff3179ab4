"""Judges derivations line by line.

    text -> lines -> tokens, prose -> parser -> evaluate at points -> chain -> progress -> marks

Only proofs and `verify_derivation` import sympy, and `describe` imports not even numpy.
"""

from grader.results import Verdict
from grader.symbolic.spec import Spec, describe, public_part

__all__ = ["describe", "judge_derivation", "public_part", "verify_derivation"]


def judge_derivation(spec: Spec, text: str, *, prove: bool = False) -> Verdict:
    """The verdict on a student's text. `prove` adds sympy's word, and changes no score."""
    from grader.symbolic.marks import judge_safely

    return judge_safely(spec, text, prove=prove)


def verify_derivation(spec: Spec, reference: object) -> list[str]:
    """The author's faults, as sentences. `reference` is the chapter's module."""
    from grader.symbolic.verify import faults_of

    return faults_of(spec, reference)
