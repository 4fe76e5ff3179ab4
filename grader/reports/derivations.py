"""Typesets a derivation as the judge read it, whichever notation the student wrote it in."""

import re
from collections.abc import Iterable

from grader.reports.mathematics import mathml
from grader.symbolic.limits import Unreadable
from grader.symbolic.lines import split_lines
from grader.symbolic.printing import show
from grader.symbolic.problem import load
from grader.symbolic.prose import clauses
from grader.symbolic.spec import Spec
from grader.symbolic.steps import Step, read_step
from grader.symbolic.tree import ABSENT, NAMES, Node
from grader.text import printable

_SUM, _PRODUCT, _FRACTION, _POWER, _ATOM = range(5)
_SIGNS = {
    "!=": r"\ne ",
    "<=": r"\le ",
    ">=": r"\ge ",
    "mul": r"\,",
    "dot": r"\cdot ",
    "hadamard": r"\odot ",
}
_GREEK = re.compile(
    "alpha|beta|gamma|delta|epsilon|zeta|eta|theta|kappa|lambda|mu|nu|xi|pi|rho|sigma|tau|phi|"
    "psi|omega|Gamma|Delta|Theta|Lambda|Sigma|Phi|Omega"
)
_SPELT = {"eps": r"\varepsilon ", "lam": r"\lambda ", "oo": r"\infty "}


def typeset_lines(spec: Spec, text: str) -> list[tuple[int, str]]:
    """Each line's number, with its MathML, or with its text if it is no mathematics."""
    try:
        lines = split_lines(text)
    except Unreadable:
        return []
    vocabulary, typeset = load(spec).vocabulary, []
    for line in lines:
        steps = []
        try:
            for clause in clauses(line.text, vocabulary):
                if clause.standing == "step":
                    steps.append(step := read_step(clause, vocabulary)[0])
                    vocabulary = (
                        vocabulary.adding(*step.definition) if step.definition else vocabulary
                    )
        except Unreadable:
            steps = []
        is_whole = steps and all(step.terms for step in steps)
        latex = r"\displaystyle " + r",\quad ".join(map(_step, steps)) if is_whole else ""
        typeset.append((line.number, (latex and mathml(latex)) or printable(line.text)))
    return typeset


def _step(step: Step) -> str:
    start = _name(step.definition[0]) + "=" if step.definition else ""
    links = zip((step.opening, *step.relations), step.terms, strict=True)
    return start + "".join(_SIGNS.get(sign, sign) + _latex(term) for sign, term in links)


def _latex(node: Node, at_least: int = _SUM) -> str:
    text, binding = _written(node)
    return text if binding >= at_least else rf"\left({text}\right)"


def _written(node: Node) -> tuple[str, int]:
    args, value = node.args, node.value
    match node.op:
        case op if op in NAMES or op == "constant":
            return _name(value), _ATOM
        case "number" | "identity":
            return show(node), _SUM if show(node).startswith("-") else _ATOM
        case "add":
            rest = [_latex(a) if a.op == "neg" else "+" + _latex(a, _PRODUCT) for a in args[1:]]
            return _latex(args[0]) + "".join(rest), _SUM
        case "neg":
            return "-" + _latex(args[0], _PRODUCT), _SUM
        case "mul" | "dot" | "hadamard":
            first, *rest = (_latex(arg, _FRACTION) for arg in args)
            # Side by side, 2 and 3 would read as 23, and 2 and 1/2 as two and a half.
            signs = (
                _SIGNS[
                    "dot" if node.op == "mul" and re.match(r"\{?\d|.frac\{\d", text) else node.op
                ]
                for text in rest
            )
            return first + "".join(map(str.__add__, signs, rest)), _PRODUCT
        case "div":
            return rf"\frac{{{_latex(args[0])}}}{{{_latex(args[1])}}}", _FRACTION
        case "pow":
            return f"{{{_latex(args[0], _ATOM)}}}^{{{_latex(args[1])}}}", _POWER
        case "transpose":
            return rf"{{{_latex(args[0], _ATOM)}}}^{{\top}}", _POWER
        case "call" if value == "sqrt":
            return rf"\sqrt{{{_latex(args[0])}}}", _POWER
        case "call":
            name = "ln" if value == "log" and len(args) == 1 else value
            return rf"\operatorname{{{name}}}\left({_listed(args)}\right)", _ATOM
        case "index":
            return f"{{{_latex(args[0], _ATOM)}}}_{{{_listed(args[1:])}}}", _ATOM
        case "matrix":
            rows = [_listed(args[at : at + value], "&") for at in range(0, len(args), value)]
            return r"\begin{bmatrix}" + r"\\".join(rows) + r"\end{bmatrix}", _ATOM
        case "sum" | "prod":
            low, high, skip = (
                "" if arg == ABSENT else sign + _latex(arg)
                for sign, arg in zip(("=", "", ","), args[1:], strict=True)
            )
            bounds = f"_{{{_name(value)}{low}{skip}}}" + (f"^{{{high}}}" if high else "")
            return rf"\{node.op}{bounds}{_latex(args[0], _PRODUCT)}", _PRODUCT
        case "test":
            return _SIGNS.get(value, value).join(map(_latex, args)), _SUM
        case "derivative":
            return rf"\frac{{d}}{{d{_latex(args[1])}}}{_latex(args[0], _FRACTION)}", _PRODUCT
    return rf"\text{{{re.sub('[{}]', '', show(node))}}}", _SUM


def _listed(nodes: Iterable[Node], between: str = ",") -> str:
    return between.join(map(_latex, nodes))


def _name(name: str) -> str:
    base, _, subscript = name.partition("_")
    if base and subscript:
        return f"{{{_name(base)}}}_{{{_name(subscript)}}}"
    if _GREEK.fullmatch(name):
        return rf"\{name} "
    return _SPELT.get(name) or (name if len(name) == 1 else rf"\mathrm{{{name}}}")
