"""Parses a notebook as a kernel does, a cell at a time, and a script that came from one."""

import ast
import bisect
import itertools
import re
import textwrap
from collections.abc import Iterator

from grader.sandbox.protocol import RUN
from grader.submissions.magics import cell_code, line_code
from grader.submissions.syntax import Broken, parse_whole, statements

Node = ast.stmt | Broken

_FIRST_CODE = re.compile(r"^([ \t]*)[^\s#]", re.MULTILINE)
_MAGIC_CALLS = {"run_cell_magic": "%%{} {}\n{}", "run_line_magic": "%{} {}", "magic": "%{}"}
_MAY_RUN_A_FILE = re.compile(
    rf"\bexec\b|get_ipython|{RUN}|%(?:run|load)\b|^[ \t]*(?:run|load) ", re.MULTILINE
)


def may_share_globals(text: str) -> bool:
    """Whether the text may run another file in its own globals. This needs no parsing."""
    has_word = any(word in text for word in ("exec", "run", "load"))  # quicker than the pattern
    return has_word and _MAY_RUN_A_FILE.search(text) is not None


def parse_script(text: str, lines_above: int = 0) -> tuple[str, list[Node]]:
    """The text as plain Python, line for line, and its top-level statements."""
    if isinstance(whole := parse_whole(text, lines_above), list):
        return text, list(_expanded(list(whole), text))
    text = line_code(text)
    return text, list(_expanded(list(statements(text, lines_above)), text))


def parse_notebook(text: str, starts: list[int]) -> tuple[str, list[Node]]:
    """Like `parse_script`, for the cells that begin on the lines `starts`."""
    whole = parse_whole(text)
    if isinstance(whole, list) and not any(_spans_cells(node, starts) for node in whole):
        return text, list(_expanded(list(whole), text))
    lines = [line + "\n" for line in text.split("\n")]
    bounds = itertools.pairwise([*starts, len(lines)])
    cells = _joined(["".join(lines[first - 1 : end - 1]) for first, end in bounds])
    nodes: list[Node] = []
    above = 0
    for cell in cells:
        nodes += statements(cell, above)
        above += cell.count("\n")
    return "".join(cells), list(_expanded(nodes, text))


def _spans_cells(node: ast.stmt, starts: list[int]) -> bool:
    return bisect.bisect(starts, node.lineno) != bisect.bisect(starts, node.end_lineno or 0)


def _joined(typed: list[str]) -> list[str]:
    """Join the cells of a function that was split over several, and dedent the others."""
    cells: list[str] = []
    pieces: list[str] = []
    is_continued = False
    for text in reversed(typed):
        text = text if _compiles(text) else cell_code(text)
        first = _FIRST_CODE.search(text)
        if first and not first[1]:
            if is_continued and (_compiles(whole := "".join([text, *pieces[::-1]]))):
                cells.append(whole)
            elif is_continued and not _compiles(text):
                cells.append(whole)  # for the error to be reported in the function
            else:
                cells += [*map(_dedented, pieces), text]
            pieces, is_continued = [], False
        elif is_continued or (first and _is_a_piece(text)):
            pieces.append(text)
            is_continued = True
        else:
            cells.append(_dedented(text))
    return [*cells, *map(_dedented, pieces)][::-1]


def _is_a_piece(text: str) -> bool:
    return not (_compiles(_dedented(text)) or re.match(r"\s*def ", text))


def _dedented(text: str) -> str:
    """Remove the common indentation, or if that is no Python, the first line's, as IPython did."""
    if (first := _FIRST_CODE.search(text)) is None or _compiles(flush := textwrap.dedent(text)):
        return text if first is None else flush
    return re.sub(f"(?m)^{first[1]}", "", text)


def _compiles(text: str) -> bool:
    try:
        compile(text, "cell", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True


def _expanded(nodes: list[Node], text: str) -> Iterator[Node]:
    """Replace each call that runs code, such as an exported magic or `exec` of a file, by that
    code.
    """
    if not any(word in text for word in ("get_ipython", "exec", "run_path")):
        yield from nodes
        return
    for node in nodes:
        if isinstance(node, Broken) or (code := _code_run_by(node)) is None:
            yield node
            continue
        for inner in statements(code):
            if isinstance(inner, Broken):
                yield Broken(node.lineno, inner.text, node.lineno, inner.error)
            else:
                for part in ast.walk(inner):
                    ast.copy_location(part, node)
                yield inner


def _code_run_by(node: ast.stmt) -> str | None:
    match node:
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("get_ipython")), method), args)):
            texts = [item.value for item in args if isinstance(item, ast.Constant)]
            form = _MAGIC_CALLS.get(method, "")
            return cell_code(form.format(*texts)) if form.count("{}") == len(texts) > 0 else None
        case ast.Assign([target], ast.Call(ast.Attribute(_, "run_line_magic"), [name, code])):
            is_timed = getattr(name, "value", "") == "time" and isinstance(code, ast.Constant)
            return f"{ast.unparse(target)} = {getattr(code, 'value', '')}" if is_timed else None
        case ast.Expr() | ast.With(body=[_]):
            parts = list(ast.walk(node))
            words = {getattr(item, "id", None) or getattr(item, "attr", None) for item in parts}
            texts = [item.value for item in parts if isinstance(item, ast.Constant)]
            files = [text for text in texts if isinstance(text, str) and text.endswith(".py")]
            if files and ("exec" in words or {"run_path", "globals"} <= words):
                return f"{RUN}({files[0]!r}, {'exec' in words})"
    return None
