"""Takes LaTeX's layout apart: delimiters, environments, rows, text and braces under a term."""

import re
from functools import cache
from typing import Any

from grader.symbolic.reading.spelling.alphabet import BREAK

ROW = "\x02"
"""Ends a row of a display, or stands at a display's edge."""
WRAP = "\x03"
"""A line end within a display, where LaTeX would go on in the same row."""
JOIN = "\x04"
"""A line end within a group or a matrix, which ends nothing."""
COLUMN = "\x05"
NOTE = "\x06"
"""Stands before and after what a brace says of its term."""

_TEXT = re.compile(r"text(?:bf|it|rm|sf|tt|normal)?|mbox|emph|(?:short)?intertext")
_DROPPED = re.compile(r"tag|label|(?:eq)?ref|cite|[hv]space|(?:sub)*section|paragraph")
_MATRIX = re.compile(r"[pbBvV]?matrix|smallmatrix")
_BRACES = {"underbrace": "_", "overbrace": "^"}
_OPERATOR_ALONE = re.compile(f"{BREAK}( *[-+=<>≤≥] *){BREAK}")


def flattened(text: str) -> str:
    """The text with marks in place of its layout. Every line end leaves one character."""
    if not re.search(r"[\\$&]", text):
        return text
    from pylatexenc.latexwalker import LatexWalker

    text = re.sub(r"(?<=\\\\)\[-?[.\d]+ *[a-z]{2}\]|(?<=\\tag)\*|(?<=section)\*", "", text)
    text = re.sub(r"\\left\\\{(?=\s*\\begin)|\\right\.", "", text)
    text = re.sub(r"(?<!\\)%", r"\\%", text)
    nodes = LatexWalker(text, latex_context=_context(), tolerant_parsing=True).get_latex_nodes()[0]
    return _OPERATOR_ALONE.sub(r" \1 ", _flat(nodes, "\n"))


@cache
def _context() -> Any:
    """No command takes arguments, so that a missing one cannot swallow what follows."""
    from pylatexenc import macrospec

    context = macrospec.LatexContextDb()
    context.set_unknown_macro_spec(macrospec.MacroSpec(""))
    context.set_unknown_environment_spec(macrospec.EnvironmentSpec(""))
    return context


def _flat(nodes: list[Any], line_end: str) -> str:
    """`line_end` tells the place: a line end for text, `WRAP` for a display, `JOIN` for a group."""
    done = ""
    pending = list(reversed(nodes))
    while pending:
        node = pending.pop()
        match type(node).__name__:
            case "LatexCharsNode":
                chars = node.chars.replace("\n", line_end)
                done += chars if line_end == JOIN else chars.replace("&", COLUMN)
            case "LatexGroupNode":
                done += _group(node, line_end)
            case "LatexMathNode" if node.displaytype == "display":
                done += ROW + _flat(node.nodelist, WRAP) + ROW
            case "LatexMathNode":
                inside = _flat(node.nodelist, JOIN if line_end == JOIN else WRAP)
                done += f" {inside} " if line_end == JOIN else BREAK + inside + BREAK
            case "LatexEnvironmentNode":
                done += _environment(node, done, line_end)
            case "LatexMacroNode":
                done += _command(node, pending, line_end)
    return done


def _group(node: Any, line_end: str) -> str:
    is_closed = node.latex_verbatim().count("{") <= node.latex_verbatim().count("}")
    return "{" + (_flat(node.nodelist, JOIN) + "}" if is_closed else _flat(node.nodelist, line_end))


def _environment(node: Any, before: str, line_end: str) -> str:
    name, inside = node.environmentname.rstrip("*"), node.nodelist
    if name in ("array", "alignat", "alignedat") and inside and _is_group(inside[0]):
        inside = inside[1:]  # the columns
    last = before.rstrip(f" \n{WRAP}{JOIN}{COLUMN}")[-1:]
    if name == "array" and last in ("(", "[", "|"):
        name = "matrix"
    elif name == "array" and last == "=":
        name = "cases"
    # With no expression waiting for them, cases are a system of equations.
    is_choice = name.endswith("cases") and (last == "=" or line_end == JOIN)
    if is_choice or _MATRIX.fullmatch(name):
        return rf"\begin{{{name}}}{_flat(inside, JOIN)}\end{{{name}}}"
    is_list = name in ("itemize", "enumerate", "proof", "document")
    return ROW + _flat(inside, "\n" if is_list else WRAP) + ROW


def _command(node: Any, pending: list[Any], line_end: str) -> str:
    """Takes the command's arguments from `pending`, whose last node comes next."""
    name, space = node.macroname, node.macro_post_space.replace("\n", line_end)
    if name in ("\\", "item", "newline") and line_end != JOIN:
        return ROW + space
    if name in ("%", "\n"):
        return name.replace("\n", line_end)
    if not (pending and _is_group(pending[-1])):
        return f"\\{name}{space}"
    if _DROPPED.fullmatch(name):
        return "  " + JOIN * (space + pending.pop().latex_verbatim()).count("\n")
    if name == "boxed" and line_end != JOIN and re.search(r"[=<>]|\\[lg]e", _source(pending[-1])):
        return f"{space} {_flat(pending.pop().nodelist, line_end)} "
    # One word may be a name, as in `\text{Var}`, and is left for the sentence to decide.
    is_words = not re.fullmatch("[A-Za-z]+", _source(pending[-1]))
    if _TEXT.fullmatch(name) and is_words and line_end != JOIN:
        return f"{space}  {BREAK}{_flat(pending.pop().nodelist, WRAP)}{BREAK}  "
    if name == "cancelto" and pending[1:] and _is_group(pending[-2]):
        label, term = (_flat(pending.pop().nodelist, JOIN) for _ in range(2))
        return space + _labelled(term, label)
    if name in _BRACES:
        term = _flat(pending.pop().nodelist, JOIN)
        return space + _labelled(term, _script(pending, _BRACES[name]))
    return f"\\{name}{space}"


def _script(pending: list[Any], sign: str) -> str:
    """The text after `_` or `^`, if that comes next."""
    match = re.match(rf" *\{sign} *(\S?)", getattr(pending[-1], "chars", "")) if pending else None
    if match is None:
        return ""
    pending[-1].chars = pending[-1].chars[match.end() :]
    if match[1] or pending[-1].chars or not pending[1:]:
        return match[1]
    pending.pop()
    label = pending.pop()
    if _is_group(label):
        return _flat(label.nodelist, JOIN)
    return _flat([label, *([pending.pop()] if pending and _is_group(pending[-1]) else [])], JOIN)


def _labelled(term: str, label: str) -> str:
    plain, label = (re.sub(f"{NOTE}[^{NOTE}]*{NOTE}|{JOIN}", " ", x) for x in (term, label))
    is_relation = re.match(r"(?:\s|\\[,;! ])*(?:[=<>]|\\(?:[lg]eq?|to|in|approx|equiv)\b)", label)
    note = f"{NOTE}{plain} {'' if is_relation else '='} {label}{NOTE}" if label.strip() else ""
    return (term if term.lstrip()[:1] in ("+", "-") else f"{{{term}}}") + note


def _is_group(node: Any) -> bool:
    return type(node).__name__ == "LatexGroupNode"


def _source(group: Any) -> str:
    return group.latex_verbatim()[1:-1]
