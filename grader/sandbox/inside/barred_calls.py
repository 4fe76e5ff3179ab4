"""Bars a library function in the exercise that is to implement it. This is no security measure."""

import functools
import importlib
import sys
from types import ModuleType
from typing import Any

from grader.sandbox.values import Function


class BarredCalls:
    def __init__(self) -> None:
        self.barred: list[str] = []
        self.used = ""

    def watch(self, name: str) -> None:
        """Wrap a function before any student's code can take an alias of it."""
        module_name, _, attribute = name.rpartition(".")
        original: Function = getattr(importlib.import_module(module_name), attribute)
        package = name.partition(".")[0] + "."

        @functools.wraps(original, updated=())
        def watched(*args: Any, **kwargs: Any) -> Any:
            # The library's own use of it, as in matrix_rank, is not the student's.
            caller = str(sys._getframe(1).f_globals.get("__name__"))
            if name in self.barred and not caller.startswith(package):
                self.used = name
                raise RuntimeError(f"{name} is barred in this exercise")
            return original(*args, **kwargs)

        for holder in holders(name):
            setattr(holder, attribute, watched)


def holders(name: str) -> list[ModuleType]:
    """The function's module, and each module in it that has the same function."""
    module_name, _, attribute = name.rpartition(".")
    module = importlib.import_module(module_name)
    function = getattr(module, attribute)
    modules = (item for item in (module, *vars(module).values()) if isinstance(item, ModuleType))
    return [item for item in modules if vars(item).get(attribute) is function]
