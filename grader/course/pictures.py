"""The pictures that a lesson or a statement shows. They lie in its chapter's folder."""

import re
from pathlib import Path
from urllib.parse import unquote

from grader.course.model import HIDDEN

PICTURE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
PICTURE_TYPES |= {".svg": "svg+xml"}
MAX_PICTURE_BYTES = 5_000_000
_ADDRESS = re.compile(r"\](?:\(|:) *(?:<([^>\n]+)>|([^\s)]+))")


def picture_at(folder: Path, address: str) -> Path | None:
    """None for one that is elsewhere, hidden or too large."""
    name, folder = unquote(address), folder.resolve()
    if "\0" in name or Path(name).suffix.lower() not in PICTURE_TYPES:
        return None
    path = (folder / name).resolve()
    is_public = path.is_relative_to(folder) and not path.is_relative_to(folder / HIDDEN)
    is_picture = is_public and path.suffix.lower() in PICTURE_TYPES and path.is_file()
    return path if is_picture and path.stat().st_size <= MAX_PICTURE_BYTES else None


def pictures_in(markdown: str, folder: Path) -> dict[str, bytes]:
    """By their paths from the folder."""
    paths = (picture_at(folder, x or y) for x, y in _ADDRESS.findall(markdown))
    return {x.relative_to(folder.resolve()).as_posix(): x.read_bytes() for x in paths if x}
