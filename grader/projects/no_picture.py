"""Lets a project give its findings where there is no matplotlib, as in a browser."""

import contextlib
import functools
import sys
from collections.abc import Iterator
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

import numpy as np

from grader.sandbox.display import PLOTS
from grader.sandbox.inside.fake_packages import FakePlot


class _Blank(FakePlot):
    """A fake figure whose panels have the true shape, since a loop over them may give findings."""

    def _same(self, *_: Any) -> "_Blank":
        return _Blank(self._package)

    def subplots(self, nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **_: Any) -> Any:
        blanks = map(self._same, range(nrows * ncols))
        panels = np.fromiter(blanks, object).reshape(nrows, ncols)
        return panels.squeeze()[()] if squeeze else panels

    subfigures = subplots


class _BlankModules(Loader):
    def __init__(self) -> None:
        self.names: list[str] = []

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self, is_package=True) if name.partition(".")[0] in PLOTS else None

    def exec_module(self, module: ModuleType) -> None:
        self.names.append(module.__name__)
        vars(module)["__getattr__"] = functools.partial(getattr, _Blank(module.__name__))


@contextlib.contextmanager
def blank_plots() -> Iterator[None]:
    """Meanwhile, a plotting package that is not installed imports and draws nothing."""
    sys.meta_path.append(finder := _BlankModules())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
        for name in finder.names:
            sys.modules.pop(name, None)
