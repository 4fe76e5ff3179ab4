"""Leaves out a notebook's outputs, which are most of its size and decide no grade.

A picture below a question stays, as it may be the answer.
"""

import dataclasses

import msgspec

from grader.submissions.headings import headings_in
from grader.submissions.uploads import Upload

_NONE = msgspec.Raw(b"[]")
_MOST_ITEMS = 200_000
"""Bounds the memory that decoding takes."""


class _Notebook(msgspec.Struct):
    cells: list[dict[str, msgspec.Raw]]
    metadata: msgspec.Raw = msgspec.Raw(b"{}")
    nbformat: int = 4
    nbformat_minor: int = 4


def without_outputs(upload: Upload) -> Upload:
    files = {
        name: _cleared(content) if name.endswith(".ipynb") else content
        for name, content in upload.files.items()
    }
    return dataclasses.replace(upload, files=files)


def _cleared(content: bytes) -> bytes:
    """The notebook without outputs. A damaged one is left as it is, for the judge to report."""
    if content.count(b",") > _MOST_ITEMS:
        return content
    try:
        notebook = msgspec.json.decode(content, type=_Notebook)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return content
    shown, is_below_question = [], False
    has_questions = b"Question " in content
    for cell in notebook.cells:
        is_below_question = is_below_question or (has_questions and _begins_question(cell))
        outputs = cell.get("outputs", _NONE)
        if outputs != _NONE and not (is_below_question and b'"image/' in bytes(outputs)):
            shown.append(cell)
    for cell in shown:
        cell["outputs"] = _NONE
    return msgspec.json.encode(notebook) if shown else content


def _begins_question(cell: dict[str, msgspec.Raw]) -> bool:
    try:
        source = msgspec.json.decode(cell.get("source", _NONE), type=str | list[str])
    except (msgspec.DecodeError, UnicodeError):
        return False
    return bool(headings_in("".join(source)))
