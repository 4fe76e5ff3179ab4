"""A graded class as plain text."""

from collections.abc import Iterator
from datetime import datetime

from grader.classroom.records import Adjustment, subject_of
from grader.classroom.standings import Standing, show_score
from grader.classroom.times import show_time
from grader.reports.overview import Overview
from grader.text import counted, listed, one_line, shorten


def table(summary: Overview) -> Iterator[str]:
    """A line for each student, then one for each exercise."""
    most = show_score(summary.assignment.max_score)
    labels = [
        row.student if row.student.startswith(row.name) else f"{row.student}  {row.name}"
        for row in summary.rows
    ]
    width = min(max(map(len, [*labels, *summary.assignment.points, "exercise"])), 44)
    yield f"{'student':{width}}  {'of ' + most:>8}"
    for label, row in zip(labels, summary.rows, strict=True):
        yield f"{label:{width}}  {row.grade:>8}  {shorten(row.notes, 70)}".rstrip()
    yield f"\n{'exercise':{width}}  {'passed':>8}  commonest mistake"
    for name in summary.assignment.points:
        counts = summary.statuses[name]
        groups = (x for x in summary.groups.values() if x.exercise == name and x.kind == "mistake")
        mistakes = [(group.count, group.example.mistake) for group in groups]
        commonest = "{1} ({0})".format(*max(mistakes)) if mistakes else ""
        share = f"{counts['passed']}/{counts.total()}"
        yield f"{name:{width}}  {share:>8}  {commonest}".rstrip()
    yield ""


def student_summary(standing: Standing) -> Iterator[str]:
    """All that is known of one student on one assignment."""
    assignment = standing.assignment
    notes = "".join(f"; {note}" for note in standing.notes)
    out_of = f" of {show_score(assignment.max_score)}" if standing.grade[0].isdigit() else ""
    yield f"{standing.student.id}, {assignment.name}: {standing.grade}{out_of}{notes}"
    width = max(map(len, assignment.points))
    for line in standing.lines:
        points = f"{show_score(line.score)}/{show_score(line.max_score)}"
        why = (line.marked.doubt or "manual") if line.marked else line.verdict.mistake or ""
        why = "; ".join(filter(None, ["bonus" if line.is_bonus else "", why]))
        yield f"  {line.id:{width}}  {line.status:8} {points:>7}  {why}".rstrip()
    yield from record(standing)


def record(standing: Standing) -> Iterator[str]:
    """The attempts, and the history of decisions."""
    if standing.team:
        others = listed(item.id for item in standing.teammates) if standing.teammates else "nobody"
        yield f"In the team {standing.team}, with {others}"
    until = standing.decisions.get(("team_extension", ""))
    if until and until != standing.decisions.get(("extension", "")):
        yield f"A teammate's extension holds for the team: {until}"
    numbers = {attempt.id: number for number, attempt in enumerate(standing.attempts, 1)}
    for attempt in standing.attempts:
        time = standing.timing_of(attempt).handed_in
        when = f"handed in {show_time(time)}" if time else f"read {minute(attempt.received)}"
        counts = ", counts" if attempt is standing.attempt else ""
        by = f" by {standing.authors[attempt.id].id}" if standing.team else ""
        yield f"Attempt {numbers[attempt.id]}{by}: {when}, from {attempt.arrival.origin}{counts}"
    for item in standing.history:
        what = subject_of(item.kind, item.exercise)
        yield f"{minute(item.made)} {item.author}: {what}: {one_line(_value(item, numbers))}"


def _value(item: Adjustment, numbers: dict[int, int]) -> str:
    if item.value is None:
        return "taken back"
    if item.kind == "score" and isinstance(item.value, dict):
        return f"by the rubric, {counted(len(item.value['items']), 'item')}"
    if item.kind == "score":
        score, out_of, *_ = item.value
        return f"{score:g}" if out_of is None else f"{score:g} of {out_of:g}"
    if item.kind == "attempt":
        return str(numbers.get(item.value))
    return "yes" if item.value is True else str(item.value)


def minute(moment: datetime) -> str:
    return show_time(moment.replace(second=0))
