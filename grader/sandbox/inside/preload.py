"""Loads the packages before confinement, once, so that no student pays for them."""

import contextlib
import ctypes
import importlib
import os
import pkgutil
import sys
from collections.abc import Iterable, Iterator
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder
from typing import Any

import numpy as np

from grader.sandbox.inside import package_settings
from grader.sandbox.packages import Packages

# The last ones link to system libraries, which a confined process cannot open.
_COMMON = """collections copy dataclasses fractions functools heapq itertools math operator random
    statistics typing numpy.linalg numpy.ma numpy.random bz2 ctypes hashlib lzma zlib""".split()  # noqa: SIM905
# What `np.load` and `np.loadtxt` import at their first call, and what else reads a data file.
_FOR_DATA = ("csv", "encodings.cp437", "gzip", "pathlib", "urllib.parse", "zipfile")
_NOT_FOR_EXERCISES = ("_test", "_tkinter", "_curses", "_ctypes_test", "_xx", "xx", "readline")
_NOT_LIBRARY = {"test", "tests", "testing", "conftest", "distutils", "f2py", "__pycache__"}


def load_packages(packages: Packages, library_paths: list[str]) -> None:
    package_settings.before_import()
    with _importing_only(packages, library_paths):
        _import_all([*packages.listed, *_COMMON, *_FOR_DATA])
        # numpy's own late imports are light, and work under confinement.
        for name in packages.listed:
            _import_all(_sub_packages(name) if name != "numpy" else ())
        package_settings.after_import(packages)
    _load_kernels()


def map_shared_libraries(packages: Packages) -> None:
    """Load the packages' shared libraries now, so that a later import need not open them."""
    for name, location in packages.modules.items():
        if name != "numpy":
            for path in _files(location):
                if path.endswith(tuple(EXTENSION_SUFFIXES)):
                    with contextlib.suppress(OSError):
                        ctypes.CDLL(path)


def load_compiled_modules(library_paths: list[str]) -> None:
    """Import Python's and numpy's compiled modules, for a process that can open no file."""
    compiled = [path for path in library_paths if path.endswith("lib-dynload")]
    names = [module.name for module in pkgutil.iter_modules(compiled)]
    _import_all(name for name in names if not name.startswith(_NOT_FOR_EXERCISES))
    _import_all(_sub_packages("numpy"))


@contextlib.contextmanager
def _importing_only(packages: Packages, library_paths: list[str]) -> Iterator[None]:
    """Hide all other packages, so that optional imports fail alike on every machine."""

    class Finder(PathFinder):
        @classmethod
        def find_spec(cls, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
            if path is None and name in packages.modules:
                path = [os.path.dirname(packages.modules[name])]
            return super().find_spec(name, library_paths if path is None else path, target)

    sys.meta_path[sys.meta_path.index(PathFinder)] = Finder
    try:
        yield
    finally:
        sys.meta_path[sys.meta_path.index(Finder)] = PathFinder


def _import_all(names: Iterable[str]) -> None:
    for name in names:
        # An optional part of a package may refuse in any way.
        with contextlib.suppress(Exception):
            importlib.import_module(name)


def _sub_packages(package: str) -> Iterator[str]:
    for part in pkgutil.iter_modules(getattr(sys.modules.get(package), "__path__", [])):
        if part.ispkg and not (part.name.startswith("_") or part.name in _NOT_LIBRARY):
            yield f"{package}.{part.name}"


def _files(location: str) -> Iterator[str]:
    yield location
    for folder, inner, files in os.walk(location):
        inner[:] = sorted(set(inner) - _NOT_LIBRARY)
        yield from (os.path.join(folder, file) for file in sorted(files))


def _load_kernels() -> None:
    """Call BLAS once. MKL opens its libraries, and OpenBLAS takes its memory, on first use."""
    square = np.eye(128) + 1
    np.linalg.eigh(square @ square)
    np.exp(square), np.log(square), np.fft.fft(square)
    if linalg := sys.modules.get("scipy.linalg"):  # it has a BLAS of its own
        linalg.eigh(linalg.blas.dgemm(1, square, square))
