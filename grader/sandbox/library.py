"""Serves Python's and the allowed packages' modules to a sandbox that cannot find them itself."""

import functools
import marshal
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader

from grader.sandbox.packages import Packages
from grader.sandbox.protocol import ImportResult, LibraryModule

STANDARD_LIBRARY = os.path.dirname(os.__file__)


def find_library(name: str, packages: Packages) -> ImportResult:
    top, *rest = name.split(".")
    if not all(part.isidentifier() and len(part) < 100 for part in (top, *rest)):
        return ImportResult(None)
    if top in sys.stdlib_module_names:
        return _find(name, STANDARD_LIBRARY)
    if top in packages.modules:
        return _find(name, os.path.dirname(packages.modules[top]))
    return ImportResult(None)


@functools.lru_cache(maxsize=1024)
def _find(name: str, folder: str) -> ImportResult:
    base = os.path.join(folder, *name.split("."))
    if os.path.isfile(path := os.path.join(base, "__init__.py")):
        return ImportResult(_compiled(name, path), base)
    for suffix in EXTENSION_SUFFIXES:
        if os.path.isfile(base + suffix):
            return ImportResult(LibraryModule(base + suffix, b""))
    if os.path.isfile(f"{base}.py"):
        return ImportResult(_compiled(name, f"{base}.py"))
    return ImportResult(None, base if os.path.isdir(base) else None)


def _compiled(name: str, path: str) -> LibraryModule:
    return LibraryModule(path, marshal.dumps(SourceFileLoader(name, path).get_code(name)))
