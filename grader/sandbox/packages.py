"""Finds a course's packages and all that they require, by what is installed."""

import functools
import os
import re
from collections.abc import Iterator
from importlib.machinery import PathFinder, all_suffixes
from typing import TYPE_CHECKING, NamedTuple

from grader.errors import InputError

if TYPE_CHECKING:
    from importlib.metadata import Distribution


class Packages(NamedTuple):
    listed: list[str]
    modules: dict[str, str]
    """The folder or file of each top-level module that is listed or required."""
    resources: list[str]
    """What else they read: their shared libraries, and the system's time zones."""

    @property
    def paths(self) -> list[str]:
        return [*self.modules.values(), *self.resources]


@functools.cache
def find_packages(listed: tuple[str, ...], search_path: tuple[str, ...]) -> Packages:
    modules: dict[str, str] = {}
    resources: list[str] = []
    # numpy requires nothing, and reading metadata would slow every check down.
    if others := set(listed) - {"numpy"}:
        import zoneinfo

        resources += zoneinfo.TZPATH
        for entry, path in _required_entries(others, search_path):
            if entry.endswith((".libs", ".dylibs")):
                resources.append(path)
            elif "." not in entry or entry.endswith(tuple(all_suffixes())):
                modules[entry.partition(".")[0]] = path
    for name in listed:
        if (spec := PathFinder.find_spec(name, list(search_path))) is None:
            raise InputError(f"The course needs {name}. Run: pip install {name}")
        modules[name] = next(iter(spec.submodule_search_locations or [str(spec.origin)]))
        resources.append(f"{modules[name]}.libs")
    return Packages(list(listed), modules, list(filter(os.path.exists, resources)))


def _required_entries(names: set[str], search_path: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    """The top-level entries of the distributions that provide `names`, or that those require."""
    from importlib.metadata import distributions

    from packaging.requirements import Requirement

    pending = [
        (distribution, "")
        for distribution in distributions(path=list(search_path))
        if any(entry.partition(".")[0] in names for entry in _entries(distribution))
    ]
    seen = set()
    while pending:
        distribution, extra = pending.pop()
        # A package may require the grader, which holds the bundled solutions.
        if (key := (distribution.name, extra)) in seen or distribution.name == "mlkata":
            continue
        seen.add(key)
        for entry in _entries(distribution):
            if os.path.exists(path := str(distribution.locate_file(entry))):
                yield entry, path
        for needed in map(Requirement, distribution.requires or ()):
            if needed.marker is None or needed.marker.evaluate({"extra": extra}):
                installed = list(distributions(name=needed.name, path=list(search_path)))[:1]
                pending += [(item, part) for item in installed for part in ("", *needed.extras)]


def _entries(distribution: "Distribution") -> set[str]:
    """A distribution's top-level files and folders. `Distribution.files` would take seconds."""
    record = distribution.read_text("RECORD") or ""
    entries = set(re.findall(r"\n(\w[^/\\,\n]*)", f"\n{record}")) - {"__pycache__"}
    # Debian's packages and editable ones name their modules only here.
    names = (distribution.read_text("top_level.txt") or "").split()
    return entries | {name + suffix for name in names for suffix in ("", ".py")}
