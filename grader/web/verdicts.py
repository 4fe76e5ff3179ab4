"""A verdict for the page, with the call that it is about."""

import ast

from grader.results import Evidence, Mark
from grader.web.catalogue import Json
from grader.web.differences import side_by_side

_FROM_NUMPY = {"array", "inf", "nan"}


def shown_mark(mark: Mark) -> Json:
    if (evidence := mark.verdict.evidence) is None:
        return mark.to_json() | {"evidence": None}
    has_passed = mark.verdict.status == "passed"
    got, want = (None, None) if has_passed else side_by_side(evidence)
    return mark.to_json() | {
        "message": evidence.summary,
        "evidence": {
            "call": _with_arguments(evidence),
            "got": got,
            "want": want,
            "printed": evidence.printed,
            "replay": _replay(evidence),
        },
    }


def _with_arguments(evidence: Evidence) -> str:
    return "\n".join([*(f"{name} = {value}" for name, value in evidence.arguments), evidence.call])


def _replay(evidence: Evidence) -> str:
    """Python that makes the call again. Empty if an argument is not shown in full."""
    code = _with_arguments(evidence)
    try:
        nodes = list(ast.walk(ast.parse(code)))
        values = [node for _, text in evidence.arguments for node in ast.walk(ast.parse(text))]
    except SyntaxError:
        return ""
    names = {node.id for node in values if isinstance(node, ast.Name)}
    if names - _FROM_NUMPY or any(getattr(node, "value", None) is ... for node in nodes):
        return ""
    return f"from numpy import {', '.join(sorted(names))}\n{code}" if names else code
