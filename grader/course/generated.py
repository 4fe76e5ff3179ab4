"""Writes generated files, and never over one that somebody has edited.

A first line with a hash of the rest tells whether a file is still as it was generated.
"""

import hashlib
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from grader.files import write_atomically

State = Literal["missing", "current", "outdated", "edited"]

_STAMP = re.compile(r"\A(?:# |<!-- )mlkata:([0-9a-f]{12})(?: -->)?\n")


def state_of(path: Path, text: str) -> State:
    if not path.exists():
        return "edited" if path.is_symlink() else "missing"  # it may lead to an unmounted drive
    present = path.read_text(encoding="utf-8", errors="replace")
    if present == stamped(path.name, text):
        return "current"
    return "outdated" if is_unedited(present) and not path.is_symlink() else "edited"


def write_generated(root: Path, files: Mapping[str, str]) -> dict[Path, State]:
    """Write the missing and the outdated files, and return the state that each was in."""
    states = {root / name: state_of(root / name, text) for name, text in files.items()}
    for name, text in files.items():
        if states[root / name] in ("missing", "outdated"):
            write_atomically(root / name, stamped(name, text).encode())
    return states


def stamped(name: str, text: str) -> str:
    form = "<!-- mlkata:{} -->\n" if name.endswith(".md") else "# mlkata:{}\n"
    return form.format(_digest(text)) + text


def is_unedited(text: str) -> bool:
    stamp = _STAMP.match(text)
    return stamp is not None and stamp[1] == _digest(text[stamp.end() :])


def is_generated(text: str) -> bool:
    return _STAMP.match(text) is not None


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
