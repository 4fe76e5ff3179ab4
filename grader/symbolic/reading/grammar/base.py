"""What each part of the grammar may ask of the parser: its state, and the rules that nest."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Self

from grader.symbolic.limits import MAX_SUBSCRIPT, PastLimit, Unreadable
from grader.symbolic.reading.grammar.cursor import END, Choices, Cursor
from grader.symbolic.reading.tokens import OPENERS, Token, scan
from grader.symbolic.reading.vocabulary import Vocabulary
from grader.symbolic.tree import ABSENT, Node

_PREFIXES = (*OPENERS, "⌹", "⍠", "√", "∛", "∑", "∏", "∫", "∂", "∇", "∞", "lim")


class Grammar(Cursor, ABC):
    def __init__(
        self,
        tokens: Sequence[Token],
        vocabulary: Vocabulary,
        choices: Choices,
        bound: Sequence[str] = (),
    ) -> None:
        super().__init__(tokens)
        self.vocabulary, self.choices = vocabulary, choices
        self.bound = list(bound)
        self.depth = 0
        self.in_bars = False

    @abstractmethod
    def expression(self) -> Node:
        """Terms with `+` and `-` between them."""

    @abstractmethod
    def term(self) -> Node:
        """Products with `*` and `/` between them."""

    @abstractmethod
    def product(self) -> Node:
        """Factors side by side, with any signs before them."""

    @abstractmethod
    def power(self) -> Node:
        """One factor, with its exponent and subscripts."""

    @abstractmethod
    def primary(self) -> Node:
        """A number, a name, a call or a bracket."""

    def whole(self) -> Node:
        node = self.expression()
        if self.peek() is not END:
            raise self.unexpected()
        return node

    def inside(self, subscript: str) -> Self:
        """A parser for the text of a subscript."""
        if len(subscript) > MAX_SUBSCRIPT:
            raise PastLimit(f"a subscript may have {MAX_SUBSCRIPT} characters")
        return self.over(scan(subscript, self.vocabulary, in_subscript=True))

    def over(self, tokens: Sequence[Token]) -> Self:
        inner = type(self)(tokens, self.vocabulary, self.choices, self.bound)
        inner.depth = self.depth
        return inner

    def arguments(self) -> list[Node]:
        """The expressions inside a pair of brackets."""
        closer = OPENERS[self.take().text]
        outer, self.in_bars = self.in_bars, False
        items = [self.expression()]
        while self.accept(","):
            items.append(self.expression())
        self.expect(closer)
        self.in_bars = outer
        return items

    def upper_bound(self) -> Node:
        """After the `^`. What follows must not be read as the bound's suffix or argument."""
        negative = self.signs()
        if self.peek().kind == "name":
            self.set_apart(1)
        return Node("neg", self.primary()) if negative else self.primary()

    def with_range(self, op: str) -> Node | None:
        """sympy's `(f, (x, a, b))` after a sum or an integral, if that comes next."""
        end = self.past_group() if self.sees("(") else 0
        for at in range(end):
            if self.sees(",", ahead=at) and self.sees("(", ahead=at + 1):
                if self.past_group(at + 1) != end - 1:
                    continue
                self.bound.append(self.peek(at + 2).text)
                *terms, limits = self.arguments()
                name = self.bound.pop()
                if len(terms) != 1 or len(limits.args) != 3:
                    raise Unreadable("write the range as in `Sum(x_i, (i, 1, m))`")
                return Node(
                    op,
                    terms[0],
                    *limits.args[1:],
                    *([ABSENT] if op != "integral" else []),
                    value=name,
                )
        return None

    def free_indices(self, node: Node) -> list[str]:
        return sorted(node.free & self.vocabulary.having("index") - set(self.bound))

    def signs(self) -> bool:
        """Takes any signs, and says whether they make a minus."""
        negative = False
        while sign := self.accept("+", "-"):
            negative ^= sign == "-"
        return negative

    def starts_factor(self) -> bool:
        return (
            self.peek().kind in ("number", "name", "function", "word")
            or self.sees(*_PREFIXES)
            or (self.sees("|") and not self.in_bars and self.peek(1).kind != "subscript")
        )

    def transposes(self, of_array: bool = False) -> bool:
        """Takes a `^T`. Where `T` is a symbol, one on an array may be a power as well."""
        if not self.sees("^"):
            return False
        taken = {
            *self.vocabulary.entries,
            *self.bound,
            *([] if self.vocabulary.having("array") else "t"),
        }
        texts = [self.peek(ahead).text for ahead in (1, 2, 3)]
        if of_array and "T" in taken.intersection(texts[:2]) and not self.choices.throughout("T"):
            taken.remove("T")
        texts = ["" if text in taken else text.upper() for text in texts]
        length = 2 if texts[0] == "T" else 4 if texts in (["{", "T", "}"], ["(", "T", ")"]) else 0
        self.at += length
        return length > 0
