"""The form that a derivation has to reach."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from grader.symbolic.tree import E, Node, symbol, unspecified_function

_UNFINISHED = {"derivative", "limit", "order", "extremum"}
_WHOLES = ("named", "probability")
_COUNTED_AS = {
    "total": "sum",
    "mean": "sum",
    "mean_row": "sum",
    "norm2": "norm",
    "softplus": "log",
    "log1p": "log",
}


@dataclass(frozen=True, eq=False)
class Form:
    uses: frozenset[Node] | None = None
    """The symbols, abbreviations and probabilities that may appear. None allows any."""
    at_most: Mapping[str, int] = field(default_factory=dict)
    """How often a name or a feature may appear."""
    indices: frozenset[str] = frozenset()
    """Indices and sizes, which are always allowed."""

    @lru_cache(maxsize=4096)  # noqa: B019 (a form lives as long as its exercise)
    def fits(self, node: Node, barred: frozenset[str] = frozenset()) -> bool:
        bound = {part.value for part in node.walk() if part.op in ("sum", "prod", "family")}
        counts: Counter[str] = Counter()
        for part in self._parts(node):
            if self._is_whole(part) or part.op == "symbol":
                is_index = part.op == "symbol" and part.value in bound | self.indices
                if part.value in barred or not (is_index or self._allows(part)):
                    return False
            is_given = self._is_whole(part) and part.op not in _WHOLES
            counts["" if is_given else _feature(part)] += 1
        return not _UNFINISHED & counts.keys() and all(
            counts[name] <= most for name, most in self.at_most.items()
        )

    def _parts(self, node: Node) -> Iterator[Node]:
        yield node
        for arg in () if self._is_whole(node) else node.args:
            yield from self._parts(arg)

    def _is_whole(self, part: Node) -> bool:
        """Whether the part counts as one name, as everything that `uses` lists does."""
        is_listed = bool(part.args) and part in (self.uses or ())
        return part.op in _WHOLES or is_listed or unspecified_function(part) is not None

    def _allows(self, part: Node) -> bool:
        if self.uses is None or part in self.uses or unspecified_function(part) in self.uses:
            return True
        return part.op == "probability" and _variables(part) in self.uses


def _variables(probability: Node) -> Node:
    """A probability without its values, so that `P(y | x)` stands for it at any of them."""
    names = (arg.args[0] if arg.op == "test" else arg for arg in probability.args)
    return Node(
        "probability", *(symbol(x.value.rstrip("'")) for x in names), value=probability.value
    )


def _feature(part: Node) -> str:
    if part.op == "pow" and part.args[0] == E:
        return "exp"
    if part.op in ("symbol", "named", "call"):
        return _COUNTED_AS.get(part.value, part.value)
    return part.op
