"""How late an attempt is: a known number of days, or else why that is not known."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any, Literal

from grader.classroom.assignments import Assignment
from grader.classroom.records import AdjustmentKind, Arrival, Attempt, Clock
from grader.classroom.times import in_utc, parse_time

_QUARTER = timedelta(minutes=15)
"""Time zones differ by a multiple of this."""
_NO_SHIFT = timedelta()


@dataclass(frozen=True)
class Timing:
    handed_in: datetime | None
    due: datetime | None
    days_late: int | None
    """None if the work may be late, and nothing says by how much."""
    doubt: str = ""
    remedy: Literal["time", "worksheet"] = "time"


def timing_of(
    assignment: Assignment,
    attempt: Attempt | None,
    decisions: Mapping[tuple[AdjustmentKind, str], Any],
    set_time: str | None = None,
) -> Timing:
    """`set_time` is when the instructor says that it was handed in."""
    arrival = attempt.arrival if attempt else Arrival("")
    extension = decisions.get(("team_extension", "")) or decisions.get(("extension", ""))
    in_moodle = decisions.get(("moodle_due", ""))
    zone = assignment.due.tzinfo if assignment.due else None

    def read(shift: timedelta) -> Timing:
        dues = [assignment.due, parse_time(extension) if extension else None]
        if in_moodle and assignment.due:
            dues.append((datetime.fromisoformat(in_moodle) + shift).replace(tzinfo=zone))
        due = max(filter(None, dues), key=lambda time: in_utc(time, None), default=None)
        time = parse_time(set_time) if set_time else arrival.handed_in and arrival.handed_in + shift
        return Timing(time, due, count_days_late(assignment, time, due))

    first, *others = map(read, _shifts(arrival.clock, assignment.due))
    if any(other.days_late != first.days_late for other in others) and not set_time:
        doubt = (
            "Its time in Moodle's worksheet does not fit the lateness that Moodle states: "
            "the worksheet is in another zone than the deadline, or Moodle has another deadline."
        )
        return Timing(None, first.due, None, doubt)
    if attempt is None or first.handed_in or extension:
        return first
    if arrival.marked_late:
        return Timing(None, first.due, None, "The LMS marks it late and gives no time.")
    has_passed = count_days_late(assignment, attempt.received, first.due) > 0
    if assignment.late_percent_per_day and has_passed:
        if arrival.label:
            return Timing(
                None,
                first.due,
                None,
                arrival.unread_time or "Moodle's zip has no times.",
                "worksheet",
            )
        if arrival.unread_time:
            return Timing(None, first.due, None, arrival.unread_time)
    return first


def _shifts(clock: Clock | None, due: datetime | None) -> list[timedelta]:
    """What may have to be added to a worksheet's times, to have them in the deadline's zone."""
    if clock is None or due is None:
        return [_NO_SHIFT]
    local, to_site = due.replace(tzinfo=None), -timedelta(minutes=clock.ahead)

    def fits(shift: timedelta) -> bool:
        return any(first <= local - shift <= last for first, last in clock.deadlines)

    if likely := [shift for shift in (_NO_SHIFT, to_site) if fits(shift)]:
        return likely[:1]
    return [_NO_SHIFT, to_site, *filter(fits, (count * _QUARTER for count in range(-95, 96)))]


def latest(attempts: Sequence[Attempt], assignment: Assignment) -> Attempt | None:
    """By the LMS's times or numbers where two have them, else by the order of arrival."""
    found = None
    for attempt in attempts:
        if found is None or not is_earlier(attempt, found, assignment):
            found = attempt
    return found


def is_earlier(attempt: Attempt, other: Attempt, assignment: Assignment) -> bool:
    """Whether the LMS's times or numbers say so."""
    one, two = attempt.arrival, other.arrival
    if one.handed_in and two.handed_in:
        zone = assignment.due.tzinfo if assignment.due else None
        return in_utc(one.handed_in, zone) < in_utc(two.handed_in, zone)
    return one.serial is not None and two.serial is not None and one.serial < two.serial


def late_penalty(assignment: Assignment, days_late: int, score: float) -> float:
    return round(min(days_late * assignment.late_percent_per_day / 100, 1) * score, 6)


def count_days_late(
    assignment: Assignment, handed_in: datetime | None, due: datetime | None
) -> int:
    if handed_in is None or due is None:
        return 0
    zone = (assignment.due or due).tzinfo
    # All of the minute 23:59 is in time for a deadline of 23:59.
    moment = handed_in.replace(second=handed_in.second if due.second else 0, microsecond=0)
    moment, due = in_utc(moment, zone), in_utc(due, zone)
    if moment - due <= timedelta(minutes=assignment.grace_minutes):
        return 0
    # Two times of one zone subtract as the wall clock does, so a day is the calendar's.
    return max(math.ceil((moment.astimezone(zone) - due.astimezone(zone)) / timedelta(days=1)), 1)
