"""Where the names on the class page and the term's page lead."""

import functools
from collections import Counter
from collections.abc import Iterable
from urllib.parse import quote

in_a_path = functools.lru_cache(maxsize=256)(quote)
"""`quote` with a cache, since an assignment's name is in every link."""


class Links:
    """The addresses between the files in `reports/`. An empty address means no link."""

    def term(self) -> str:
        return "../term.html"

    def assignment(self, name: str) -> str:
        return f"{in_a_path(name)}/class.html"

    def student(self, assignment: str, key: int, shown: str) -> str:
        """From that assignment's page."""
        return f"#s{key}"

    def grade(self, assignment: str, key: int, shown: str) -> str:
        """From the term's page."""
        return f"{self.assignment(assignment)}#s{key}"

    def exercise(self, assignment: str, exercise: str) -> str:
        return ""

    def group(self, assignment: str, exercise: str, key: str) -> str:
        return ""


def labels(students: Iterable[tuple[str, str]]) -> list[str]:
    """For each id and name: the name, with the id where another student has that name too."""
    pairs = list(students)
    counts = Counter(name for _, name in pairs)
    return [
        shown if not name else name if counts[name] == 1 else f"{name} ({shown})"
        for shown, name in pairs
    ]
