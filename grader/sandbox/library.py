"""Serves Python's and the allowed packages' modules to a sandbox that cannot find them itself."""

import functools
import marshal
import os
import sys
from importlib.machinery import EXTENSION_SUFFIXES, SourceFileLoader

from grader.sandbox.packages import Packages
from grader.sandbox.protocol import Found, Library

STANDARD_LIBRARY = os.path.dirname(os.__file__)


def find_library(name: str, packages: Packages) -> Found:
    top, *rest = name.split(".")
    if not all(part.isidentifier() and len(part) < 100 for part in (top, *rest)):
        return Found(None)
    if top in sys.stdlib_module_names:
        return _find(name, STANDARD_LIBRARY)
    if top in packages.modules:
        return _find(name, os.path.dirname(packages.modules[top]))
    return Found(None)


@functools.lru_cache(maxsize=1024)
def _find(name: str, folder: str) -> Found:
    base = os.path.join(folder, *name.split("."))
    if os.path.isfile(path := os.path.join(base, "__init__.py")):
        return Found(_compiled(name, path), base)
    for suffix in EXTENSION_SUFFIXES:
        if os.path.isfile(base + suffix):
            return Found(Library(base + suffix, b""))
    if os.path.isfile(f"{base}.py"):
        return Found(_compiled(name, f"{base}.py"))
    return Found(None, base if os.path.isdir(base) else None)


def _compiled(name: str, path: str) -> Library:
    return Library(path, marshal.dumps(SourceFileLoader(name, path).get_code(name)))
