"""Keeps text from the page that could not be written to its file, so that it is not lost."""

import contextlib
import hashlib
import json
from pathlib import Path

from grader.files import write_atomically
from grader.learner.workspace import RECORDS
from grader.web.catalogue import Json


def read_draft(workspace: Path, name: str) -> Json | None:
    with contextlib.suppress(OSError, ValueError):
        match json.loads(_path(workspace, name).read_bytes()):
            case {"base": str(base), "text": str(text)}:
                return {"base": base, "text": text}
    return None


def keep_draft(workspace: Path, name: str, base: str, text: str) -> None:
    if read_draft(workspace, name) != (draft := {"base": base, "text": text}):
        write_atomically(_path(workspace, name), json.dumps({"of": name, **draft}).encode())


def drop_draft(workspace: Path, name: str) -> None:
    _path(workspace, name).unlink(missing_ok=True)


def _path(workspace: Path, name: str) -> Path:
    digest = hashlib.sha256(name.encode(errors="replace")).hexdigest()[:16]
    return workspace / RECORDS / "drafts" / f"{digest}.json"
