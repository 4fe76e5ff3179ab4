"""Reads whatever cells a notebook still has, and writes cells as a notebook that is valid."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from grader.results import Verdict
from grader.submissions.notebooks import MAX_CELLS, MAX_ITEMS
from grader.text import printable, shorten

MAX_OUTPUTS = 100
MAX_OUTPUT_TEXT = 20_000

_IMAGES = ("image/png", "image/jpeg")
_BASE64 = re.compile(r"[A-Za-z0-9+/=\n]+")
_HEADLINES = {
    "passed": "passed",
    "answered": "answered",
    "todo": "not answered",
    "review": "waits for the instructor",
}


@dataclass(frozen=True)
class Cell:
    kind: str
    source: str
    meta: Mapping[str, Any] = field(default_factory=dict)
    """What nbgrader keeps in `metadata.nbgrader`."""
    outputs: tuple[dict[str, Any], ...] = ()
    attachments: Mapping[str, Any] = field(default_factory=dict)
    is_filler: bool = False
    """Whether it stands in for an answer's cell that is missing."""

    @cached_property
    def name(self) -> str:
        return _text(self.meta.get("grade_id"))

    @property
    def points(self) -> float:
        return float(self.meta["points"])

    @property
    def is_answer(self) -> bool:
        return bool(self.meta.get("solution"))

    @property
    def is_test(self) -> bool:
        return bool(self.meta.get("grade")) and not self.is_answer and self.kind == "code"


def role(name: str, **marks: Any) -> dict[str, Any]:
    """The metadata of one of nbgrader's cells."""
    plain = dict.fromkeys(("grade", "solution", "locked", "task"), False)
    return {"schema_version": 3, "grade_id": name, **plain, **marks}


def read_cells(content: bytes) -> list[Cell] | None:
    """None if the file is no notebook. Of the outputs, only text and pictures are kept."""
    if content.count(b"{") + content.count(b'"') > MAX_ITEMS:
        return None
    try:
        cells = _table(json.loads(content, strict=False)).get("cells")
    except (ValueError, RecursionError):
        return None
    if not isinstance(cells, list) or len(cells) > MAX_CELLS:
        return None
    return [_cell(_table(cell)) for cell in cells]


def as_notebook(cells: Iterable[Cell], metadata: Mapping[str, Any]) -> bytes:
    written = [_written(cell, number) for number, cell in enumerate(cells, 1)]
    notebook = {"cells": written, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(notebook, ensure_ascii=False).encode(errors="replace") + b"\n"


def for_the_judge(cells: Iterable[Cell]) -> bytes:
    """The notebook in which each cell keeps its number, and tests and fillers are empty."""
    notebook = {
        "cells": [
            {
                "cell_type": cell.kind,
                "source": "" if cell.is_test or cell.is_filler else cell.source,
            }
            for cell in cells
        ]
    }
    return json.dumps(notebook, ensure_ascii=False).encode(errors="replace")


def verdict_text(name: str, verdict: Verdict) -> str:
    """What the student reads below a test cell."""
    headline = _HEADLINES.get(verdict.status, "not passed")
    share = f", {verdict.credit:.0%} of the points" if 0 < verdict.credit < 1 else ""
    return printable(f"{name}: {headline}{share}.\n{verdict.message}".rstrip())


def printed(text: str) -> dict[str, Any]:
    return {"output_type": "stream", "name": "stdout", "text": text}


def returned(value: float) -> dict[str, Any]:
    data = {"text/plain": repr(value)}
    return {"output_type": "execute_result", "data": data, "metadata": {}, "execution_count": None}


def _cell(cell: dict[str, Any]) -> Cell:
    kind, outputs = cell.get("cell_type"), cell.get("outputs")
    attachments = {name: _pictures(data) for name, data in _table(cell.get("attachments")).items()}
    return Cell(
        kind if kind in ("markdown", "raw") else "code",
        _text(cell.get("source")).replace("\r\n", "\n"),
        _table(_table(cell.get("metadata")).get("nbgrader")),
        tuple(filter(None, map(_output, outputs[:MAX_OUTPUTS] if type(outputs) is list else ()))),
        {name: data for name, data in attachments.items() if data},
    )


def _output(saved: Any) -> dict[str, Any] | None:
    output = _table(saved)
    if pictures := _pictures(output.get("data")):
        return {"output_type": "display_data", "data": pictures, "metadata": {}}
    error = f"{output['ename']}: {output.get('evalue')}" if "ename" in output else ""
    text = _text(output.get("text") or _table(output.get("data")).get("text/plain") or error)
    return printed(shorten(text.removesuffix("\n"), MAX_OUTPUT_TEXT) + "\n") if text else None


def _pictures(data: Any) -> dict[str, str]:
    texts = {kind: _text(_table(data).get(kind)) for kind in _IMAGES}
    return {kind: text for kind, text in texts.items() if _BASE64.fullmatch(text)}


def _written(cell: Cell, number: int) -> dict[str, Any]:
    written: dict[str, Any] = {
        "cell_type": cell.kind,
        "id": f"cell-{number}",
        "metadata": {"nbgrader": cell.meta} if cell.meta else {},
        "source": cell.source,
    }
    if cell.kind == "code":
        return written | {"execution_count": None, "outputs": cell.outputs}
    return written | ({"attachments": cell.attachments} if cell.attachments else {})


def _table(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def _text(value: Any) -> str:
    if isinstance(value, list):
        return "".join(line for line in value if isinstance(line, str))
    return value if isinstance(value, str) else ""
