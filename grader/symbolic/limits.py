"""The checker's limits. Work is counted, not timed, so that no verdict depends on a clock."""

from collections.abc import Hashable

MAX_TEXT = 20_000
MAX_LINES = 200
MAX_LINE = 1_000
MAX_FORMULAS = 100
"""The most formulas in one line."""
MAX_NESTING = 30
MAX_SUBSCRIPT = 100
MAX_NODES = 5_000
MAX_DIGITS = 100
MAX_POWER_OF_TEN = 1_000
MAX_TERMS = 100
MAX_READINGS = 8
MAX_OWN_NAMES = 30
MAX_WORK = 240_000
"""The most operations on numbers for one derivation."""
MAX_VALUE_WORK = 20_000
"""A value is charged only once it is known, so it needs a limit of its own."""
MAX_SOLVING_WORK = 20_000
"""For each unknown number of a premise at one point. A point that needs more is left out."""


class Unreadable(Exception):
    """Text that has no meaning here. The message names the cause."""


class PastLimit(Unreadable):
    """Text past one of these limits. It stops the marking, where other unreadable text is a gap."""


class UnknownName(Unreadable):
    def __init__(self, name: str) -> None:
        super().__init__(f"`{name[:40]}` is not a symbol or a function of this exercise")
        self.name = name


class OutOfWork(Exception):
    """The budget of operations is spent."""


class Meter:
    """Counts work against a budget."""

    def __init__(self, budget: int = MAX_WORK) -> None:
        self.budget = budget
        self.spent = 0
        self.paid: dict[Hashable, int] = {}

    def spend_once(self, job: Hashable, work: int) -> None:
        if job not in self.paid:
            self.paid[job] = work
            self.spend(work)

    def spend(self, work: int) -> None:
        self.spent += work
        if self.spent > self.budget:
            raise OutOfWork
