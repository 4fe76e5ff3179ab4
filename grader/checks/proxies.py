"""What a test holds in place of a student's object. It passes on all that is done to it."""

from collections.abc import Callable
from typing import Any, Protocol

from grader.sandbox.arguments import Remote
from grader.sandbox.values import Ref

Call = tuple[tuple[Any, ...], dict[str, Any]]
"""Arguments by position, and by keyword."""

_OPERATORS = """getitem setitem contains len neg abs add sub mul truediv pow matmul radd rsub rmul
    rtruediv rpow rmatmul setattr"""


class Dispatcher(Protocol):
    def dispatch(self, target: "Proxy | None", attribute: str, call: Call | None) -> Any:
        """Read the attribute, if there is one, then make the call, if there is one.

        With no target, the attribute is a name in the student's file.
        """


class Proxy(Remote):
    """It equals only itself, so that no `__eq__` of the student's can pass an assertion."""

    _dispatcher: Dispatcher

    def __init__(self, dispatcher: Dispatcher, ref: Ref) -> None:
        vars(self).update(_dispatcher=dispatcher, _ref=ref)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # numpy and pytest ask for many
            raise AttributeError(name)
        return self._dispatcher.dispatch(self, name, None)

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self._dispatcher.dispatch(self, "", (args, keywords))

    def __iter__(self) -> Any:
        return iter(self._dispatcher.dispatch(self, "__iter__", ((), {})))

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return f"<{self._ref.noun}>"


def _forwarding(name: str) -> Callable[..., Any]:
    return lambda proxy, *args: proxy._dispatcher.dispatch(proxy, name, (args, {}))


for _name in _OPERATORS.split():
    setattr(Proxy, f"__{_name}__", _forwarding(f"__{_name}__"))
