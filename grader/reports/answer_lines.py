"""An answer with names, comments, layout and order set aside."""

import ast
import builtins
import hashlib
import re
from collections.abc import Collection, Iterator, Sequence

from grader.reports.answers import with_helpers
from grader.submissions.submission import Answer

_BUILTINS = frozenset(vars(builtins))
_MIRRORED = {"Gt": "Lt", "GtE": "LtE", "List": "Tuple", "ListComp": "GeneratorExp"}

Lines = dict[int, int]
"""By each line's fingerprint, its size: about how many names, numbers and operations it has."""


def lines_of(answer: Answer | str, given: Collection[str]) -> Lines:
    """`given` names what is not the student's own helper: given code and other exercises."""
    if isinstance(answer, str):  # prose counts a sentence at a time
        sentences = (re.findall(r"\w+", item) for item in re.split(r"[.!?]\s", answer.lower()))
        return {fingerprint(words): len(words) for words in sentences if words}
    if (text := answer.text) is not None:  # a derivation counts only as a whole
        tokens = re.findall(r"[^\W\d]+|\d+|[^\w\s*]", re.sub(r"#.*", "", text))
        return {fingerprint(tokens): len(tokens) // 5}  # there are few ways to derive one thing
    lines = {}
    for _, statement in with_helpers(answer, given):
        for parts in _lines(statement.node) if statement.node else ():
            # Sorted, so that `a * b` is `b * a`.
            tokens = sorted(token for part in parts for token in _tokens(part))
            if len(tokens) > 1:
                lines[fingerprint(tokens)] = len(tokens) + 2  # to end a line there is a choice too
    return lines


def fingerprint(value: object) -> int:
    return int.from_bytes(hashlib.sha256(ascii(value).encode()).digest()[:8], signed=True)


def _lines(root: ast.AST) -> Iterator[list[ast.AST]]:
    """What each statement works out, wherever it puts that, and what each loop or `if` tests."""
    pending = [root]
    while pending:
        match node := pending.pop():
            case ast.If(test=part) | ast.While(test=part) | ast.For(iter=part):
                yield [part]
            case ast.AugAssign(target=target, op=operator, value=value):
                yield [ast.BinOp(target, operator, value), *_places([target])]
            case ast.Assign(targets=targets, value=value):
                yield [value, *_places(targets)]
            case ast.Return(value=ast.expr() as part) | ast.AnnAssign(value=ast.expr() as part):
                yield [part]
            case ast.Expr(value=ast.Call(func=called) as part):
                yield [] if getattr(called, "id", "") == "print" else [part]
        for block in ("body", "orelse", "handlers", "finalbody", "cases"):
            pending += getattr(node, block, [])


def _places(targets: Sequence[ast.expr]) -> list[ast.expr]:
    return [target for target in targets if isinstance(target, ast.Subscript)]


def _tokens(root: ast.AST) -> Iterator[str]:
    """One for each name, number and operation. The names of variables are all alike."""
    pending = [root]
    while pending:
        match node := pending.pop():
            case ast.Name():
                yield "name"
                continue
            case ast.Constant(value=value):
                yield f"{value:x}" if isinstance(value, int) else repr(value).removesuffix(".0")
            case ast.Attribute(attr=attribute):
                yield f".{attribute}"
            case ast.Call(func=ast.Name(id=called)) if called in _BUILTINS:
                yield f"{called}()"
            case ast.BinOp(op=kind) | ast.UnaryOp(op=kind) | ast.Compare(ops=[kind, *_]):
                yield _MIRRORED.get(name := type(kind).__name__, name)
            case ast.expr():
                yield _MIRRORED.get(name := type(node).__name__, name)
        pending += ast.iter_child_nodes(node)
