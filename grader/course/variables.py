"""Exercises that ask for top-level variables. Each begins with a line `# Assign: X, y`."""

import re

HEADING = re.compile(r"^# Assign: *([^\W\d]\w*(?: *, *[^\W\d]\w*)*)[ \t\r]*$", re.MULTILINE)
GIVEN = re.compile(r"^# Given\b", re.MULTILINE)
"""Ends the solution. Students get the rest of the exercise's code as it stands."""


def names_in(heading: re.Match[str]) -> tuple[str, ...]:
    """The first is the exercise's id."""
    return tuple(name.strip() for name in heading[1].split(","))
