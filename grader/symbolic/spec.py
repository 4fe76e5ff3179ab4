"""An author's declaration of a derivation: its keys, its domains, and how it is put to students."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from grader.errors import InputError
from grader.symbolic.greek import GREEK

Spec = Mapping[str, Any]

TABLES = ("symbols", "helpers", "given", "define", "spellings", "parents")
JUDGING_KEYS = (*TABLES, "start", "unknowns", "find", "bound", "form", "lemmas", "facts")
PUBLIC_KEYS = (*JUDGING_KEYS, "statement", "points", "hints")
PRIVATE_KEYS = ("solution", "routes", "broken", "broken_line", "reference")

_NUMBERS = {
    "real": "real",
    "positive": "positive",
    "unit": "between 0 and 1",
    "integer": "1, 2, ...",
    "binary": "0 or 1",
    "sign": "-1 or 1",
}
_OTHERS = {
    ("size", 0): "a count",
    ("outcome", 0): "a discrete variable",
    ("binary outcome", 0): "a discrete variable, 0 or 1",
    ("sign outcome", 0): "a discrete variable, -1 or 1",
    ("function", 0): "any smooth function",
    ("positive function", 0): "any smooth positive function",
    ("density", 0): "any smooth density",
    ("random", 0): "random",
    ("noise", 0): "random, with mean 0",
    ("index", 1): "an index from 1 to {0}",
    ("probability", 1): "{0} positive entries that sum to 1",
    ("probability", 2): "{0} by {1}, with positive rows that sum to 1",
    ("symmetric", 2): "symmetric, {0} by {1}",
    ("definite", 2): "symmetric and positive definite, {0} by {1}",
    ("diagonal", 2): "diagonal, {0} by {1}",
    ("identity", 2): "1 on the diagonal and 0 elsewhere",
    ("orthogonal", 2): "{0} by {1}, with orthonormal columns",
}
FEATURES = {
    "sum": "sum",
    "prod": "product sign",
    "log": "logarithm",
    "exp": "exponential",
    "trace": "trace",
    "det": "determinant",
    "norm": "norm",
    "transpose": "transpose",
    "matrix": "written-out matrix",
    "index": "subscript",
    "expectation": "expectation",
    "integral": "integral",
}
_SIGNS = {"∂": "∂", "∇": "∇_", "∑": "sum_", "xᵀ": "^T", "x²": "^2", "√": "sqrt()"}
_SIGNS |= {"exp": "exp()", "ln": "ln()", "≤": " <= ", "≥": " >= "}


@dataclass(frozen=True)
class Domain:
    kind: str
    sizes: tuple[str, ...] = ()
    meaning: str = ""

    @staticmethod
    def read(name: str, text: str) -> "Domain":
        """From text such as `real matrix m d: the samples`."""
        declared, _, meaning = text.partition(":")
        kind, *sizes = [w for w in declared.split() if w not in ("vector", "matrix")] or [""]
        if (" ".join([kind, *sizes]), 0) in _OTHERS:
            kind, sizes = " ".join([kind, *sizes]), []
        if not (kind in _NUMBERS and len(sizes) <= 2) and (kind, len(sizes)) not in _OTHERS:
            raise InputError(
                f"`{declared}` is not a domain for {name}: write one like `real`, `unit`, "
                "`positive vector m` or `real matrix m d`"
            )
        if any(size.isdigit() and not int(size) for size in sizes):
            raise InputError(f"`{declared}` gives {name} a size of 0: numbers there are sizes")
        return Domain(kind, tuple(sizes), meaning.strip())

    @property
    def role(self) -> str:
        last = self.kind.split()[-1].replace("density", "function")
        if last in ("index", "outcome", "function"):
            return last
        return "random" if self.kind in ("random", "noise") else "array" if self.sizes else "scalar"

    def __str__(self) -> str:
        if self.kind not in _NUMBERS:
            text = _OTHERS[self.kind, len(self.sizes)].format(*self.sizes)
        else:
            shape = ("", "a column of {0}, each ", "{0} by {1}, each entry ")[len(self.sizes)]
            text = shape.format(*self.sizes) + _NUMBERS[self.kind]
        return f"{self.meaning} ({text})" if self.meaning else text


def table(spec: Spec, key: str) -> dict[str, Any]:
    return dict(spec.get(key, ()))


def listed(spec: Spec, key: str) -> list[str]:
    value = spec.get(key, [])
    return [value] if isinstance(value, str) else list(value)


def ordered(spec: Spec, keys: tuple[str, ...]) -> dict[str, Any]:
    """Those keys, with tables as lists of pairs, so that no format can reorder them."""
    return {
        key: [list(pair) for pair in table(spec, key).items()] if key in TABLES else spec[key]
        for key in keys
        if key in spec
    }


def describe(spec: Spec) -> str:
    """The symbols, the facts, the start and the form to reach, as plain text."""
    symbols = table(spec, "symbols").items()
    sections = {
        "Symbols": [f"{name}: {Domain.read(name, text)}" for name, text in symbols],
        "Abbreviations": [f"{name} = {text}" for name, text in table(spec, "define").items()],
        "Facts": listed(spec, "facts"),
    }
    lines = []
    for title, items in sections.items():
        lines += [f"{title}:", *(f"  {item}" for item in items)] if items else []
    first, *others = listed(spec, "start")
    lines += [f"Start from: {first}", *(f"   or from: {other}" for other in others)]
    return "\n".join([*lines, f"End with: {goal(spec)}."])


def start(spec: Spec) -> str:
    return listed(spec, "start")[0]


def palette(spec: Spec) -> tuple[tuple[str, str], ...]:
    """Its names and the usual signs: for each a label, and the text that it stands for."""
    names = [name.partition("(")[0] for key in ("symbols", "define") for name in table(spec, key)]
    return (*((GREEK.get(name, name), name) for name in names), *_SIGNS.items())


def goal(spec: Spec) -> str:
    form = spec.get("form", {})
    text = f"an expression in {_and(form['uses'])} alone" if form.get("uses") else "an expression"
    if form.get("uses") == []:
        text = "an expression in numbers alone"
    limits = [f"no {FEATURES.get(name, name)}" for name in form.get("without", [])]
    for name, count in sorted(form.get("at_most", {}).items()):
        times = {1: "once", 2: "twice"}.get(count, f"{count} times")
        feature = FEATURES.get(name)
        plural = "s" if count > 1 else ""
        limits.append(
            f"at most {count} {feature}{plural}" if feature else f"{name} at most {times}"
        )
    symbols = table(spec, "symbols").items()
    has_function = any(Domain.read(name, text).role == "function" for name, text in symbols)
    if not has_function and any(mark in start(spec) for mark in ("∇", "∂", "d/d")):
        limits.append("no derivative left")
    text += f", with {_and(limits)}" if limits else ""
    if "bound" in spec:
        return f"the bound {spec['bound']}"
    if wanted := listed(spec, "find") or listed(spec, "unknowns"):
        each = " each" if len(wanted) > 1 else ""
        return f"{_and(wanted)}{each} alone on one side, and on the other {text}"
    return text


def _and(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
