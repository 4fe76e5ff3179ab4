"""A graded class as plain text."""

from collections.abc import Iterator, Sequence

from grader.classroom.standings import show_score
from grader.reports.overview import Overview
from grader.text import counted, listed, shorten

_SHOWN = 20


def table(summary: Overview) -> Iterator[str]:
    """A line for each student, then one for each exercise."""
    most = show_score(summary.assignment.max_score)
    labels = [
        row.student if row.name in ("", row.student) else f"{row.student}  {row.name}"
        for row in summary.rows
    ]
    width = min(max(map(len, [*labels, *summary.assignment.points, "exercise"])), 44)
    yield f"{'student':{width}}  {'of ' + most:>8}"
    for label, row in zip(labels, summary.rows, strict=True):
        yield f"{label:{width}}  {row.grade:>8}  {shorten(row.notes, 70)}".rstrip()
    yield f"\n{'exercise':{width}}  {'passed':>8}  commonest mistake"
    for name in summary.assignment.points:
        counts = summary.statuses[name]
        mistakes = [(g.count, key[1]) for key, g in summary.mistakes.items() if key[0] == name]
        commonest = "{1} ({0})".format(*max(mistakes)) if mistakes else ""
        share = f"{counts['passed']}/{counts.total()}"
        yield f"{name:{width}}  {share:>8}  {commonest}".rstrip()
    yield ""


def remarks(summary: Overview) -> Iterator[str]:
    """What the instructor has to look at."""
    for student, what, reason in summary.reviews[:_SHOWN]:
        subject = listed(what) if len(what) < 4 else counted(len(what), "exercise")
        yield f"Review {student}, {subject}: " + shorten(reason.partition("\n")[0], 200)
    if pending := summary.with_grade("pending"):
        yield f"Pending: {counted(len(pending), 'student')}. Settle each with `mlkata adjust`."
    if missing := summary.with_grade("missing"):
        yield f"Nothing from: {some(missing)}."
    strangers = [row.student for row in summary.rows if not row.enrolled]
    if strangers and len(strangers) < len(summary.rows):
        yield f"Graded, but not on the roster: {some(strangers)}."


def moves(moved: Sequence[tuple[str, str, str]]) -> Iterator[str]:
    if moved:
        yield f"{counted(len(moved), 'score')} moved:"
    for student, before, after in moved:
        yield f"  {student}: {before} -> {after}"


def some(names: Sequence[str], limit: int = 200) -> str:
    more = [f"{len(names) - limit} more"] if len(names) > limit else []
    return listed([*names[:limit], *more])
