"""Explains an exception in a learner's words, where its text and line leave no doubt.

This needs no repair, so it also works on an answer that has a second mistake.
"""

import ast
import re

from grader.execution.diagnosis.missing_names import missing_name
from grader.execution.diagnosis.pairing import Explanation
from grader.execution.repairs import arrays, language, shapes
from grader.execution.repairs.edits import called
from grader.sandbox.protocol import Raised
from grader.submissions.sources import Source

_BY_TEXT: dict[str, Explanation] = {
    r"ufunc 'bitwise_xor' not supported|unsupported operand type\(s\) for \^": language.CARET,
    r"Cannot cast ufunc '\w+' output from dtype\('float\d+'\) to dtype\('int": (
        "integer_array",
        "This line puts floats into an array of integers, in place. Make that an array of floats.",
    ),
    r"Integers to negative integer powers": (
        "integer_array",
        "numpy does not raise integers to a negative power. Make the base a float.",
    ),
    r"matmul: Input operand . has a mismatch|shapes .* not aligned": shapes.MISALIGNED,
    r"operands could not be broadcast|non-broadcastable output": (
        "shapes_do_not_broadcast",
        "Two arrays on this line have shapes that do not fit. Shapes are lined up from the right, "
        "and each pair of sizes must be equal, or hold a 1. Print their `.shape`.",
    ),
    r"all the input arrays must have same number of dimensions": (
        "vector_for_column",
        "This line joins arrays that differ in their number of axes, as (n,) and (n, 1) do.",
    ),
    r"axis -?\d+ is out of bounds for array": (
        "no_such_axis",
        "This line works along an axis that its array does not have. Axes count from 0.",
    ),
    r"too many indices for array": (
        "too_many_indices",
        "This line gives an array more indices than it has axes. A vector takes only one.",
    ),
    r"unsupported operand type\(s\) for (-|/|@|\*\* or pow\(\)): (?!.*'(set|str|None)).*'list'"
    r"|can't multiply sequence by non-int of type '(list|float)'"
    r"|bad operand type for .*'list'|list indices must be integers or slices, not tuple": (
        "list_for_array",
        "This line uses a list as if it were an array. Convert it with `np.array`.",
    ),
    r"'(numpy\.)?float\d*' object cannot be interpreted as an integer|slice indices must be int"
    r"|list indices must be integers or slices, not (numpy\.)?float"
    r"|arrays used as indices must be of integer|only integers, slices": (
        "index_not_an_integer",
        "An index or a size on this line is not an integer. Mind that `/` always gives a float, "
        "and that `np.zeros` holds floats.",
    ),
    r"cannot access local variable": (
        "unassigned_variable",
        "This line reads a variable of the function before anything has been assigned to it.",
    ),
    r"unsupported operand type\(s\) for [-/*].*'tuple'": (
        "tuple_for_array",
        "This line does arithmetic on a tuple, such as a shape or the several results of one "
        "call. Take out the part that you mean.",
    ),
    r"return arrays must be of ArrayType": (
        "argument_too_many",
        "A numpy function on this line has an argument too many. `np.log` takes no base, and "
        "`np.maximum` takes just two arrays.",
    ),
    r"unhashable type: '(numpy\.ndarray|list)'": (
        "unhashable",
        "An array or a list cannot be the key of a dict or the member of a set. A tuple can.",
    ),
    r"'(tuple|int|float|list|numpy\.\w+)' object is not callable": (
        "not_a_function",
        "This line calls something that is no function. An index takes square brackets, `.shape` "
        "and `.T` take none, a product needs its `*`, and a variable hides a function of its name.",
    ),
}
_ONE_NUMBER = re.compile(r"only (length-1|size-1|0-dimensional) arrays can be converted")
_NO_AXIS = re.compile(r"cannot be interpreted as an integer|is out of bounds for array")
_AS_CONDITION = "This line asks a whole array for one True or False."


def read_error(raised: Raised, source: Source) -> Explanation | None:
    """Explain the exception, if possible. `source` is the file of its innermost frame."""
    nodes = _nodes_on(source, raised.frames[-1][1])
    if raised.text.startswith("The truth value of an array with more than one"):
        return _as_condition(nodes)
    if re.match(r"ufunc 'bitwise_(and|or)'|unsupported operand type\(s\) for [&|]", raised.text):
        return language.PRECEDENCE if _lacks_brackets(nodes) else None
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    if _NO_AXIS.search(raised.text) and any(map(arrays.is_max_of_two, calls)):
        return None  # The second argument may have been meant as an axis, or as a number.
    if _ONE_NUMBER.match(raised.text):
        if any(called(call) in ("int", "float") for call in calls):
            return "array_for_number", "This line has a whole array where one number is needed."
        is_math = any(arrays.is_from_math(call, source.text) for call in calls)
        return arrays.MATH_FOR_NUMPY if is_math else None
    explanations = (item for pattern, item in _BY_TEXT.items() if re.match(pattern, raised.text))
    return missing_name(raised, nodes, source) or next(explanations, None)


def _nodes_on(source: Source, line: int) -> list[ast.AST]:
    around = (item for item in source.statements if item.lines.start < line <= item.lines.stop)
    return [node for item in around for node in item.parts if getattr(node, "lineno", 0) == line]


def _lacks_brackets(nodes: list[ast.AST]) -> bool:
    chains = (node for node in nodes if isinstance(node, ast.Compare) and node.ops[1:])
    return any(map(language.bitwise_operands, chains))


def _as_condition(nodes: list[ast.AST]) -> Explanation:
    if _lacks_brackets(nodes):
        return language.PRECEDENCE
    advice = filter(None, dict.fromkeys(map(_entry_by_entry, nodes)))
    return "array_as_condition", " ".join([_AS_CONDITION, *advice])


def _entry_by_entry(node: ast.AST) -> str:
    match node:
        case ast.BoolOp() | ast.UnaryOp(ast.Not()):
            return "For `and`, `or` and `not`, arrays have `&`, `|` and `~`."
        case ast.If() | ast.IfExp() | ast.While():
            return "`np.where` chooses entry by entry, and `.any()` or `.all()` gives one answer."
        case ast.Call(ast.Name("max" | "min" | "any" | "all" as name), [_]):
            return f"Python's `{name}` goes through whole rows, and `np.{name}` takes an `axis`."
        case ast.Call(ast.Name("max" | "min")):
            return "For Python's `max` and `min`, arrays have `np.maximum` and `np.minimum`."
        case ast.Compare(ops=[_, _, *_]):
            return "For `a < x < b`, arrays need `(a < x) & (x < b)`."
    return ""
