"""The text of a test cell. Gradebooks keep it, so every later release must recognise it."""

import ast
import json
import re
from dataclasses import dataclass

_TEXT = """\
### {begin}
try:
    import grader.integrations.nbgrader as mlkata
    mlkata.use_hidden_cases({course})
except ImportError:  # A score out of range stops nbgrader. An error would count as zero.
    get_ipython().displayhook(float("inf"))
### {end}
import grader.integrations.nbgrader as mlkata
mlkata.test({exercise})"""
_STRING = r"""("(?:[^"\\\n]|\\.)*"|'[^'\\\n]*')"""
_ARGUMENTS = re.compile(rf"use_hidden_cases\({_STRING}?\).*mlkata\.test\({_STRING}\)", re.DOTALL)


@dataclass(frozen=True)
class TestCell:
    exercise: str
    course: str = ""
    """Absolute, or from the nbgrader course's folder. Empty for the bundled course."""

    def text(self, begin: str = "", end: str = "") -> str:
        """`begin` and `end` are the course's markers of hidden tests."""
        course = json.dumps(self.course, ensure_ascii=False) if self.course else ""
        return _TEXT.format(begin=begin, end=end, course=course, exercise=f'"{self.exercise}"')


def recognise(text: str) -> TestCell | None:
    """None for a cell with any other code in it: its score would be a guess."""
    if not (found := _ARGUMENTS.search(text)):
        return None
    try:
        cell = TestCell(ast.literal_eval(found[2]), ast.literal_eval(found[1] or "''"))
        return cell if ast.dump(ast.parse(text)) == ast.dump(ast.parse(cell.text())) else None
    except (SyntaxError, ValueError):
        return None
