"""Steps through tokens for the parser, and keeps track of the places that can be read two ways."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from grader.symbolic.limits import MAX_READINGS, PastLimit, Unreadable
from grader.symbolic.reading.tokens import OPENERS, Token

END = Token("end", "", True)
T = TypeVar("T")


class Choices:
    """One way to settle the ambiguous places of a line, taken from left to right."""

    def __init__(self, made: tuple[bool, ...] = ()) -> None:
        self.made = made
        self.met = 0
        self.settled: dict[str, bool] = {}

    def throughout(self, question: str) -> bool:
        """The other reading of something that is read alike wherever it stands."""
        if question not in self.settled:
            self.settled[question] = self.other_reading()
        return self.settled[question]

    def other_reading(self) -> bool:
        self.met += 1
        return self.met <= len(self.made) and self.made[self.met - 1]


def readings(read: Callable[[Choices], T]) -> list[T]:
    """What `read` gives for each way to settle the ambiguous places, the usual way first."""
    found: list[T] = []
    errors: list[Unreadable] = []
    pending: list[tuple[bool, ...]] = [()]
    for made in pending:
        choices = Choices(made)
        try:
            found.append(read(choices))
        except PastLimit:
            raise
        except Unreadable as error:
            errors.append(error)
        pending += [(*made, *[False] * gap, True) for gap in range(choices.met - len(made))]
        if len(pending) > MAX_READINGS:
            raise Unreadable("it can be read in too many ways: add brackets")
    if not found:
        raise errors[0]
    return found


class Cursor:
    def __init__(self, tokens: Sequence[Token]) -> None:
        self.tokens = list(tokens)
        self.at = 0

    def peek(self, ahead: int = 0) -> Token:
        at = self.at + ahead
        return self.tokens[at] if at < len(self.tokens) else END

    def take(self) -> Token:
        self.at += 1
        return self.peek(-1)

    def sees(self, *signs: str, ahead: int = 0) -> bool:
        token = self.peek(ahead)
        return token.kind == "sign" and token.text in signs

    def accept(self, *signs: str) -> str:
        return self.take().text if self.sees(*signs) else ""

    def expect(self, sign: str) -> None:
        if not self.accept(sign):
            raise Unreadable(f"a `{sign}` is missing") if self.peek() is END else self.unexpected()

    def set_apart(self, ahead: int) -> None:
        """Reads that token as if a space stood before it."""
        if self.peek(ahead) is not END:
            self.tokens[self.at + ahead] = self.peek(ahead)._replace(spaced=True)

    def subscript(self) -> str | None:
        return self.take().text if self.peek().kind == "subscript" else None

    def past_group(self, ahead: int = 0) -> int:
        """How far ahead the token is that follows the bracket group, or the one token, there."""
        depth = 0
        while self.peek(ahead) is not END:
            depth += self.sees(*OPENERS, ahead=ahead) - self.sees(*OPENERS.values(), ahead=ahead)
            ahead += 1
            if depth <= 0:
                break
        return ahead

    def unexpected(self) -> Unreadable:
        token = self.peek()
        if token is END:
            return Unreadable("it ends where more was expected")
        text = "_" + token.text if token.kind == "subscript" else token.text
        return Unreadable(f"`{text[:40]}` was not expected there")
