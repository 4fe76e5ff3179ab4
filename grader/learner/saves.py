"""Notices when the learner's code has changed on disk, however it was saved."""

import contextlib
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import watchfiles

from grader.course import Exercise
from grader.errors import InputError
from grader.learner.workspace import read_work
from grader.submissions import Upload

_TICK_MS = 40
_QUIET_MS = 5
_REREAD_SECONDS = 0.4
"""How often to read anyway. Network drives and some mounts give no events."""
_IDLE_SHARE = 0.05
"""The most of one core to spend on reading large notebooks again and again."""
_RENAME_SECONDS = 0.15


def saves(path: Path, last: Upload, exercises: Sequence[Exercise] = ()) -> Iterator[Upload | None]:
    """Yields the code each time that it differs, and None many times a second in between.

    An event only says when to look. What has changed is told from the content.
    """
    root = path if path.is_dir() else path.parent
    # Only the folders that hold code: a .venv beside them would use up the system's watches.
    folders = {root, *(folder for name in last.files if (folder := (root / name).parent).is_dir())}
    next_look = 0.0
    for has_events in _ticks(folders):
        saved = None
        if has_events or time.monotonic() > next_look:
            started = time.process_time()
            upload = _read(path, exercises)
            if any(content and not upload.files.get(name) for name, content in last.files.items()):
                time.sleep(_RENAME_SECONDS)  # the editor is between the old file and the new
                upload = _read(path, exercises)
            pause = max(_REREAD_SECONDS, (time.process_time() - started) / _IDLE_SHARE)
            next_look = time.monotonic() + pause
            if _watched(upload) != _watched(last):
                saved = last = upload
        yield saved


def _ticks(folders: set[Path]) -> Iterator[bool]:
    """Yield at each tick whether there was an event. If the system cannot watch, there never is."""
    with contextlib.suppress(OSError, RuntimeError):
        events = watchfiles.watch(
            *folders,
            recursive=False,
            debounce=100,
            step=_QUIET_MS,
            rust_timeout=_TICK_MS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        yield from map(bool, events)
    while True:
        time.sleep(_TICK_MS / 1000)
        yield False


def _watched(upload: Upload) -> object:
    """What counts as a change. A document is not judged, so only its presence matters."""
    return upload.files, upload.problems, upload.attachments.keys()


def _read(path: Path, exercises: Sequence[Exercise]) -> Upload:
    try:
        return read_work(path, exercises)
    except (InputError, OSError):
        return Upload({}, problems=(f"{path.name} is gone.",))
