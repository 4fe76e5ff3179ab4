"""Stands in for stdout and stderr: keeps the first of what a call prints, and drops the rest."""

import io
from collections.abc import Callable, Iterable
from typing import Any

from grader.sandbox.protocol import MAX_PRINTED


class Output:
    encoding = "utf-8"
    errors = "replace"
    closed = False

    def __init__(self) -> None:
        self._kept = io.StringIO()
        self.write: Callable[[Any], int] = self._keep
        self.buffer = self

    def take(self) -> str:
        if not self._kept.tell():
            return ""
        text = self._kept.getvalue()
        self._kept = io.StringIO()
        self.write = self._keep
        return sendable(text)

    def _keep(self, text: str | bytes) -> int:
        head = text[: max(MAX_PRINTED - self._kept.tell(), 0)]
        self._kept.write(head if isinstance(head, str) else bytes(head).decode(errors="replace"))
        if self._kept.tell() >= MAX_PRINTED:
            # A builtin, so that a flood of prints costs the student next to nothing.
            self.write = len
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.write(line)

    def fileno(self) -> int:
        return 1

    def isatty(self) -> bool:
        return False

    def flush(self, **_: Any) -> None:
        """There is nothing to flush, close or set up, and asking for it is no error."""

    close = reconfigure = flush


def sendable(text: str) -> str:
    return text[:MAX_PRINTED].encode(errors="replace").decode()
