"""Reads the TOML files that people write."""

import functools
import tomllib
from pathlib import Path
from typing import Any

import msgspec

from grader.errors import InputError

_parse = functools.lru_cache(maxsize=64)(tomllib.loads)


def read_toml(path: Path, shape: Any) -> Any:
    """The file as an instance of `shape`. One that does not exist counts as empty."""
    try:
        text = path.read_text(encoding="utf-8-sig") if path.exists() else ""
        return msgspec.convert(_parse(text), shape)
    except (ValueError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {error}") from None
