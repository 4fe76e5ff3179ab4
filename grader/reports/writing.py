"""A written answer, for a page that stands alone: its pictures and files are part of it."""

import base64
import binascii
from typing import NamedTuple

from grader.kinds.kind import Writing
from grader.submissions import Upload
from grader.submissions.documents import readable_text
from grader.text import printable, shorten

_LONGEST_TEXT = 100_000
_ROOM = 16 * 2**20
"""Bytes of one answer's pictures and files."""
_MOST_FILES = 50
_PICTURE_TYPES = {b"\x89PNG": "png", b"\xff\xd8\xff": "jpeg", b"GIF8": "gif", b"RIFF": "webp"}
"""By their first bytes."""


class ShownFile(NamedTuple):
    path: str
    is_kept: bool
    address: str
    """A data: URL. Empty if there was no room."""


class ShownWriting(NamedTuple):
    texts: list[str]
    pictures: list[str]
    """data: URLs."""
    unshown: int
    """How many of a notebook's pictures are too large, or of another type."""
    files: list[ShownFile]
    is_certain: bool


def shown_writing(writing: Writing, upload: Upload) -> ShownWriting | None:
    if not (writing.texts or writing.pictures or writing.files):
        return None
    kept, room = upload.files | upload.attachments, _ROOM

    def address(content: bytes, kind: str | None) -> str:
        nonlocal room
        if kind is None or len(content) > room:
            return ""
        room -= len(content)
        return f"data:{kind};base64,{base64.b64encode(content).decode()}"

    pasted = [address(data, _picture_type(data)) for data in map(_decoded, writing.pictures)]
    pictures, files, texts = list(filter(None, pasted)), [], list(writing.texts)
    for path in writing.files[:_MOST_FILES]:
        content = kept.get(path, b"")
        # As the source of an image, an SVG can run no script and load nothing.
        is_svg = bool(content) and path.lower().endswith(".svg")
        if picture := address(content, "image/svg+xml" if is_svg else _picture_type(content)):
            pictures.append(picture)
        elif path in upload.attachments and (text := readable_text(path, content)):
            texts.append(text)
        link = address(content, "application/octet-stream" if path in kept else None)
        files.append(ShownFile(path, path in kept, link))
    texts = [printable(shorten(x.replace("\r\n", "\n").strip(), _LONGEST_TEXT)) for x in texts]
    return ShownWriting(texts, pictures, pasted.count(""), files, writing.is_certain)


def _decoded(text: str) -> bytes:
    try:
        return base64.b64decode(text)
    except (binascii.Error, ValueError):
        return b""


def _picture_type(content: bytes) -> str | None:
    kinds = (kind for start, kind in _PICTURE_TYPES.items() if content.startswith(start))
    return next((f"image/{kind}" for kind in kinds), None)
