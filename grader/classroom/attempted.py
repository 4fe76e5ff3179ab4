"""Finds which exercises have been attempted, without running anything."""

import contextlib
import re
from collections import deque
from collections.abc import Collection, Iterable
from concurrent.futures import Future

from grader.judge.workers import worker_pool
from grader.submissions import Submission, Upload

_ESCAPE = re.compile(r"\\u([0-9a-f]{4})")
_FUNCTION = re.compile(r"def\s+(\w+)")
_VALUE = re.compile(r"""=[ (]*(?:lambda|[rR]?\\?["'])""")
_TARGET = re.compile(r"\b(\w+) *(?:: *\w+ *)?$")
_WORTH_A_POOL = 8


def attempted_in(upload: Upload, ids: Collection[str]) -> set[str]:
    submission = Submission(upload)
    return {name for name in _named(upload, ids) if submission.has_attempted(name)}


def attempted_by_anyone(uploads: Iterable[Upload], ids: Iterable[str], workers: int) -> set[str]:
    """Parsing is slow, so it is left to workers, and to work that names an id not yet found."""
    unseen = set(ids)
    found: set[str] = set()
    running: deque[Future[set[str]]] = deque()
    parsed = 0
    with worker_pool(workers) if workers > 1 else contextlib.nullcontext() as pool:
        for upload in uploads:
            if not unseen:
                break
            if named := _named(upload, unseen):
                parsed += 1
                if pool is None or parsed <= _WORTH_A_POOL:
                    found |= attempted_in(upload, named)
                else:
                    running.append(pool.submit(attempted_in, Upload(upload.files), named))
                if len(running) > 4 * workers:
                    found |= running.popleft().result()
                unseen -= found
        return found.union(*(future.result() for future in running))


def _named(upload: Upload, ids: Collection[str]) -> set[str]:
    """The ids that the text seems to define. `accuracy = hits / n` is no answer to `accuracy`."""
    found = set()
    for content in upload.files.values():
        # A notebook may write a Greek letter as an escape.
        text = _ESCAPE.sub(lambda match: chr(int(match[1], 16)), content.decode(errors="replace"))
        found.update(_FUNCTION.findall(text))
        for value in _VALUE.finditer(text):
            found.update(_TARGET.findall(text[max(value.start() - 100, 0) : value.start()]))
    # And its line breaks are a backslash and an n.
    return {name for word in found for name in (word, word.removeprefix("n")) if name in ids}
