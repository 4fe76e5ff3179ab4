"""Puts an operation's outcome into sentences. The caller supplies the advice on what to do."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from grader.classroom.records import Move
from grader.reports.outcome import Outcome
from grader.reports.overview import Overview
from grader.text import counted, one_line, shorten, some

Advice = Mapping[str, str]
"""The advice for each remedy of a hold, and for each field that an operation may need."""

_SHOWN = 20


def told(outcome: Outcome, advice: Advice) -> Iterator[str]:
    """The sentences on what was done."""
    yield from outcome.done
    if enrolment := outcome.enrolment:
        yield f"The roster has {counted(enrolment.count, 'student')}."
        if enrolment.dropped:
            yield f"No longer on it, with their work kept: {some(enrolment.dropped)}."
        if joined := [f"{old} is {kept}" for old, kept in enrolment.joined if old != kept]:
            yield f"Joined: {some(joined)}."
        if enrolment.parted:
            yield f"Parted: {some([f'{one} from {other}' for one, other in enrolment.parted])}."
    if teams := outcome.regrouping:
        if teams.sizes:
            largest_first = sorted(teams.sizes.items(), key=lambda team: -team[1])
            shown = some([f"{name} ({size})" for name, size in largest_first])
            yield f"It has {counted(len(teams.sizes), 'team')}: {shown}."
        for name, students in teams.kept.items():
            yield f"{name} has work, so these keep the teams that they had there: {some(students)}."
        if teams.kept:
            yield advice["team"]
    if intake := outcome.intake:
        source = f" from a {intake.system} download" if intake.system else ""
        yield f"Read {counted(intake.hand_ins, 'hand-in')}{source}, {intake.new} new."
        if intake.unknown:
            yield f"Not graded, as they name no student: {some(intake.unknown)}."
        yield from (f"Left aside {doubt}" for doubt in intake.unread_times[:_SHOWN])
        if intake.lacks_worksheet:
            yield f"Moodle's zip has no times and no teams. {advice['worksheet']}"
    for update in outcome.updates:
        name = update.summary.assignment.name
        if update.graded:
            yield f"Graded {counted(update.graded, 'submission')} for {name}."
        elif update.graded == 0:
            yield f"Graded 0 submissions for {name}: every verdict is up to date."


def moves(moved: Sequence[Move]) -> Iterator[str]:
    by_assignment = defaultdict(list)
    for move in moved:
        by_assignment[move.assignment].append(move)
    for name, own in by_assignment.items():
        yield f"{counted(len(own), 'score')} moved in {name}:"
        yield from (f"  {move.student}: {move.before} -> {move.after}" for move in own)


def warnings(outcome: Outcome) -> Iterator[str]:
    for path, cause in outcome.unwritten.items():
        yield one_line(
            f"{path} is out of date, as it could not be written. {cause}. "
            "The grades are saved, and it is written again with the next change."
        )


def remarks(summary: Overview, advice: Advice) -> Iterator[str]:
    """What the instructor has to look at."""
    alike: dict[tuple[str, str], list[str]] = defaultdict(list)
    for (subject, reason, _), students in summary.reviews_by_cause().items():
        alike[subject, shorten(reason.partition("\n")[0], 200)] += students
    for (subject, reason), students in list(alike.items())[:_SHOWN]:
        yield f"Review {subject} for {some(students, 10)}: {reason}"
    if pending := summary.with_grade("pending"):
        remedies = dict.fromkeys(review.remedy for review in summary.reviews)
        yield " ".join(
            [f"Pending: {counted(len(pending), 'student')}.", *map(advice.__getitem__, remedies)]
        )
    if missing := summary.with_grade("missing"):
        yield f"Nothing from: {some(missing)}."
        if summary.assignment.teams and not summary.has_teams:
            yield (
                f"{summary.assignment.name} is for teams, but nobody is in one. "
                f"Name them in a roster's column called team. {advice['roster']}"
            )
    if summary.untimed and summary.assignment.late_percent_per_day:
        yield f"Taken as on time, as they came with no time: {some(summary.untimed, 10)}."
    yield from about_strangers(summary, advice)


def about_strangers(summary: Overview, advice: Advice) -> Iterator[str]:
    if strangers := summary.strangers:
        yield f"Graded, but not on the roster: {some(strangers)}."
        if summary.with_grade("missing"):
            yield (
                "If these are missing students under other ids, a roster with both ids in a row "
                f"joins them, as your LMS's grade sheet does. {advice['roster']}"
            )
