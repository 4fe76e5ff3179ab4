"""The instructor's page: how the class did, and what to teach again."""

import functools
import statistics
from collections import Counter
from typing import Any

from grader.classroom.gradebook import Gradebook
from grader.classroom.standings import show_score
from grader.course import load_source_course
from grader.errors import InputError
from grader.reports.examples import Example, example_of
from grader.reports.overview import Group, Overview
from grader.submissions import Submission

_GROUPS = 30
_BAR_PIXELS = 110


def class_page_values(book: Gradebook, summary: Overview) -> dict[str, Any]:
    """What templates/class.html is rendered with."""
    explained = "Wrong answers that a known mistake or a general diagnosis explains."
    unexplained = "Grouped by behaviour. A large group is a mistake worth adding to the course."

    load_once = functools.cache(load_source_course)

    def example(exercise: str, group: Group) -> Example:
        try:
            course = load_once(summary.assignment.course)
            found = course.exercise(exercise)
        except InputError:  # a course that has been moved must not keep `adjust` from its page
            return Example()
        return example_of(Submission(book.upload(group.upload), course.ids), found)

    def largest(groups: dict[tuple[str, str], Group]) -> tuple[list[Any], int]:
        ranked = sorted(groups.items(), key=lambda item: -item[1].count)
        shown = [(name, group, *example(name, group)) for (name, _), group in ranked[:_GROUPS]]
        return shown, len(ranked[_GROUPS:])

    return {
        "summary": summary,
        "assignment": summary.assignment,
        "figures": _figures(summary),
        "histogram": _histogram(summary),
        "rates": [_rate(name, summary.statuses[name]) for name in summary.assignment.points],
        "sections": [
            ("Commonest mistakes", explained, *largest(summary.mistakes)),
            ("Unexplained wrong answers", unexplained, *largest(summary.unexplained)),
        ],
    }


def _figures(summary: Overview) -> list[tuple[str, object]]:
    figures: list[tuple[str, object]] = [("graded", len(summary.scores))]
    if summary.scores:
        figures.append(("median", show_score(round(statistics.median(summary.scores), 2))))
        figures.append(("mean", show_score(round(statistics.fmean(summary.scores), 2))))
    others = {grade: summary.with_grade(grade) for grade in ("pending", "missing", "excused")}
    return figures + [(grade, len(names)) for grade, names in others.items() if names]


def _histogram(summary: Overview) -> list[tuple[int, int, int]]:
    """For each tenth of the points, and for full marks: its percentage, count and height."""
    most = summary.assignment.max_score or 1
    counts = Counter(min(int(10 * score / most + 1e-6), 10) for score in summary.scores)
    tallest = max(counts.values(), default=1)
    return [(10 * k, counts[k], 1 + _BAR_PIXELS * counts[k] // tallest) for k in range(11)]


def _rate(name: str, counts: Counter[str]) -> tuple[str, int, int, Counter[str]]:
    wrong = counts["failed"] + counts["error"] + counts["timeout"]
    return name, 100 * counts["passed"] // (counts.total() or 1), wrong, counts
