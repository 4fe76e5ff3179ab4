"""Edits for mistakes in Python itself: operators, loops, and what a call returns."""

import ast
from collections.abc import Iterator

from grader.execution.repairs.edits import (
    CodeMistake,
    Edit,
    EditableCode,
    Splice,
    Symptoms,
    called,
    edit,
    is_method,
    root_name,
)
from grader.execution.repairs.shapes import REDUCTIONS

CARET = CodeMistake(
    "caret_for_power", "In Python `^` is the exclusive or of bits. A power is `**`."
)
PRECEDENCE = CodeMistake(
    "comparison_needs_brackets",
    "`&` and `|` bind more tightly than a comparison, so `a == 1 & b == 1` begins with `1 & b`. "
    "Put each comparison in brackets.",
)
BRACKETS = CodeMistake(
    "missing_brackets",
    "This line needs brackets. Python takes `**` first, then `*`, `@` and `/` from left to right, "
    "then `+` and `-`, and comparisons last.",
)
KEYS_ONLY = CodeMistake(
    "loop_over_keys",
    "A loop over a dict or a Counter gives its keys. `.values()` gives the values, and `.items()` "
    "gives both.",
)
FLOOR_DIVISION = CodeMistake(
    "floor_division", "`//` rounds the quotient down. This line needs `/`."
)
IS_FOR_EQUALS = CodeMistake(
    "is_for_equals", "`is` asks whether two things are one object. To compare values, use `==`."
)
EARLY_RETURN = CodeMistake(
    "return_inside_loop",
    "This `return` stands inside the loop, so it ends the function before the loop is done.",
)
REPEATED_VALUES = CodeMistake(
    "loop_over_repeats",
    "This loop visits a value as often as it occurs, and should visit each distinct value once. "
    "`np.unique` and `set` give those.",
)
OVERWRITTEN = CodeMistake(
    "total_overwritten",
    "This line replaces the running total in each round of the loop, so only the last one counts.",
)
RESET = CodeMistake(
    "reset_inside_loop",
    "This line stands inside the loop, so each round starts again. It belongs before the loop.",
)
DISCARDED = CodeMistake(
    "result_discarded",
    "This line makes a new value and leaves the old one as it is. Assign the result.",
)
IN_PLACE = CodeMistake(
    "in_place_gives_none", "This call works in place and returns None, so do not assign its result."
)
NOT_CALLED = CodeMistake(
    "method_not_called", "This line names a method without calling it. Add `()`."
)

_PURE = (
    *("append", "delete", "insert", "sort", "sorted", "clip", "round", "reshape", "astype"),
    *("flatten", "ravel", "transpose", "strip", "lower", "replace"),
)


def operators(code: EditableCode, _: Symptoms) -> Iterator[Edit]:
    for node in code.nodes(ast.BinOp):
        if isinstance(node.op, ast.BitXor):
            yield edit(CARET, node, code.between(node.left, node.right, "^", "**"))
        if isinstance(node.op, ast.FloorDiv):
            yield edit(FLOOR_DIVISION, node, code.between(node.left, node.right, "//", "/"))
    for test in code.nodes(ast.Compare):
        if joints := bitwise_operands(test):
            splices = code.wrap(test, "((", "))")
            for joint in joints:
                sign = "&" if isinstance(joint.op, ast.BitAnd) else "|"
                splices += code.between(joint.left, joint.right, sign, f") {sign} (")
            yield edit(PRECEDENCE, test, splices)
        if isinstance(test.ops[0], ast.Is) and ast.unparse(test.comparators[0]) != "None":
            yield edit(
                IS_FOR_EQUALS, test, code.between(test.left, test.comparators[0], "is", "==")
            )


def brackets(code: EditableCode, _: Symptoms) -> Iterator[Edit]:
    """Add brackets where a line reads like a formula written by hand: `x ** 1/p`, `a / 2*b`."""
    for node in code.nodes(ast.expr):
        match node:
            case (
                ast.BinOp(ast.BinOp(_, ast.Pow(), ast.Constant(1) as first), ast.Div(), last)
                | ast.BinOp(ast.BinOp(_, ast.Div(), first), ast.Mult(), last)
                | ast.BinOp(ast.BinOp(_, ast.Div(), ast.Constant(1) as first), ast.Add(), last)
                | ast.Compare(ast.BinOp(_, ast.Mult() | ast.MatMult(), first), _, [last])
            ) if code.start(node) == code.start(node.left):
                yield edit(BRACKETS, node, code.wrap(first, "(", "") + code.wrap(last, "", ")"))


def bitwise_operands(test: ast.Compare) -> list[ast.BinOp]:
    """The `&` and `|` operations that Python has parsed as sides of a comparison."""
    joints, pending = [], [test.left, *test.comparators]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitAnd | ast.BitOr):
            joints.append(node)
            pending += [node.left, node.right]
    return joints


def loops(code: EditableCode, _: Symptoms) -> Iterator[Edit]:
    for loop in (x for x in code.nodes(ast.stmt) if isinstance(x, ast.For | ast.While)):
        if last := _final_return(loop.body):
            indent = code.source.lines[loop.lineno - 1][: loop.col_offset]
            yield edit(EARLY_RETURN, last, code.wrap(last, f"pass\n{indent}", ""), str(loop.lineno))
        yield from _totals(code, loop)


def iterables(code: EditableCode, _: Symptoms) -> Iterator[Edit]:
    dicts = {name for name, node in code.assignments() if _makes_dict(node.value)}
    for node in code.nodes(ast.AST):
        for head in [node] if isinstance(node, ast.For) else getattr(node, "generators", ()):
            if _picks_by_value(node, head.target) and called(head.iter) not in ("range", "unique"):
                distinct = code.wrap(head.iter, "dict.fromkeys(", ")")
                yield edit(REPEATED_VALUES, head.iter, distinct)
            if called(head.iter) == "Counter" or getattr(head.iter, "id", "") in dicts:
                view = ".items()" if isinstance(head.target, ast.Tuple) else ".values()"
                yield edit(KEYS_ONLY, head.iter, code.wrap(head.iter, "", view))


def _makes_dict(node: ast.expr) -> bool:
    is_written_out = isinstance(node, ast.Dict | ast.DictComp)
    return is_written_out or called(node) in ("dict", "Counter", "defaultdict")


def _final_return(body: list[ast.stmt]) -> ast.Return | None:
    match body[-1]:
        case ast.Return() as last:
            return last
        case ast.For(body=inner) | ast.While(body=inner) | ast.If(orelse=[_, *_] as inner):
            return _final_return(inner)
    return None


def _picks_by_value(loop: ast.AST, target: ast.expr) -> bool:
    """Whether its variable is compared, counted, looked up or handed to a helper."""
    used: list[ast.expr] = []
    for node in ast.walk(loop):
        match node:
            case ast.Compare(left, [ast.Eq()], [right]):
                used += [left, right]
            case ast.Call(ast.Attribute(attr="count"), [value]) | ast.Subscript(slice=value):
                used.append(value)
            case ast.Call(ast.Name(), [_, _, *_] as arguments):
                used += arguments
    names = {node.id for node in used if isinstance(node, ast.Name)}
    return isinstance(target, ast.Name) and target.id in names


def _totals(code: EditableCode, loop: ast.For | ast.While) -> Iterator[Edit]:
    inside = set(ast.walk(loop))
    started = {name for name, x in code.assignments() if x.lineno < loop.lineno and _is_start(x)}
    for name, node in code.assignments():
        if node in loop.body and _is_start(node):
            at, indent = code.start(loop), code.source.lines[loop.lineno - 1][: loop.col_offset]
            moved = Splice(at, at, f"{ast.unparse(node)}\n{indent}")
            yield edit(RESET, node, (moved, *code.replace(node, "pass")), str(loop.lineno))
        elif (
            node in inside and name in started and name not in map(root_name, ast.walk(node.value))
        ):
            yield edit(OVERWRITTEN, node, code.between(node.targets[0], node.value, "=", "+="))


def _is_start(node: ast.Assign) -> bool:
    return ast.unparse(node.value) in ("0", "0.0", "1", "1.0", "[]", "{}") or (
        called(node.value) in ("zeros", "zeros_like")
    )


def results(code: EditableCode, _: Symptoms) -> Iterator[Edit]:
    for statement in code.nodes(ast.Expr):
        if name := _subject(statement.value):
            yield edit(DISCARDED, statement, code.wrap(statement, f"{name} = ", ""))
    for name, node in code.assignments():
        match node.value:
            case ast.Call(ast.Attribute(_, "shuffle"), [changed]) | ast.Call(
                ast.Attribute(ast.Name() as changed, "sort" | "append" | "extend" | "reverse")
            ) if root_name(changed) not in ("np", "numpy"):
                text = f"{ast.unparse(node.value)}; {name} = {ast.unparse(changed)}"
                yield edit(IN_PLACE, node, code.replace(node, text))
    functions = {call.func for call in code.nodes(ast.Call)}
    for method in code.nodes(ast.Attribute):
        is_named = method.attr in (*REDUCTIONS, "copy", "flatten", "ravel", "values", "items")
        if is_named and method not in functions and root_name(method) not in ("np", "self"):
            yield edit(NOT_CALLED, method, code.wrap(method, "", "()"))


def _subject(value: ast.expr) -> str:
    """The variable that an expression on a line of its own was meant to change."""
    match value:
        case ast.BinOp(ast.Name(name)):
            return name
        case ast.Call(ast.Attribute(ast.Name(name), method)) if is_method(value):
            return name if method in _PURE and method not in ("append", "insert", "sort") else ""
        case ast.Call(args=[ast.Name(name), *_]) if called(value) in _PURE:
            return name
    return ""
