"""The line with which a question begins in a student's file. It names the question and its draw.

It is a comment or a Markdown heading, so that it outlasts a notebook's export as a script.
"""

import re
from typing import NamedTuple

from grader.text import IN_NAME

_HEADING = re.compile(
    rf'^(?:""")?(?:#+ ){{1,2}}Question `?({IN_NAME}+)`?(?:, draw (\w+))?[ \t\r]*$', re.MULTILINE
)


class QuestionHeading(NamedTuple):
    question: str
    draw: str = ""

    @property
    def comment(self) -> str:
        return f"# Question {self.question}{self._ending}"

    @property
    def markdown(self) -> str:
        return f"### Question `{self.question}`{self._ending}"

    @property
    def _ending(self) -> str:
        return f", draw {self.draw}" if self.draw else ""


def headings_in(text: str) -> list[QuestionHeading]:
    return (
        [QuestionHeading(*found) for found in _HEADING.findall(text)] if "Question " in text else []
    )


def has_heading(text: str, question: str) -> bool:
    return any(item.question == question for item in headings_in(text))
