"""Lists what a zip, tar, 7z or compressed file holds, in memory and within limits."""

import contextlib
import functools
import importlib
import io
import re
import stat
import zipfile
from collections.abc import Callable, Iterator
from typing import NamedTuple

MAX_ENTRIES = 200_000
"""The most entries in one archive, junk included."""

ARCHIVE = re.compile(r"\.(zip|7z|rar|tar|t?gz|t?bz2|t?xz|t?zst)( ?\(\d+\))?$", re.IGNORECASE)
"""Archives are recognised by name, since a .docx or an .npz is a zip too."""

_COMPRESSIONS = {b"\x1f\x8b": "gzip", b"BZh": "bz2", b"\xfd7zXZ": "lzma"}


class ArchiveMember(NamedTuple):
    path: str
    size: int
    read: Callable[[], bytes]
    is_link: bool = False


def members(name: str, content: bytes, room: int) -> tuple[list[ArchiveMember], int]:
    """The files in the archive, and how many bytes of `room` went into unpacking them.

    A damaged archive raises whatever its library raises.
    """
    if content.startswith(b"Rar!"):
        raise ValueError("mlkata opens zip, tar and 7z archives, but not RAR")
    if content.startswith(b"7z\xbc\xaf"):
        found = list(_in_7z(content, room))
        return found, sum(item.size for item in found)
    for magic, library in _COMPRESSIONS.items():
        if content.startswith(magic):
            with importlib.import_module(library).open(io.BytesIO(content)) as stream:
                _require_room(len(inner := stream.read(room + 1)), room)
            if _is_tar(inner):
                return list(_in_tar(inner)), len(inner)
            path = ARCHIVE.sub("", name).rpartition("/")[2]
            return [ArchiveMember(path, len(inner), io.BytesIO(inner).read)], len(inner)
    if _is_tar(content):
        return list(_in_tar(content)), 0
    # Counted first: once it is open, an entry takes far more memory than it does in the file.
    _require_few(content.count(b"PK\1\2"))
    archive = zipfile.ZipFile(io.BytesIO(content))
    return [zip_member(archive, item) for item in archive.infolist()], 0


def zip_member(archive: zipfile.ZipFile, item: zipfile.ZipInfo) -> ArchiveMember:
    read = functools.partial(read_zipped, archive, item, item.file_size + 1)
    return ArchiveMember(
        zipped_path(item), item.file_size, read, stat.S_ISLNK(item.external_attr >> 16)
    )


def read_zipped(archive: zipfile.ZipFile, item: zipfile.ZipInfo, limit: int) -> bytes:
    if item.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # Python unpacks the other methods with no bound on memory.
        raise ValueError("it is not compressed with the usual method, deflate")
    with archive.open(item) as file:
        return file.read(limit)


def zipped_path(item: zipfile.ZipInfo) -> str:
    """An entry's path. macOS and `zip` write UTF-8 without the flag, so decode it again."""
    name = item.filename
    with contextlib.suppress(UnicodeError):
        name = name if item.flag_bits & 0x800 else name.encode("cp437").decode()
    return name.replace("\\", "/").removeprefix("./")


def _is_tar(content: bytes) -> bool:
    return content[257:262] == b"ustar"


def _in_tar(content: bytes) -> Iterator[ArchiveMember]:
    import tarfile

    archive = tarfile.TarFile(fileobj=io.BytesIO(content))

    def read(item: tarfile.TarInfo) -> bytes:
        file = archive.extractfile(item)
        return file.read() if file else b""

    for count, item in enumerate(archive, 1):
        _require_few(count)
        if not item.isdir():
            path = item.name.removeprefix("./")
            yield ArchiveMember(path, item.size, functools.partial(read, item), not item.isfile())


def _in_7z(content: bytes, room: int) -> Iterator[ArchiveMember]:
    import py7zr.io

    unpacked = py7zr.io.BytesIOFactory(room)
    with py7zr.SevenZipFile(io.BytesIO(content), max_extract_size=room) as archive:
        items = [item for item in archive.list() if not item.is_directory]
        _require_few(len(items))
        _require_room(sum(item.uncompressed for item in items), room)
        archive.extract(targets=[item.filename for item in items if item.is_file], factory=unpacked)

    def read(path: str) -> bytes:
        (file := unpacked.products[path]).seek(0)
        return file.read()

    for item in items:
        path = item.filename
        yield ArchiveMember(
            path, item.uncompressed, functools.partial(read, path), not item.is_file
        )


def _require_few(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise ValueError(f"it has more than {MAX_ENTRIES:,} entries, the limit")


def _require_room(size: int, room: int) -> None:
    if size > room:
        raise ValueError("unpacked, it is past the limit on the size of archives")
