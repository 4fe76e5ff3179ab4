"""A text that an editor can hold: a script, or one cell of a notebook."""

import importlib.util
import json
from dataclasses import dataclass
from functools import cached_property

from grader.learner.editing import replace_lines
from grader.learner.restating import notebook_bytes
from grader.submissions import Submission
from grader.submissions.notebooks import notebook_cells
from grader.submissions.sources import Source


@dataclass(frozen=True)
class Text:
    path: str
    content: bytes
    """The content of the whole file."""
    cell: int = 0
    """Its number in the notebook."""
    lines_above: int = 0
    """How many lines of code the cells before it have."""

    @property
    def name(self) -> str:
        return f"{self.path}, cell {self.cell}" if self.cell else self.path

    @cached_property
    def lines(self) -> list[str]:
        if self.cell:
            return notebook_cells(self.content)[self.cell - 1][1].split("\n")[:-1]
        return importlib.util.decode_source(self.content).split("\n")

    def replaced(self, span: slice, new: str) -> bytes:
        """The whole file, with these lines in place of the span."""
        if not self.cell:
            return replace_lines(self.content, span, f"{new}\n")
        notebook, lines = json.loads(self.content), list(self.lines)
        lines[span] = [new]
        notebook["cells"][self.cell - 1]["source"] = "\n".join(lines).splitlines(keepends=True)
        return notebook_bytes(notebook)


def text_at(submission: Submission, source: Source, line: int) -> Text:
    first, cell = source.code.cells[source.cell(line)] if source.code.cells else (1, 0)
    return Text(source.path, submission.upload.files[source.path], cell, first - 1)


def text_named(submission: Submission, name: str) -> Text | None:
    """The text of that name.

    Only files that the judge reads match, so none is outside the workspace.
    """
    for path in submission.codebase.texts.keys() & submission.upload.files.keys():
        if name.startswith(path):
            source = submission.codebase.source(path)
            lines = [line for line, _ in source.code.cells] if path.endswith(".ipynb") else [1]
            for text in (text_at(submission, source, line) for line in lines):
                if text.name == name:
                    return text
    return None
