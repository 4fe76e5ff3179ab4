"""Writes tokens in LaTeX, sign for sign, so that students see their own notation."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from grader.symbolic.greek import GREEK, SHORT_GREEK
from grader.symbolic.reading.tokens import OPENERS, Token, is_sign, scan
from grader.symbolic.reading.vocabulary import ACCENTS, Vocabulary

_SIGNS = {"<=": "le", ">=": "ge", "<": "lt", ">": "gt", "!=": "ne", "≈": "approx", "->": "to"}
_SIGNS |= {"*": "cdot", "·": "cdot", "⊙": "odot", "±": "pm", "∝": "propto", "∈": "in", "∩": "cap"}
_SIGNS |= {"∑": "sum", "∏": "prod", "∫": "int", "∂": "partial", "∇": "nabla", "∞": "infty"}
_SIGNS |= {"lim": "lim", "...": "dots", "⊥": "perp", "≻": "succeq", "←": "leftarrow", "%": "%"}
_SIGNS |= {"=>": "Rightarrow", "⟨": "langle", "⟩": "rangle", "{": "{", "}": "}"}
_PLAIN = "+-/=()[]|,;:.!'@"
_TWO_ARGUMENTS = {"⌹": "frac", "⍠": "binom"}
_LARGE = ("\\sum", "\\prod", "\\int", "\\lim", "\\operatorname")
_LETTERS = {letter: f"\\{name} " for name, letter in GREEK.items()}
_BUILT_IN = Vocabulary()


@dataclass(frozen=True)
class _Group:
    opener: str
    items: list["Token | _Group"]
    spaced: bool


@dataclass
class _Cell:
    """A finished piece of a row."""

    text: str
    role: str
    """One of operand, function and sign."""
    spaced: bool
    bare: str = ""
    """Without its brackets, for a place that needs none."""


Items = list[Token | _Group]


def latex(tokens: Sequence[Token]) -> str:
    """Only commands of this module come out, whatever went in."""
    return _row(_nested(tokens))


def _nested(tokens: Sequence[Token]) -> Items:
    """A bracket with no partner stays a token."""
    stack: list[Items] = [[]]
    for token in tokens:
        opener = stack[-1][0] if stack[1:] else None
        if isinstance(opener, Token) and is_sign(token, OPENERS[opener.text]):
            group = _Group(opener.text, stack.pop()[1:], opener.spaced)
            stack[-1].append(group)
        elif is_sign(token, *OPENERS):
            stack.append([token])
        else:
            stack[-1].append(token)
    return [item for items in stack for item in items]


def _row(items: Items) -> str:
    cells: list[_Cell] = []
    pending = items[::-1]
    while pending:
        item = pending.pop()
        if isinstance(item, _Group):
            text, bare = _bracketed(item)
            cells.append(_Cell(text, "operand", item.spaced, bare))
        elif item.kind == "subscript" and item.text in ACCENTS and cells:
            cells[-1].text = _accented(cells[-1].text, item.text)
        elif item.kind == "subscript":
            _attach(cells, "_", latex(scan(item.text, _BUILT_IN, in_subscript=len(item.text) < 3)))
        elif is_sign(item, "^", "**"):
            _attach(cells, "^", _operand(pending))
        elif is_sign(item, "'", "!") and cells:
            cells[-1].text, cells[-1].bare = f"{{{cells[-1].text}}}{item.text}", ""
        elif is_sign(item, "|") and cells and cells[-1].text == "|" and not item.spaced:
            cells[-1].text = r"\|"
        else:
            cells.append(_Cell(_applied(item, pending), _role(item), item.spaced))
    done = ""
    for before, cell in pairwise([_Cell("", "sign", False), *_stacked(cells)]):
        done += (
            "\\," if cell.spaced and "sign" not in (before.role, cell.role) else " "
        ) + cell.text
    return done.strip()


def _role(token: Token) -> str:
    if token.kind == "function" and token.text != "sqrt":
        return "function"
    return "sign" if token.kind == "sign" and token.text not in "∂⌹⍠√∛∞" else "operand"


def _stacked(cells: list[_Cell]) -> list[_Cell]:
    """With each slash made a fraction bar, where it is plain what stands above and below."""
    done: list[_Cell] = []
    rest = cells[::-1]
    while rest:
        cell = rest.pop()
        top = _touching(done, backwards=True) if cell.text == "/" else []
        bottom = _touching(rest, backwards=False) if top else []
        before, after = done[: -len(top)][-1:], rest[: -len(bottom)][-1:]
        if bottom and _is_one_factor(bottom) and not _is_ambiguous(before, cell, after):
            del done[-len(top) :], rest[-len(bottom) :]
            cell = _Cell(rf"\frac{{{_bare(top)}}}{{{_bare(bottom)}}}", "operand", top[0].spaced)
        done.append(cell)
    return done


def _touching(stack: list[_Cell], *, backwards: bool) -> list[_Cell]:
    """The cells at the top of the stack that have no space or sign between them, as they read."""
    run: list[_Cell] = []
    for cell in reversed(stack):
        if cell.role == "sign" or (run and (run[-1] if backwards else cell).spaced):
            break
        run.append(cell)
    return run[::-1] if backwards else run


def _is_one_factor(run: list[_Cell]) -> bool:
    takes_operand = run[0].role == "function" or run[0].text in ("d", r"\partial ")
    return len(run) == 1 + takes_operand


def _is_ambiguous(before: list[_Cell], slash: _Cell, after: list[_Cell]) -> bool:
    """`ln x/2` and `a / b c` keep their slash."""
    is_operand = any(cell.role == "function" or cell.text == "/" for cell in before)
    return is_operand or (slash.spaced and any(cell.role != "sign" for cell in after))


def _bare(run: list[_Cell]) -> str:
    return (len(run) == 1 and run[0].bare) or " ".join(cell.text for cell in run)


def _attach(cells: list[_Cell], sign: str, script: str) -> None:
    cell = cells.pop() if cells else _Cell("{}", "operand", False)
    is_plain = cell.text.startswith(_LARGE) or sign not in cell.text
    base = cell.text if is_plain else f"{{{cell.text}}}"
    cells.append(_Cell(f"{base}{sign}{{{script}}}", cell.role, cell.spaced))


def _operand(pending: Items) -> str:
    """What an exponent or a root covers, without its brackets."""
    taken: Items = []
    while pending and (not taken or _is(taken[-1], "+", "-") or _is_subscript(pending[-1], taken)):
        taken.append(pending.pop())
    return _row(taken[0].items if len(taken) == 1 and isinstance(taken[0], _Group) else taken)


def _is_subscript(item: Token | _Group, taken: Items) -> bool:
    is_name = isinstance(taken[-1], Token) and taken[-1].kind == "name" and taken[-1].text != "T"
    return is_name and isinstance(item, Token) and item.kind == "subscript"


def _is(item: Token | _Group, *signs: str) -> bool:
    return isinstance(item, Token) and is_sign(item, *signs)


def _applied(token: Token, pending: Items) -> str:
    following = pending[-1] if pending else None
    if is_sign(token, *_TWO_ARGUMENTS):
        if isinstance(following, Token) and following.text.isdigit() and following.text[1:]:
            pending[-1:] = [
                following._replace(text=x) for x in (following.text[1:], following.text[0])
            ]
        return f"\\{_TWO_ARGUMENTS[token.text]}{{{_operand(pending)}}}{{{_operand(pending)}}}"
    if token.text in ("√", "∛", "sqrt"):
        has_degree = isinstance(following, _Group) and following.opener == "[" and pending[1:]
        degree = "3" if token.text == "∛" else _operand(pending) if has_degree else ""
        return f"\\sqrt{f'[{degree}]' if degree else ''}{{{_operand(pending)}}}"
    if token.text in ("piecewise", "ifelse") and isinstance(following, _Group):
        pending.pop()
        return _cases(token.text, _split(following.items))
    return _token(token)


def _token(token: Token) -> str:
    if token.kind == "number":
        return token.text
    if token.kind == "sign":
        return (
            f"\\{_SIGNS[token.text]} "
            if token.text in _SIGNS
            else token.text
            if token.text in _PLAIN
            else "?"
        )
    if token.kind == "function":
        name, base = re.sub(r"[\W_]", "", token.written), re.fullmatch(r"log(\d+)", token.written)
        return rf"\operatorname{{log}}_{{{base[1]}}}" if base else rf"\operatorname{{{name}}}"
    parts = re.fullmatch(r"([^\W\d_]+)(?:_?[{(]?(\w+)[})]?)?('?)", token.written)
    if parts is None:  # Another spelling of a name, such as `H(Y | X)`.
        return (
            latex(scan(token.written, _BUILT_IN))
            if token.written != token.text or token.kind == "name" and token.text[1:]
            else "?"
        )
    stem, suffix = _name(parts[1]), parts[2]
    if suffix in ACCENTS:
        return _accented(stem, suffix)
    return (f"{stem}_{{{_name(suffix)}}}" if suffix else stem) + parts[3]


def _name(text: str) -> str:
    letter = SHORT_GREEK.get(text) or GREEK.get(text, text)
    if letter in _LETTERS:
        return _LETTERS[letter]
    return text if len(text) == 1 or text.isdigit() else rf"\mathrm{{{text.replace('_', '')}}}"


def _accented(base: str, accent: str) -> str:
    return f"{{{base}}}^{{*}}" if accent == "star" else f"\\{accent}{{{base}}}"


def _bracketed(group: _Group) -> tuple[str, str]:
    """With its brackets, and without them if they only group."""
    rows = [row[0] for row in _split(group.items) if len(row) == 1]
    if (
        group.opener == "["
        and rows
        and all(isinstance(x, _Group) and x.opener == "[" for x in rows)
    ):
        cells = (_split(row.items) for row in rows if isinstance(row, _Group))
        body = r" \\ ".join(" & ".join(map(_row, row)) for row in cells)
        return rf"\begin{{bmatrix}}{body}\end{{bmatrix}}", ""
    inside = _row(group.items)
    if group.opener == "{" and not any(_is(item, "+", "-", ",") for item in group.items):
        return f"{{{inside}}}", inside
    left, right = (
        f"\\{_SIGNS[x]} " if x in _SIGNS else x for x in (group.opener, OPENERS[group.opener])
    )
    if re.search(r"\\(?:frac|binom|sum|prod|int|begin)", inside):
        left, right = rf"\left{left}", rf"\right{right}"
    return f"{{{left}{inside}{right}}}", "" if group.opener == "⟨" else inside


def _cases(function: str, arguments: list[Items]) -> str:
    if function == "ifelse" and len(arguments) == 3:
        test, value, other = map(_row, arguments)
        if (value, other) == ("1", "0"):
            return rf"\mathbb{{1}}\left[{test}\right]"
        rows = [f"{value} & {test}", other]
    else:
        pairs = (_split(x.items) for own in arguments for x in own if isinstance(x, _Group))
        rows = [" & ".join(map(_row, pair)) for pair in pairs]
    return r"\begin{cases}" + r" \\ ".join(rows) + r"\end{cases}"


def _split(items: Items) -> list[Items]:
    parts: list[Items] = [[]]
    for item in items:
        if _is(item, ","):
            parts.append([])
        else:
            parts[-1].append(item)
    return parts
