"""Splits each exercise of a reference into its statement and its body."""

import ast
import functools
from dataclasses import dataclass

from grader.course.model import Chapter
from grader.errors import InputError


@dataclass(frozen=True)
class FunctionText:
    line: int
    statement: str
    """The signature and the docstring."""
    body: str
    parameters: tuple[str, ...]

    @property
    def text(self) -> str:
        return self.statement + self.body


def functions_of(chapter: Chapter) -> dict[str, FunctionText]:
    try:
        return _split(chapter.source)
    except SyntaxError as error:
        raise InputError(f"{chapter.reference}:{error.lineno}: {error.msg}") from None


@functools.lru_cache(maxsize=64)
def _split(source: str) -> dict[str, FunctionText]:
    lines = [line + "\n" for line in source.split("\n")]
    functions = {}
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef) and not node.name.startswith("_"):
            if ast.get_docstring(node) is None:
                message = f"{node.name} has no docstring. Write the exercise's statement there."
                raise SyntaxError(message, ("", node.lineno, 0, ""))
            cut = node.body[0].end_lineno
            functions[node.name] = FunctionText(
                node.lineno,
                "".join(lines[node.lineno - 1 : cut]),
                "".join(lines[cut : node.end_lineno]),
                tuple(item.arg for item in node.args.posonlyargs + node.args.args),
            )
    return functions
