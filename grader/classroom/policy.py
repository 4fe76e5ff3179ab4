"""What holds for a whole class: `class.toml`, which the instructor may edit."""

import contextlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from grader.course.parsing import read_text, read_toml
from grader.errors import InputError

POLICY_FILE = "class.toml"
MOST_SLIP_DAYS = 365
_TEMPLATE = """\
# After an edit, run `mlkata grade` again.

# The days that each student may be late over the whole term, with no penalty.
slip_days = {}
"""


@dataclass(frozen=True)
class Policy:
    slip_days: int = 0


class _TypedPolicy(msgspec.Struct, forbid_unknown_fields=True):
    slip_days: Any = 0


def checked_slip_days(typed: object) -> int:
    with contextlib.suppress(ValueError):
        if 0 <= (days := float(str(typed))) <= MOST_SLIP_DAYS and days.is_integer():
            return int(days)
    raise InputError(f"slip_days needs a whole number from 0 to {MOST_SLIP_DAYS}, not {typed!r}.")


def read_policy(path: Path) -> Policy:
    """Read class.toml. Without the file, the defaults hold."""
    typed: _TypedPolicy = read_toml(path, _TypedPolicy)
    try:
        return Policy(checked_slip_days(typed.slip_days))
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def policy_text(path: Path, policy: Policy) -> bytes:
    """The file with this policy. In one that exists, all else stays as written."""
    if not path.exists():
        return _TEMPLATE.format(policy.slip_days).encode()
    if read_policy(path) == policy:
        return path.read_bytes()
    import tomlkit

    document = tomlkit.parse(read_text(path))
    document["slip_days"] = policy.slip_days
    return tomlkit.dumps(document).encode()
