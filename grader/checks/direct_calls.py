"""Carries out a test's calls of the student one by one, and holds handles to their objects."""

import contextlib
import inspect
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from grader.checks.failures import Failure, not_plain, returned_none, show
from grader.checks.forms import conform
from grader.checks.proxies import Call, Proxy
from grader.checks.tracing import Trace, parameters_of
from grader.sandbox.arguments import Arguments
from grader.sandbox.values import NotPlain, Ref, as_is, unpack

Backend = Callable[[str, Arguments], bytes]
"""Calls the named exercise, as the reference or a student has it, and gives the packed result."""

_Action = tuple[str, str, bool]
"""The name of the reference's target object, the attribute, and whether it is called."""


class Exchange(NamedTuple):
    """One direct call and its result."""

    exercise: str
    """The exercise whose code it runs."""
    action: _Action
    target: Proxy | None
    call: Call | None
    arguments: Arguments
    result: bytes

    @property
    def stands_alone(self) -> bool:
        """Whether it needs no object from an earlier call."""
        refs = _objects_in(unpack(self.arguments.data, as_is))
        return self.target is None and all(ref.kind != "yours" for _, ref in refs)

    @property
    def is_plain(self) -> bool:
        """Whether it stands alone, takes positional arguments, and returns data."""
        has_objects = any(_objects_in(unpack(self.result, as_is)))
        return self.arguments.script is None and self.stands_alone and not has_objects


@dataclass
class Expectations:
    """What the reference gave in a test."""

    objects: dict[_Action, dict[tuple[Any, ...], Ref]] = field(default_factory=dict)
    """Where a result may hold an object. Anywhere else, its methods could fake any value."""
    results: dict[_Action, dict[bytes, bytes]] = field(default_factory=lambda: defaultdict(dict))
    """By the packed arguments."""


class _Origin(NamedTuple):
    exercise: str
    name: str
    """What the reference's object in this place is called."""
    text: str


class DirectCalls:
    """Sends a test's calls to a backend. With `is_recording`, that is the reference."""

    def __init__(
        self, reference: ModuleType, backend: Backend, expected: Expectations, *, is_recording: bool
    ) -> None:
        self._reference, self._backend, self._expected = reference, backend, expected
        self._is_recording = is_recording
        self._proxies: dict[int, Proxy] = {}
        self._origins: dict[int, _Origin] = {}
        self.exchanges: list[Exchange] = []
        self.attempted: list[tuple[str, _Action]] = []
        """Every call that was made, including those that raised."""

    def dispatch(self, target: Proxy | None, attribute: str, call: Call | None) -> Any:
        origin = _Origin(attribute, "", "") if target is None else self._origins[target._ref.handle]
        action = (origin.name, attribute, call is not None)
        callee: Any = self._reference
        for name in filter(None, [*origin.name.split("."), attribute]):
            callee = getattr(callee, name, None)
        if call and call[1] and target is None and inspect.isfunction(callee):
            call = _by_position(callee, call)
        arguments, text = _request(origin, target, attribute, call, callee)
        self.attempted.append((origin.exercise, action))
        result = self._backend(origin.exercise, arguments)
        self.exchanges.append(Exchange(origin.exercise, action, target, call, arguments, result))
        try:
            value = unpack(result, as_is)
        except NotPlain as error:
            raise not_plain(str(error)) from None
        if self._is_recording:
            self._expected.objects.setdefault(action, {}).update(_objects_in(value))
            self._expected.results[action][arguments.data] = result
        if not (found := list(_objects_in(value))):
            return self._as_expected(value, action, arguments)
        for path, ref in found:
            self._admit(ref, _Origin(origin.exercise, self._name_at(action, path, ref), text))
        return unpack(result, lambda ref: self._proxies[ref.handle])

    def first_wrong_shape(self, recompute: Backend) -> tuple[Arguments, Failure] | None:
        """The first call whose result has another type or shape than the reference's."""
        for exchange in self.exchanges:
            _, action, _, _, arguments, result = exchange
            wanted = self._expected.results[action].get(arguments.data)
            if wanted is None and exchange.stands_alone:
                with contextlib.suppress(Exception):  # an earlier result may be among its arguments
                    wanted = recompute(action[1], arguments)
            if wanted is None and () in self._expected.objects.get(action, ()):
                wanted = next(iter(self._expected.results[action].values()))
            if wanted is not None:
                got, want = unpack(result, as_is), unpack(wanted, as_is)
                try:
                    if got is None and want is not None:
                        raise returned_none()
                    conform(got, want, strict=False)
                except Failure as failure:
                    return arguments, failure
        return None

    def _name_at(self, action: _Action, path: tuple[Any, ...], ref: Ref) -> str:
        if action not in self._expected.objects and action[0]:
            return ""  # a branch of the test that the reference did not take
        if (theirs := self._expected.objects.get(action, {}).get(path)) is None:
            raise not_plain(ref.noun)
        return theirs.name

    def _admit(self, ref: Ref, origin: _Origin) -> None:
        if ref.handle not in self._proxies:
            self._proxies[ref.handle] = Proxy(self, Ref(ref.handle, "yours", origin.name))
            self._origins[ref.handle] = origin

    def _as_expected(self, value: Any, action: _Action, arguments: Arguments) -> Any:
        """Convert an array to a list if the reference gave one, or the test's `==` would raise."""
        wanted = self._expected.results[action].get(arguments.data)
        if type(value) is np.ndarray and wanted and not self._is_recording:
            with contextlib.suppress(Failure, NotPlain):
                if isinstance(want := unpack(wanted), list | tuple):
                    return conform(value, want, strict=False)
        return value


def _by_position(function: Callable[..., Any], call: Call) -> Call:
    """Pass keyword arguments by position where possible, so that a renamed parameter is fine."""
    with contextlib.suppress(TypeError):  # the test may want to see the call refused
        bound = inspect.signature(function).bind(*call[0], **call[1])
        return bound.args, bound.kwargs
    return call


def _request(
    origin: _Origin, target: Proxy | None, attribute: str, call: Call | None, callee: Any
) -> tuple[Arguments, str]:
    """The call's arguments to send, and its text for messages. `callee` is the reference's."""
    args, keywords = call or ((), {})
    names, values = [*parameters_of(callee, len(args)), *keywords], [*args, *keywords.values()]
    text = ".".join(filter(None, [origin.text, attribute]))
    if call is not None:
        named = zip(names, values, strict=True)
        text += f"({', '.join(f'{x}={show(y, 30)}' if np.isscalar(y) else x for x, y in named)})"
    if target is None and call and not keywords and not inspect.isclass(callee):
        return Arguments.of(args), text
    trace = Trace(origin.exercise, names, values)
    return trace.arguments(trace.dispatch(target, attribute, call), text), text


def _objects_in(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[tuple[Any, ...], Ref]]:
    """Yield each object in the value with its path. All items of a list, set or dict share one."""
    if isinstance(value, Ref):
        yield path, value
    elif isinstance(value, tuple):
        for at, item in enumerate(value):
            yield from _objects_in(item, (*path, at))
    elif isinstance(value, list | set | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _objects_in(item, (*path, ...))
