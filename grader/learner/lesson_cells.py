"""Brings the lesson of a notebook up to date, though the learner has written in other cells."""

import hashlib
import json

from grader.course import Chapter
from grader.course.pictures import with_pictures_inside

_KEY = "mlkata_lesson"
_EARLIER = "earlier_lessons.txt"
"""A file beside course.toml, with the digests of lessons whose cells held no digest yet."""


def lesson_cell(chapter: Chapter) -> str:
    return with_pictures_inside(chapter.lesson, chapter.lesson_folder).strip("\n")


def lesson_metadata(text: str) -> dict[str, str]:
    return {_KEY: _digest(text)}


def with_newest_lesson(content: bytes, chapter: Chapter) -> dict | None:
    """The notebook with its lesson updated, or None if that is current or was edited."""
    listing = (chapter.origin or chapter).folder.parent / _EARLIER
    earlier = listing.read_text(encoding="utf-8").split() if listing.is_file() else []
    newest = lesson_cell(chapter)
    try:
        for cell in (notebook := json.loads(content))["cells"]:
            digest = _digest("".join(cell["source"]))
            is_lesson = digest == cell.get("metadata", {}).get(_KEY) or digest in earlier
            if is_lesson and digest != _digest(newest):
                cell["source"] = newest.splitlines(keepends=True)
                cell["metadata"] = cell.get("metadata", {}) | lesson_metadata(newest)
                return notebook
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None  # `check` tells of a damaged notebook
    return None


def _digest(text: str) -> str:
    return hashlib.sha256(text.strip().encode(errors="replace")).hexdigest()[:12]
