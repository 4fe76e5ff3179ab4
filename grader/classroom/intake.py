"""Keeps the new work of a download in the gradebook."""

import dataclasses
import time
from collections.abc import Iterator
from datetime import datetime

from grader.classroom.gradebook import Gradebook, digest_of
from grader.classroom.people import Directory
from grader.classroom.records import Arrival
from grader.classroom.times import parse_time
from grader.errors import InputError
from grader.lms.downloads import Download, HandIn
from grader.lms.rosters import Roster
from grader.submissions.uploads import Upload
from grader.text import one_line

_TURN_SECONDS = 0.5
"""How long other commands wait for the gradebook, and how much a kill can undo."""


def take_in(
    book: Gradebook, assignment: str, download: Download, times: dict[str, datetime]
) -> int:
    """Returns how many attempts were new."""
    with book.transaction():
        people = (hand_in.person for hand_in in download.hand_ins)
        students = Directory(book).admit(people, taken=book.labelled(assignment))
    origin = one_line(str(download.path.resolve()))
    waiting: Iterator[HandIn] = iter(download.hand_ins)
    new, is_done = 0, False
    while not is_done:
        end = time.monotonic() + _TURN_SECONDS
        with book.transaction():
            for hand_in in waiting:
                handed_in = hand_in.time or times.get(hand_in.person.ids[0])
                label = hand_in.person.ids[0] if download.system == "Moodle" else ""
                arrival = Arrival(origin, handed_in, hand_in.serial, hand_in.marked_late, label)
                upload = download.read(hand_in)
                new += keep(book, assignment, students[hand_in.person], upload, arrival)
                if time.monotonic() > end:
                    break
            else:
                is_done = True
    return new


def keep(book: Gradebook, assignment: str, student: str, upload: Upload, arrival: Arrival) -> bool:
    """Add an attempt, unless it is one that the gradebook has. Returns whether it was new."""
    digest = digest_of(upload)
    with book.transaction():
        attempts = book.attempts(assignment, student)
        if arrival.handed_in is None and arrival.serial is None:
            # With no time to go by, going back to earlier files is a new attempt, but grading
            # an unchanged folder again must not undo later work that came another way.
            from_there = [item for item in attempts if item.arrival.origin == arrival.origin]
            attempts = attempts[-1:] + from_there[-1:]
        for attempt in attempts:
            known = attempt.arrival
            if attempt.upload != digest or arrival.serial not in (None, known.serial):
                continue
            if arrival.handed_in and known.handed_in not in (None, arrival.handed_in):
                continue
            news = dataclasses.replace(
                known,
                handed_in=known.handed_in or arrival.handed_in,
                marked_late=arrival.marked_late if arrival.serial else known.marked_late,
            )
            if news != known:
                book.set_arrival(attempt.id, news)
            return False
        book.add_attempt(assignment, student, upload, arrival)
        return True


def times_of(download: Download, roster: Roster | None) -> dict[str, datetime]:
    """When each person handed in, by main id, from a timestamp.txt or Moodle's worksheet."""
    texts = {
        item.person.ids[0]: (text, f"{download.path / item.entries[0][0] / 'timestamp.txt'}")
        for item in download.hand_ins
        if (text := download.timestamp(item))
    }
    if roster and (column := roster.column("lastmodifiedsubmission")) is not None:
        for person, row in roster.entries:
            if row[column].strip("-"):
                texts[person.ids[0]] = row[column], f"{roster.table.path}, line {row.line}"
    times = {}
    for key, (text, place) in texts.items():
        try:
            times[key] = parse_time(text)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    return times
