"""Turns what a Python function does with `student` into a script, which is data."""

import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, NoReturn

from grader.checks.failures import show
from grader.checks.proxies import Call, Proxy
from grader.sandbox.arguments import Arguments, refer
from grader.sandbox.protocol import Operation, Script
from grader.sandbox.values import Ref, pack

_SHARED_ANYWAY = (bool, int, float, str, type(None))
"""Python may share one object among equal values of these types, so `id` tells nothing."""


class _Slot(Proxy):
    """A result that does not exist yet."""

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError(
            "a script only passes results on and returns them. Look into them in a rule, or call "
            "the student outside `check`"
        )

    __iter__ = __bool__ = __len__ = __array__ = __float__ = __index__ = _refuse
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __hash__ = object.__hash__


class _Step(NamedTuple):
    target: Proxy | None
    attribute: str
    call: Call | None


class Trace:
    """Records the calls of one case of a script."""

    def __init__(self, subject: str, parameters: Sequence[str], args: Sequence[Any]) -> None:
        self._subject, self._parameters, self._args = subject, tuple(parameters), tuple(args)
        self._steps: list[_Step] = []
        self._operations: list[Operation] = []
        self._objects: list[Any] = []
        self._uses: Counter[int] = Counter()
        self._positions = {
            id(x): at for at, x in enumerate(args) if not isinstance(x, _SHARED_ANYWAY)
        }

    @property
    def roots(self) -> list[str]:
        """The names in the student's file that it uses."""
        return [step.attribute for step in self._steps if step.target is None]

    def dispatch(self, target: Proxy | None, attribute: str, call: Call | None) -> Any:
        packed_target = b"" if target is None else self._packed(target)
        # An attribute gets a copy, since an object may change its own state in place.
        packed = call and self._packed(call, shares_arguments=attribute != "__setattr__")
        self._operations.append(Operation(packed_target, attribute, packed))
        self._steps.append(_Step(target, attribute, call))
        return _Slot(self, Ref(len(self._args) + len(self._steps) - 1, "slot"))

    def arguments(self, result: Any, text: str | None = None) -> Arguments:
        """Without a `text`, the script is written out as it was traced."""
        packed = self._packed(result)
        data = pack(self._args, lambda value: refer(value, self._objects))
        text = self._written(result) if text is None else text
        script = Script(tuple(self._operations), packed, self._subject, self._parameters, text)
        return Arguments(data, tuple(self._objects), script)

    def _packed(self, value: Any, shares_arguments: bool = True) -> bytes:
        positions = self._positions if shares_arguments else {}
        return pack(self._with_slots(value, positions), lambda part: refer(part, self._objects))

    def _with_slots(self, value: Any, positions: dict[int, int]) -> Any:
        """Replace the case's arguments by references, so that all calls share the same objects."""
        if id(value) in positions:
            return Ref(positions[id(value)], "slot")
        if isinstance(value, _Slot):
            self._uses[value._ref.handle] += 1
        if type(value) is dict:
            return {key: self._with_slots(item, positions) for key, item in value.items()}
        if type(value) in (list, tuple):
            return type(value)(self._with_slots(item, positions) for item in value)
        return value

    def _written(self, result: Any) -> str:
        texts, lines = dict(enumerate(self._parameters)), []
        used_next = [*(step.target for step in self._steps[1:]), result]
        for at, (step, following) in enumerate(zip(self._steps, used_next, strict=True)):
            text, slot = self._written_step(step, texts), len(self._args) + at
            is_chained = isinstance(following, _Slot) and following._ref.handle == slot
            if not self._uses[slot]:
                lines.append(text)
            elif is_chained and self._uses[slot] == 1:
                texts[slot] = text
            else:
                is_new = step.target is None and step.attribute.lower() != step.attribute
                name = step.attribute.lower() if is_new else "result"
                texts[slot] = f"{name}_{at}" if name in texts.values() else name
                lines.append(f"{texts[slot]} = {text}")
        return "\n".join([*lines, self._written_value(result, texts)])

    def _written_step(self, step: _Step, texts: dict[int, str]) -> str:
        target = "" if step.target is None else self._written_value(step.target, texts)
        text = ".".join(filter(None, [target, step.attribute]))
        if step.call is None:
            return text
        args = [self._written_value(item, texts) for item in step.call[0]]
        if step.attribute == "__setattr__":
            return f"{target}.{step.call[0][0]} = {args[1]}"
        if step.attribute == "__getitem__":
            return f"{target}[{args[0]}]"
        args += [f"{key}={self._written_value(x, texts)}" for key, x in step.call[1].items()]
        return f"{text}({', '.join(args)})"

    def _written_value(self, value: Any, texts: dict[int, str]) -> str:
        if isinstance(value, _Slot):
            return texts[value._ref.handle]
        if id(value) in self._positions:
            return texts[self._positions[id(value)]]
        if type(value) is dict:
            items = (f"{key!r}: {self._written_value(x, texts)}" for key, x in value.items())
            return f"{{{', '.join(items)}}}"
        if type(value) in (list, tuple) and len(value) <= 12:
            items = (self._written_value(item, texts) for item in value)
            return ("[{}]" if type(value) is list else "({})").format(", ".join(items))
        return show(value, 200)


def parameters_of(function: Callable[..., Any] | None, count: int) -> list[str]:
    """The names of its first arguments, with numbered ones where it gives none."""
    try:
        known = inspect.signature(function).parameters.values() if function else ()
    except (TypeError, ValueError):
        known = ()
    names = [x.name for x in known if x.kind <= x.POSITIONAL_OR_KEYWORD and x.name != "self"]
    return [*names, *(f"argument_{at + 1}" for at in range(len(names), count))][:count]
