"""Fakes the packages that the sandbox lacks, so that code which only displays does nothing."""

import itertools
import math
import opcode
import sys
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any, NoReturn

import numpy as np

from grader.sandbox.display import PLOTS, PROGRESS_BARS


class FakeObject:
    """Any object of a missing package. It accepts every call, but yields no value."""

    def __init__(self, package: str) -> None:
        self._package = package

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return self._same()

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        is_decorator = len(args) == 1 and isinstance(args[0], FunctionType)
        return args[0] if is_decorator else self._same()

    def _same(self, *_: Any) -> Any:
        return type(self)(self._package)

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise not_found(self)

    def _nothing(self, *_: Any) -> None:
        return None

    def __format__(self, _: str = "") -> str:
        return ""

    def __mro_entries__(self, _: Any) -> tuple[type, ...]:
        return ()

    __str__ = __format__
    __hash__ = object.__hash__
    __setitem__ = __exit__ = __instancecheck__ = _nothing
    __bool__ = __len__ = __iter__ = __contains__ = __float__ = __index__ = __array__ = _refuse
    __getitem__ = __enter__ = __neg__ = __abs__ = __round__ = _same
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __and__ = __or__ = __ror__ = _same
    __add__ = __sub__ = __mul__ = __truediv__ = __pow__ = __matmul__ = _same
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rpow__ = __rmatmul__ = _same


class FakePlot(FakeObject):
    """Any object of a plotting package. It unpacks into as many parts as are asked for."""

    _count = 0

    def _same(self, *_: Any) -> "FakePlot":
        other = FakePlot(self._package)
        other._count = self._count
        return other

    def subplots(self, nrows: int = 1, ncols: int = 1, **_: Any) -> "FakePlot":
        """Give the right number of axes, since a loop over them may do more than draw."""
        axes = FakePlot(self._package)
        axes._count = nrows * ncols
        return axes

    def __bool__(self) -> bool:  # type: ignore[override]
        return True

    def __len__(self) -> int:  # type: ignore[override]
        return self._count

    def __iter__(self) -> Iterator["FakePlot"]:  # type: ignore[override]
        caller = sys._getframe(1)
        operation, count = caller.f_code.co_code[caller.f_lasti : caller.f_lasti + 2]
        if opcode.opname[operation] == "UNPACK_EX":
            count += 1
        elif opcode.opname[operation] != "UNPACK_SEQUENCE":
            count = self._count
        return (self._same() for _ in range(count))

    def __array__(self, *_: Any, **__: Any) -> np.ndarray:  # type: ignore[override]
        return np.fromiter((self._same() for _ in range(self._count or 1)), object)

    def __add__(self, other: Any) -> Any:
        """Return text unchanged, as a colour code is often added to it."""
        return other if isinstance(other, str) else self._same()

    __getitem__ = __enter__ = _same
    __radd__ = __add__


class FakeProgressBar(FakePlot):
    """Any object of a progress bar's package. It iterates over what it was given."""

    _items: Iterable[Any] = ()
    n: float = 0
    total = None

    def _same(self, *_: Any) -> "FakeProgressBar":
        return FakeProgressBar(self._package)

    def __call__(self, *args: Any, **keywords: Any) -> "FakeProgressBar":
        bar, given = self._same(), [*args[:1], keywords.get("iterable"), keywords.get("sequence")]
        bar._items = next((item for item in given if isinstance(item, Iterable)), ())
        bar.n, bar.total = keywords.get("initial", 0), keywords.get("total")
        return bar

    def trange(self, *bounds: int, **keywords: Any) -> "FakeProgressBar":
        return self(range(*bounds), **keywords)

    def tenumerate(self, items: Iterable[Any], start: int = 0, *_: Any, **__: Any) -> Any:
        return enumerate(items, start)

    def tzip(self, *items: Iterable[Any], **_: Any) -> Any:
        return zip(*items, strict=False)

    def product(self, *items: Iterable[Any], repeat: int = 1, **_: Any) -> Any:
        return itertools.product(*items, repeat=repeat)

    def update(self, n: Any = 1, *_: Any, **__: Any) -> None:
        self.n += n if isinstance(n, int | float) and math.isfinite(n) else 0

    def __len__(self) -> int:  # type: ignore[override]
        return len(self._items)  # type: ignore[arg-type]

    def __iter__(self) -> Iterator[Any]:  # type: ignore[override]
        return iter(self._items)

    def __enter__(self) -> "FakeProgressBar":
        return self

    tnrange = trange


def get_ipython() -> FakePlot:
    """A fake shell. Code tells that it is in a notebook by the name of this class."""
    return type("ZMQInteractiveShell", (FakePlot,), {})("IPython")


def not_found(absent: FakeObject) -> ModuleNotFoundError:
    return ModuleNotFoundError(f"No module named {absent._package!r}")


def fake_package(package: str) -> FakeObject:
    kind = (
        FakeProgressBar
        if package in PROGRESS_BARS
        else FakePlot
        if package in PLOTS
        else FakeObject
    )
    return kind(package)


def reexported(module: str) -> dict[str, Any]:
    """The names from numpy that a star import of this plotting module brings."""
    if module.rpartition(".")[2] != "pylab":
        return {"np": np} if module == "matplotlib.pyplot" else {}
    parts: list[Any] = [np, np.fft, np.random, np.linalg]
    found = {
        name: getattr(part, name) for part in parts for name in part.__all__ if name in vars(part)
    }
    kept = ("abs", "bool", "max", "min", "pow", "round")  # pylab puts these builtins back
    return {name: item for name, item in found.items() if name not in kept} | {
        "np": np,
        "ma": np.ma,
    }
