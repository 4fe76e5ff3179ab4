"""Finds which exercises have been attempted, without running anything."""

import multiprocessing
import string
import sys
from collections import deque
from collections.abc import Collection, Iterable
from concurrent.futures import Future, ProcessPoolExecutor

from grader.judge.pool import _start_worker as start_worker
from grader.submissions import Submission, Upload

_WORD = (string.ascii_letters + string.digits + "_").encode() + bytes(range(128, 256))
_SPACED = bytes(byte if byte in _WORD else 32 for byte in range(256))
_WORTH_A_POOL = 8


def attempted_in(upload: Upload, ids: Collection[str]) -> set[str]:
    submission = Submission(upload)
    return {name for name in ids if submission.has_attempted(name)}


def attempted_by_anyone(uploads: Iterable[Upload], ids: Iterable[str], workers: int) -> set[str]:
    """Parsing is slow, so it is left to workers, and to work that names an id not yet found."""
    unseen = set(ids)
    found: set[str] = set()
    running: deque[Future[set[str]]] = deque()
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    parsed = 0
    with ProcessPoolExecutor(workers, context, start_worker) as pool:
        for upload in uploads:
            if named := _named(upload, unseen):
                parsed += 1
                if parsed <= _WORTH_A_POOL:
                    found |= attempted_in(upload, named)
                else:
                    running.append(pool.submit(attempted_in, upload, named))
                if len(running) > 4 * workers:
                    found |= running.popleft().result()
                unseen -= found
        return found.union(*(future.result() for future in running))


def _named(upload: Upload, ids: set[str]) -> set[str]:
    # In a notebook, a line break is a backslash and an n, and a Greek letter may be an escape.
    text = b" ".join(upload.files.values()).replace(b"\\n", b" ")
    words = set(text.translate(_SPACED).split())
    return {name for name in ids if not name.isascii() or name.encode() in words}
