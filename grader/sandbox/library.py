"""Serves Python's and the allowed packages' modules to a sandbox that can open no file."""

import functools
import importlib.util
import marshal
import os
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path

from grader.sandbox.protocol import Found, Library


@functools.lru_cache(maxsize=1024)
def find_library(name: str, packages: tuple[str, ...]) -> Found | None:
    top, *rest = name.split(".")
    if not all(part.isidentifier() and len(part) < 100 for part in (top, *rest)):
        return None
    if top in sys.stdlib_module_names:
        root = Path(os.__file__).parent / top
    elif top in packages and (spec := importlib.util.find_spec(top)) and spec.origin:
        origin = Path(spec.origin)
        root = origin.parent if spec.submodule_search_locations else origin.with_suffix("")
    else:
        return None
    base = root.joinpath(*rest)
    for path in (base / "__init__.py", base.with_suffix(".py")):
        if os.path.isfile(path) and (code := SourceFileLoader(name, str(path)).get_code(name)):
            return Found(Library(str(path), marshal.dumps(code)), path.stem == "__init__")
    return None
