"""Plugins that keep nbgrader's own commands from counting work under review as 0.

Courses name these classes in their nbgrader_config.py, so every later release must keep them.
"""

from pathlib import Path
from typing import Any

from nbformat.v4 import new_raw_cell
from nbgrader import api
from nbgrader.plugins import CsvExportPlugin
from nbgrader.preprocessors import NbGraderPreprocessor

from grader.integrations.nbgrader.kernel import PENDING
from grader.text import one_line

_ASIDE = "mlkata's pending cells"


class SetAside(NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader scores every test cell that is code, and leaves any other for the instructor."""

    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        outputs = cell.get("outputs", [])
        rest = [item for item in outputs if item.get("data") != {"text/plain": repr(PENDING)}]
        if rest == outputs or not cell.metadata.get("nbgrader", {}).get("grade"):
            return cell, resources
        cell.outputs = rest
        resources.setdefault(_ASIDE, {})[index] = cell
        name, student = cell.metadata.nbgrader.grade_id, resources["nbgrader"]["student"]
        self.log.warning("%s of %s needs a manual grade.", name, one_line(student))
        return new_raw_cell(cell.source, metadata=cell.metadata), resources  # type: ignore[no-untyped-call]


class PutBack(NbGraderPreprocessor):  # type: ignore[misc]
    def preprocess_cell(self, cell: Any, resources: Any, index: int) -> tuple[Any, Any]:
        return resources.get(_ASIDE, {}).pop(index, cell), resources


class Export(CsvExportPlugin):  # type: ignore[misc]
    """nbgrader's table, with an empty score wherever a cell has yet to be settled."""

    def export(self, gradebook: Any) -> None:
        super().export(gradebook)
        table = Path(self.to or "grades.csv")
        starts = tuple(map(_start_of_row, _unsettled(gradebook)))
        lines = table.read_text().split("\n")
        for number, line in enumerate(lines):
            if line.startswith(starts):
                # Nothing in the table is quoted, so only its ends can be told apart.
                head, _, most = line.rsplit(",", 2)
                lines[number] = f"{head},,{most}"
                self.log.warning("No score until its cells are marked: %s", one_line(head))
        table.write_text("\n".join(lines))


def _unsettled(gradebook: Any) -> set[Any]:
    waiting = gradebook.db.query(api.Grade).filter_by(needs_manual_grade=True, manual_score=None)
    return {grade.assignment for grade in waiting}


def _start_of_row(work: Any) -> str:
    fields = (work.name, work.assignment.duedate, work.timestamp, work.student.id)
    names = (work.student.last_name, work.student.first_name)
    return "".join(f"{field or ''}," for field in (*fields, *names))
