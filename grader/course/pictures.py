"""The pictures that a lesson or a statement shows. They lie in its chapter's folder."""

import base64
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote

from grader.course.model import HIDDEN

PICTURE_TYPES = {".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".gif": "gif", ".webp": "webp"}
PICTURE_TYPES |= {".svg": "svg+xml"}
MAX_PICTURE_BYTES = 5_000_000
_ADDRESS = re.compile(r"\](?:\(|:) *(?:<([^>\n]+)>|([^\s)]+))")


def picture_at(folder: Path, address: str) -> Path | None:
    """The picture's path, or None if it is outside the folder, hidden or too large."""
    path = _public_picture(folder, address)
    return path if path and path.stat().st_size <= MAX_PICTURE_BYTES else None


def oversized_pictures(markdown: str, folder: Path) -> list[Path]:
    """Those that the text would show but for their size."""
    paths = dict.fromkeys(_public_picture(folder, x or y) for x, y in _ADDRESS.findall(markdown))
    return [path for path in paths if path and path.stat().st_size > MAX_PICTURE_BYTES]


def _public_picture(folder: Path, address: str) -> Path | None:
    name, folder = unquote(address), folder.resolve()
    if "\0" in name or Path(name).suffix.lower() not in PICTURE_TYPES:
        return None
    path = (folder / name).resolve()
    is_public = path.is_relative_to(folder) and not path.is_relative_to(folder / HIDDEN)
    is_picture = is_public and path.suffix.lower() in PICTURE_TYPES and path.is_file()
    return path if is_picture else None


def with_pictures_inside(markdown: str, folder: Path) -> str:
    """Embed the pictures as data URLs, for a text that travels alone, such as a notebook."""
    return _readdressed(markdown, folder, lambda _, path: picture_url(path))


def with_pictures_from(markdown: str, folder: Path, prefix: str) -> str:
    """Put `prefix` before each picture's address, for a copy of the text in another folder."""
    return _readdressed(markdown, folder, lambda address, _: f"{quote(prefix)}/{address}")


def picture_url(path: Path) -> str:
    return data_url(f"image/{PICTURE_TYPES[path.suffix.lower()]}", path.read_bytes())


def data_url(media_type: str, content: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


def _readdressed(markdown: str, folder: Path, new: Callable[[str, Path], str]) -> str:
    def replaced(found: re.Match[str]) -> str:
        path = picture_at(folder, address := found[1] or found[2])
        return found[0].replace(address, new(address, path)) if path else found[0]

    return _ADDRESS.sub(replaced, markdown)


def pictures_in(markdown: str, folder: Path) -> dict[str, bytes]:
    """The content of each picture that the text shows, by its path from the folder."""
    paths = (picture_at(folder, x or y) for x, y in _ADDRESS.findall(markdown))
    return {x.relative_to(folder.resolve()).as_posix(): x.read_bytes() for x in paths if x}
