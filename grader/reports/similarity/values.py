"""The values of a data flow, with one form for the several ways to write a computation.

A value stands for an array and for any element of it alike. So loops, shapes, axes and sums leave
no trace: they are a matter of style, and the first thing that a disguise changes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

COMMUTATIVE = frozenset(["Add", "Mult", "Eq", "BitOr", "max", "min", "logaddexp", "recursion"])
_SPELLINGS = {
    "same": "float int bool list tuple array asarray astype copy tolist item keys values sum T"
    " count_nonzero transpose reshape ravel flatten squeeze expand_dims stack vstack column_stack"
    " Starred",
    "0": "zeros zeros_like empty empty_like Dict dict defaultdict",
    "1": "ones ones_like",
    "Add": "add append",
    "Sub": "subtract",
    "USub": "negative",
    "Mult": "multiply MatMult dot matmul inner outer BitAnd And logical_and",
    "Div": "divide",
    "Mod": "mod",
    "Pow": "power pow",
    "BitOr": "Or logical_or",
    "Not": "Invert logical_not",
    "Eq": "equal Is",
    "NotEq": "not_equal IsNot",
    "Lt": "less",
    "LtE": "less_equal",
    "Gt": "greater",
    "GtE": "greater_equal",
    "List": "Tuple zip",
    "None": "newaxis",
    "abs": "absolute fabs",
    "at": "take get setdefault",
    "concatenate": "hstack",
    "eye": "identity",
    "flip": "reversed",
    "index": "range arange ndindex",
    "len": "size shape",
    "max": "amax maximum",
    "mean": "average",
    "min": "amin minimum",
    "sort": "sorted",
    "unique": "set",
    "where": "nonzero flatnonzero",
}
_SYNONYMS = {other: usual for usual, others in _SPELLINGS.items() for other in others.split()}
_TAKES_AXIS = frozenset(["mean", "argmax", "argmin", "argsort", "sort", "cumsum", "any", "all"])
_EVERY = frozenset(["index", "None", "slice :::"])
"""The keys that go through a whole axis, or add one."""
_MOST_TERMS = 8


@dataclass(eq=False, slots=True)
class Value:
    operation: str
    inputs: tuple["Value", ...]
    line: int


Inputs = tuple[Value, ...]


def normal(line: int, operation: str, *inputs: Value) -> Value:
    """The value of an operation, in its normal form."""
    operation = _SYNONYMS.get(operation, operation)
    for rewrite in (_containers, _ordering, _arithmetic, _logic):
        if value := rewrite(line, operation, inputs):
            return value
    return Value(operation, inputs, line)


def _containers(line: int, operation: str, inputs: Inputs) -> Value | None:
    """Rewrite what builds, reshapes or goes through an array."""
    new = partial(normal, line)
    match operation, inputs:
        case "same" | "List", ():
            return new("0")
        case "index", (whole, Value("max" | "min" as extreme, (only,))) if only is whole:
            return new(f"arg{extreme}", whole)
        case "0" | "1" | "len" | "index", _:
            return Value(operation, (), line)
        case ("same", (only, *_)) | ("List" | "where", (only,)) | ("full", (_, only)):
            return only
        case ("concatenate", (Value("List", parts),)):
            return new("Add", *parts)
        case "at", (Value("r_"), *_):
            return new("Add", *inputs[1:])
        case "at", (whole, *keys):
            return _element(line, whole, keys)
        case "store", (whole, only, *keys):
            return _stored(line, whole, only, keys)
        case "enumerate", (whole, *_):
            return new("List", new("index"), whole)
        case "items", (whole,):
            return new("List", whole, whole)
    return None


def _ordering(line: int, operation: str, inputs: Inputs) -> Value | None:
    """Rewrite sorting, and drop the axis of what runs along one."""
    new = partial(normal, line)
    match operation, inputs:
        case "sort", (Value("unique"),):
            return inputs[0]
        case "sort", (whole, Value("True")):
            return new("flip", new("sort", whole))
        case "flip", (Value("argsort", (whole,)),):
            return new("argsort", new("USub", whole))
        case _, (whole, _) if operation in _TAKES_AXIS:
            return new(operation, whole)
    return None


def _arithmetic(line: int, operation: str, inputs: Inputs) -> Value | None:
    """Rewrite arithmetic as sums of products."""
    new = partial(normal, line)
    match operation, inputs:
        case "Add" | "Mult", _:
            return _combined(line, operation, inputs)
        case "einsum", (_, *parts):
            return new("Mult", *parts)
        case "Sub", (one, other):
            return new("Add", one, new("USub", other))
        case "USub", (whole,):
            return new("Add", *(new("Mult", new("-1"), x) for x in _terms("Add", whole)))
        case "Div", (one, other):
            return new("Mult", one, *(new("reciprocal", x) for x in _terms("Mult", other)))
        case "reciprocal", (Value("2"),):
            return new("0.5")
        case "mean", (whole,):
            return new("Div", whole, new("len"))
        case ("Pow", (base, Value("2"))) | ("square", (base,)):
            return new("Mult", base, base)
        case "Pow", (base, Value("0.5")):
            return new("sqrt", base)
        case "norm", (whole,) | (whole, Value("2")):
            return new("sqrt", new("square", whole))
        case "log1p", (whole,):
            return new("log", new("Add", new("1"), whole))
        case "diff", (whole,):
            return new("Sub", new("neighbour", whole), whole)
    return None


def _logic(line: int, operation: str, inputs: Inputs) -> Value | None:
    """Rewrite conditions with `Eq`, `Lt`, `In` and `Not` alone, and masks as products."""
    new = partial(normal, line)
    match operation, inputs:
        case "Not", (Value("Not", (only,)),):
            return only
        case "isinf", (only,):
            return new("Eq", only, new("inf"))
        case "array_equal", (one, other):
            return new("all", new("Eq", one, other))
        case "any", (Value("Not", (only,)),):
            return new("Not", new("all", only))
        case "Eq", (only, Value("0")):
            return new("Not", only)
        case "Lt", (Value("0"), Value("len")):
            return inputs[1]
        case "BitOr", (Value("Eq", (Value("None"), Value("None"))), only):  # no best one yet
            return only
        case "Gt", (one, other):
            return new("Lt", other, one)
        case ("GtE", (one, other)) | ("LtE", (other, one)):
            return new("Not", new("Lt", one, other))
        case "NotEq" | "NotIn", _:
            return new("Not", new(operation.removeprefix("Not"), *inputs))
        case "where", (Value("Not", (test,)), one, other):
            return new("where", test, other, one)
        case "where", (Value("In", (_, Value("0"))), only, _):  # the first entry of a tally
            return only
        case "where", (test, only, Value("0")):
            return new("Mult", test, only)
        case "where", (test, Value("0"), only):
            return new("Mult", new("Not", test), only)
    return None


def _terms(operation: str, value: Value) -> Sequence[Value]:
    is_split = value.operation == operation and len(value.inputs) <= _MOST_TERMS
    return value.inputs if is_split else [value]


def _combined(line: int, operation: str, inputs: Sequence[Value]) -> Value:
    """A sum or a product, without brackets and without terms that change nothing."""
    neutral = "0" if operation == "Add" else "1"
    terms = [x for item in inputs for x in _terms(operation, item) if x.operation != neutral]
    if len(terms) > 1:
        return Value(operation, tuple(terms), line)
    return terms[0] if terms else Value(neutral, (), line)


def _is_shifted(key: Value) -> bool:
    """Whether it is like `i + 1` or `1:`."""
    inputs = [item.operation for item in key.inputs]
    return (key.operation, inputs) == ("slice x::", ["1"]) or (
        key.operation == "Add" and "index" in inputs
    )


def _element(line: int, whole: Value, keys: Sequence[Value]) -> Value:
    for key in keys:
        if key.operation not in _EVERY and key is not whole:
            whole = _selected(line, whole, key)
    return whole


def _selected(line: int, whole: Value, key: Value) -> Value:
    match whole, key:
        case Value("List", parts), Value(place) if place in map(str, range(len(parts))):
            return parts[int(place)]
        case Value("List", parts), _ if len(parts) <= _MOST_TERMS:
            chosen = (x if x.operation == "List" else _selected(line, x, key) for x in parts)
            return Value("List", tuple(chosen), line)
        case _, Value("Eq" | "Lt" | "In" | "Not"):
            return normal(line, "Mult", whole, key)
        case Value("index"), _ if key.inputs:
            return key
        case (Value("0" | "None" | "len" | "index"), _) | (_, Value("slice :x:", (Value("-1"),))):
            return whole
        case _, Value("slice ::x", (Value("-1"),)):
            return normal(line, "flip", whole)
        case _, Value("argmax" | "argmin" | "argsort" as order, (only,)) if only is whole:
            return normal(line, order.removeprefix("arg"), whole)
        case _ if _is_shifted(key):
            return normal(line, "neighbour", whole)
    return Value("at", (whole, key), line)


def _stored(line: int, whole: Value, new: Value, keys: Sequence[Value]) -> Value:
    match [key for key in keys if key.operation not in _EVERY and not _is_shifted(key)]:
        case []:
            return new
        case [Value("Eq" | "Lt" | "In" | "Not") as mask]:
            return normal(line, "where", mask, new, whole)
        case chosen:
            return whole if new.operation == "0" else Value("store", (whole, new, *chosen), line)


def spelled(constant: object) -> str:
    """A constant as text. 1 and 1.0 are spelt alike."""
    if isinstance(constant, int) and constant.bit_length() > 64:
        return f"{constant:x}"  # Python refuses to write a huge one in decimal
    return constant if isinstance(constant, str) else repr(constant).removesuffix(".0")
