"""Which answer each marker has open, so that two are not sent to the same one."""

import threading
import time
from collections.abc import Hashable

from grader.server.tokens import Visitor

_SECONDS = 300
"""How long an answer counts as open. After that, its marker has probably left."""


class OpenAnswers:
    def __init__(self) -> None:
        self._by_token: dict[str, tuple[Hashable, str, float]] = {}
        self._lock = threading.Lock()

    def open(self, visitor: Visitor, answer: Hashable, *, shares: bool) -> list[str]:
        """Note that the visitor has the answer open, and return the others who have.

        Without `shares`, an answer that another has open is not opened.
        """
        assert visitor.member is not None
        with self._lock:
            now = time.monotonic()
            others = [
                name
                for token, (own, name, since) in self._by_token.items()
                if own == answer and token != visitor.token and now - since < _SECONDS
            ]
            if shares or not others:
                self._by_token[visitor.token] = answer, visitor.member.name, now
        return others

    def close(self, visitor: Visitor) -> None:
        with self._lock:
            self._by_token.pop(visitor.token, None)
