"""Edits for mistakes with arrays: their types, their copies, and functions that get mixed up."""

import ast
from collections.abc import Iterator

from grader.execution.repairs.edits import (
    NUMPY,
    CodeMistake,
    Edit,
    EditableCode,
    Symptoms,
    called,
    edit,
    is_method,
    owner,
    root_name,
)

INTEGER_ARRAY = CodeMistake(
    "integer_array",
    "The array that this line makes does not hold floats, so it cannot take a fraction that is "
    "put into it. Give it `dtype=float`, or use `.astype(float)`.",
)
MATH_FOR_NUMPY = CodeMistake(
    "math_for_numpy",
    "This line needs numpy's function in place of the one from `math`, which takes just one "
    "number, and raises an error where numpy's gives infinity.",
)
MAX_FOR_MAXIMUM = CodeMistake(
    "max_for_maximum",
    "This line needs `np.maximum` or `np.minimum`, which compare two arguments entry by entry. "
    "Python's `max` and `min` cannot, and numpy's take the second argument for an axis.",
)
BUILTIN_FOR_NUMPY = CodeMistake(
    "builtin_for_numpy",
    "Python's own `sum`, `max`, `min`, `any` and `all` go through an array's rows, not its "
    "entries. This line needs numpy's function of that name.",
)
VALUE_FOR_POSITION = CodeMistake(
    "value_for_position",
    "This line mixes up values and their positions. `max`, `min` and `sort` give values, and "
    "`argmax`, `argmin` and `argsort` give positions.",
)
LIST_FOR_ARRAY = CodeMistake(
    "list_for_array",
    "This line makes a list, which is then used as an array. On a list, operators such as `*`, "
    "`+` and `==` do not work entry by entry. Convert it with `np.array`.",
)
MISSING_COPY = CodeMistake(
    "missing_copy",
    "This line does not copy: it shares the array or list, so a later change in place shows in "
    "both. Use `.copy()`.",
)
TUPLE_OF_INDICES = CodeMistake(
    "tuple_of_indices",
    "This call gives a tuple, with an array of positions for each axis. Take the array out of it.",
)
LENGTH_OF_MASK = CodeMistake(
    "length_of_mask",
    "A comparison gives True or False for every entry, and `len` counts both. `np.sum` counts "
    "those that are True.",
)
LOOSE_ARGUMENTS = CodeMistake(
    "arguments_not_in_a_tuple",
    "This call takes its sizes or arrays as one tuple, so it needs a second pair of brackets, as "
    "in `np.zeros((2, 3))` and `np.hstack((a, b))`.",
)

_MATH = (
    *("exp", "expm1", "log", "log2", "log10", "log1p", "sqrt", "pow"),
    *("tanh", "sin", "cos", "tan", "fabs", "floor", "ceil", "isnan"),
)
_MAKERS = ("zeros_like", "empty_like", "ones_like", "full_like", "full", "array", "asarray", "copy")
_TAKE_TUPLES = ("zeros", "ones", "empty", "concatenate", "hstack", "vstack", "column_stack")


def types(code: EditableCode, _: Symptoms) -> Iterator[Edit]:
    for name, node in code.assignments():
        value = node.value
        if name in code.changed_in_place and _may_hold_integers(value):
            yield edit(INTEGER_ARRAY, node, code.wrap(value, "", ".astype(float, copy=False)"))
        if isinstance(value, ast.ListComp) or called(value) in ("list", "tolist", "sorted"):
            yield edit(LIST_FOR_ARRAY, node, code.wrap(value, f"{NUMPY}.array(", ")"))


def _may_hold_integers(node: ast.expr) -> bool:
    if called(node) in ("zeros", "empty", "ones"):
        return "int" in ast.unparse(node)
    is_copy = called(node) in _MAKERS or isinstance(node, ast.Subscript)
    return is_copy and "float" not in ast.unparse(node)


def functions(code: EditableCode, _: Symptoms) -> Iterator[Edit]:
    for call in code.nodes(ast.Call):
        name, count = called(call), len(call.args)
        if is_from_math(call, code.source.text):
            yield edit(MATH_FOR_NUMPY, call, code.replace(call.func, f"{NUMPY}.{name}"))
        if is_max_of_two(call):
            yield edit(MAX_FOR_MAXIMUM, call, code.replace(call.func, f"{NUMPY}.{name}imum"))
        is_builtin = isinstance(call.func, ast.Name) and name in ("sum", "max", "min", "any", "all")
        if is_builtin and count == 1 and not isinstance(call.args[0], ast.GeneratorExp):
            yield edit(BUILTIN_FOR_NUMPY, call, code.replace(call.func, f"{NUMPY}.{name}"))
        if name in ("where", "nonzero") and count <= 1:
            yield edit(TUPLE_OF_INDICES, call, code.wrap(call, "", "[0]"))
        if name == "len" and count == 1 and isinstance(call.args[0], ast.Compare):
            yield edit(LENGTH_OF_MASK, call, code.replace(call.func, f"{NUMPY}.sum"))
        if name in _TAKE_TUPLES and count > 1:
            brackets = code.wrap(call.args[0], "(", "") + code.wrap(call.args[-1], "", ")")
            yield edit(LOOSE_ARGUMENTS, call, brackets)


def is_max_of_two(call: ast.Call) -> bool:
    return called(call) in ("max", "min") and len(call.args) == 2 and not is_method(call)


def is_from_math(call: ast.Call, text: str) -> bool:
    """Whether the call is to a function of `math`. `text` is the call's whole file."""
    if isinstance(call.func, ast.Name):
        imports = (line for line in text.split("\n") if "from math import" in line)
        return called(call) in _MATH and any(called(call) in x or "*" in x for x in imports)
    return called(call) in _MATH and owner(call) == "math"


def positions(code: EditableCode, _: Symptoms) -> Iterator[Edit]:
    for call in code.calls("max", "min", "sort", "argmax", "argmin", "argsort"):
        if isinstance(call.func, ast.Attribute):
            name = called(call)
            other = name[3:] if name.startswith("arg") else f"arg{name}"
            text = f"({ast.unparse(call.func.value)}).{other}"
            yield edit(VALUE_FOR_POSITION, call, code.replace(call.func, text), name)


def copies(code: EditableCode, _: Symptoms) -> Iterator[Edit]:
    changed = code.changed_in_place
    shared = [x.args[0] for x in code.calls("append") if x.args and root_name(x.args[0]) in changed]
    for name, node in code.assignments():
        if root_name(node.value) and not changed.isdisjoint([name, root_name(node.value)]):
            shared.append(node.value)
    for value in shared:
        yield edit(MISSING_COPY, value, code.wrap(value, "(", ").copy()"))
