"""Puts verdicts in the form of Gradescope's results.json."""

from collections.abc import Mapping
from typing import Any

from grader.classroom.lateness import late_penalty
from grader.classroom.standings import show_score
from grader.integrations.gradescope.terms import AutograderTerms
from grader.results import Mark, Verdict
from grader.text import counted, printable

_UNJUDGED = Verdict("review", "The grader stopped before it came to this. It waits for review.")


def results(
    terms: AutograderTerms,
    graded: Mapping[str, Verdict],
    public: Mapping[str, Verdict],
    days_late: int,
) -> dict[str, Any]:
    """The content of results.json.

    Scores show only once published, or they would leak hidden cases.
    """
    marks = [
        Mark(name, points, graded.get(name, _UNJUDGED), name in terms.bonus)
        for name, points in terms.points.items()
    ]
    score = sum(mark.score for mark in marks)
    tests = [_test(mark) for mark in marks]
    if penalty := late_penalty(terms.assignment, days_late, score):
        name = f"{counted(days_late, 'day')} late: {show_score(penalty)} off the total"
        tests.append({"name": name, "status": "failed", "visibility": "after_published"})
    return {
        "score": round(score - penalty, 6),
        "output": _preview(terms, public),
        "output_format": "text",
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "tests": tests,
        "extra_data": {"pending": [mark.id for mark in marks if mark.verdict.status == "review"]},
    }


def _test(mark: Mark) -> dict[str, Any]:
    verdict = mark.verdict
    name = f"{mark.id} (bonus)" if mark.is_bonus else mark.id
    if verdict.status == "review":
        name += " (waits for review)"
    return {
        "name": name,
        "score": mark.score,
        "max_score": 0 if mark.is_bonus else mark.max_score,
        "status": "passed" if verdict.status == "passed" else "failed",
        "output": printable(verdict.message),
        "output_format": "text",
        "visibility": "after_published",
    }


def _preview(terms: AutograderTerms, public: Mapping[str, Verdict]) -> str:
    """What a student reads at once: the same as `mlkata check` says in the release."""
    lines = ["Your answers on the public cases. Grading tries further ones, and shows later."]
    for name in terms.points:
        verdict = public.get(name, Verdict("review", "The grader had no time left to try this."))
        lines += ["", f"{verdict.status}: {name}", *printable(verdict.message).splitlines()]
    return "\n".join(lines)
