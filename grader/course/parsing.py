"""Reads and writes the files that people edit, and finds the line that a message is about."""

import ast
import difflib
import functools
import re
import tomllib
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import msgspec

from grader.errors import InputError

_parse = functools.lru_cache(maxsize=64)(tomllib.loads)


def read_text(path: Path) -> str:
    """A file that does not exist counts as empty."""
    try:
        return path.read_text(encoding="utf-8-sig") if path.exists() else ""
    except UnicodeError:
        raise InputError(f"{path} is not UTF-8. Save it as UTF-8.") from None


def read_toml(path: Path, shape: Any) -> Any:
    """The file as an instance of `shape`."""
    text = read_text(path)
    try:
        return convert(_parse(text), shape, path)
    except RecursionError:
        raise InputError(f"{path}:1: its lists or tables are nested too deeply.") from None
    except ValueError as error:
        raise _not_toml(path, text.split("\n"), str(error)) from None


def _not_toml(path: Path, lines: list[str], cause: str) -> InputError:
    found = re.search(r"at line (\d+), column (\d+)", cause)
    line = int(found[1]) if found else len(lines) - (not lines[-1])
    character = lines[line - 1][int(found[2]) - 1 :][:1] if found else ""
    fix = "Put text with a backslash in 'single quotes'." if "\\" in cause else "Mend it."
    if not character.isascii():  # pasted from a page or a word processor, and hard to see
        fix = f"Replace the {unicodedata.name(character, 'character').lower()} there."
    return InputError(f"{path}:{line}: this is not valid TOML: {cause}. {fix}")


def parse_python(text: str, path: Path | None) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError as error:
        line, cause = error.lineno, error.msg
    except (ValueError, RecursionError, MemoryError):
        line, cause = 1, "it is binary, or nested too deeply for Python"
    raise InputError(f"{path}:{line or 1}: {cause}. Mend this syntax error.")


def as_toml(value: Any) -> bytes:
    """A dict or a struct, as the content of a file."""
    import tomlkit

    return tomlkit.dumps(msgspec.to_builtins(value)).encode()


def convert(table: Any, shape: Any, path: Path, *keys: str) -> Any:
    """The table that stands under `keys` in the file, as an instance of `shape`."""
    try:
        return msgspec.convert(table, shape)
    except msgspec.ValidationError as error:
        named = re.search(r"unknown field `(.*?)`|at `\$\.(\w+)", str(error))
        where = place(path, *keys, *filter(None, named.groups() if named else ()))
        fields = getattr(shape, "__struct_fields__", ())
        fix = "Give it that." if not (named and named[1]) else suggest(named[1], fields)
        table_name = f"[{'.'.join(keys)}]: " if keys else ""
        raise InputError(f"{where}: {table_name}{error}. {fix}") from None


def place(path: Path, *keys: str) -> str:
    """`file:line` of a TOML table or key, found by looking for each of `keys` after the last."""
    text, start = read_text(path), 0
    for key in keys:
        pattern = rf"""(?m)(?:^[ \t]*\[* *|(?<=\.))["']?{re.escape(key)}["']?(?=\s*[].=])"""
        if found := re.compile(pattern).search(text, start):
            start = found.end()
    line = text.count("\n", 0, start) + 1
    return f"{path}:{line}"


def suggest(name: str, known: Iterable[str], otherwise: str = "Rename or remove it.") -> str:
    nearest = difflib.get_close_matches(name.lower(), list(known), n=1)
    return f"Did you mean {nearest[0]}?" if nearest else otherwise
