"""File objects with no descriptor behind them: the judge's files, and files in memory."""

import errno
import io
import os
from collections.abc import Callable
from typing import Any

from grader.sandbox.inside.refusals import refusal
from grader.sandbox.protocol import BLOCK_BYTES, ReadResult


class _Stream(io.RawIOBase):
    name: str | bytes
    mode = "rb"
    _position = 0

    def _size(self) -> int:
        raise NotImplementedError

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = (0, self._position, self._size())[whence] + int(offset)
        if position < 0:
            raise OSError(errno.EINVAL, os.strerror(errno.EINVAL))
        self._position = position
        return position

    def fileno(self) -> int:
        cause = refusal(f"a file descriptor for {os.fsdecode(self.name)}")
        raise io.UnsupportedOperation(cause.strerror) from cause


class ServedFile(_Stream):
    """Holds one block at a time, so a large file costs no more memory than it would on disk."""

    def __init__(self, first: ReadResult, fetch: Callable[[int], ReadResult]) -> None:
        self._content, self._start, self._fetch = first, 0, fetch

    def _size(self) -> int:
        return self._content.size

    def readinto(self, buffer: Any) -> int:
        return _fill(buffer, self._take(memoryview(buffer).nbytes))

    def readall(self) -> bytes:
        whole = io.BytesIO()
        while whole.write(self._take(BLOCK_BYTES)):
            pass
        return whole.getvalue()

    def _take(self, count: int) -> memoryview:
        offset = self._position % BLOCK_BYTES
        if (start := self._position - offset) != self._start:
            self._content, self._start = self._fetch(start), start
        data = memoryview(self._content.block)[offset : offset + count]
        self._position += len(data)
        return data


class MemoryFile(_Stream):
    def __init__(self, content: bytearray, mode: str) -> None:
        self._content = content
        self.mode = mode.replace("t", "").replace("b", "") + "b"
        self._position = len(content) if "a" in mode else 0

    def _size(self) -> int:
        return len(self._content)

    def writable(self) -> bool:
        return self.mode != "rb"

    def readinto(self, buffer: Any) -> int:
        end = self._position + memoryview(buffer).nbytes
        count = _fill(buffer, self._content[self._position : end])
        self._position += count
        return count

    def write(self, data: Any) -> int:
        data = bytes(data)
        start = self._size() if "a" in self.mode else self._position
        self._content += bytes(max(start - self._size(), 0))
        self._position = start + len(data)
        self._content[start : self._position] = data
        return len(data)

    def truncate(self, size: int | None = None) -> int:
        del self._content[self._position if size is None else size :]
        return self._size()


def _fill(buffer: Any, data: memoryview | bytearray) -> int:
    memoryview(buffer).cast("B")[: len(data)] = data
    return len(data)
