"""Exercises that ask for top-level variables. Each begins with a line `# Assign: X, y`."""

import re

from grader.text import IN_NAME

_NAME = rf"[^\W\d]{IN_NAME}*"
HEADING = re.compile(rf"^# Assign: *({_NAME}(?: *, *{_NAME})*)[ \t\r]*$", re.MULTILINE)
GIVEN = re.compile(r"^# Given\b", re.MULTILINE)
"""Ends the solution. Students get the rest of the exercise's code as it stands."""


def names_in(heading: re.Match[str]) -> tuple[str, ...]:
    """The first is the exercise's id."""
    return tuple(name.strip() for name in heading[1].split(","))
