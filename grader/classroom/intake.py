"""Keeps the new work of a download in the gradebook."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from grader.classroom.fingerprints import engine_version
from grader.classroom.gradebook import Gradebook, digest_of
from grader.classroom.people import Directory
from grader.classroom.records import Arrival, Attempt
from grader.classroom.times import parse_time
from grader.errors import InputError
from grader.lms.downloads import Download, HandIn
from grader.lms.outputs import without_outputs
from grader.lms.rosters import Roster
from grader.submissions.uploads import Upload
from grader.text import one_line

_Work = tuple[str, Upload, Arrival]
"""With its student."""
_BATCH_BYTES = 2 * 2**20
"""Work is read outside the gradebook's lock, and then stored, about this much at a time."""
_BATCH_COUNT = 500


def take_in(
    book: Gradebook, assignment: str, download: Download, times: dict[str, datetime]
) -> int:
    """Returns how many attempts were new. What the last download had too is not read again."""
    memo = f"last download of {assignment}"
    with book.transaction():
        seen = set(book.get(memo) or [])
        book.set(memo, [])
        people = (hand_in.person for hand_in in download.hand_ins)
        students = Directory(book).admit(people, taken=book.labelled(assignment))
    # From the folder around the class where it can be, so that it holds when both are moved.
    place, around = download.path.resolve(), book.path.resolve().parent.parent
    origin = one_line(str(place.relative_to(around) if around in place.parents else place))
    signatures = []

    def unseen() -> Iterator[_Work]:
        for hand_in in download.hand_ins:
            handed_in = hand_in.time or times.get(hand_in.person.ids[0])
            signatures.append(download.signature(hand_in, (engine_version(), handed_in)))
            if signatures[-1] not in seen:
                arrival = arrival_of(hand_in, origin, handed_in)
                yield students[hand_in.person], download.read(hand_in), arrival

    new = 0
    for batch in _batches(unseen()):
        # Not synced: the last transaction does that for all.
        with book.transaction(synced=False):
            new += sum(keep(book, assignment, *work) for work in batch)
    with book.transaction():
        book.set(memo, signatures)
    return new


def arrival_of(hand_in: HandIn, origin: str = "", time: datetime | None = None) -> Arrival:
    label = hand_in.person.ids[0] if hand_in.person.goes_by_name else ""
    return Arrival(origin, time or hand_in.time, hand_in.serial, hand_in.marked_late, label)


def _batches(works: Iterable[_Work]) -> Iterator[list[_Work]]:
    batch, size = [], 0
    for work in works:
        batch.append(work)
        size += work[1].size
        if size >= _BATCH_BYTES or len(batch) == _BATCH_COUNT:
            yield batch
            batch, size = [], 0
    yield batch


def keep(book: Gradebook, assignment: str, student: str, upload: Upload, arrival: Arrival) -> bool:
    """Add an attempt, unless it is one that the gradebook has. Returns whether it was new."""
    with book.transaction():
        attempts = book.attempts(assignment, student)
        if arrival.handed_in is None and arrival.serial is None:
            # With no time to go by, going back to earlier files is a new attempt, but grading
            # an unchanged folder again must not undo later work that came another way.
            from_there = [item for item in attempts if item.arrival.origin == arrival.origin]
            attempts = attempts[-1:] + from_there[-1:]
        if attempt := same_attempt(book, attempts, upload, arrival):
            known = attempt.arrival
            news = dataclasses.replace(
                known,
                handed_in=known.handed_in or arrival.handed_in,
                marked_late=arrival.marked_late if arrival.serial else known.marked_late,
            )
            if news != known:
                book.set_arrival(attempt.id, news)
            if without_outputs(book.upload(attempt.upload)) != upload:
                book.set_upload(attempt.id, upload)
            return False
        book.add_attempt(assignment, student, upload, arrival)
        return True


def same_attempt(
    book: Gradebook, attempts: Sequence[Attempt], upload: Upload, arrival: Arrival
) -> Attempt | None:
    """The first that has these files, and no other time or number."""
    digest = digest_of(upload) if attempts else ""
    for attempt in attempts:
        known = attempt.arrival
        if arrival.serial not in (None, known.serial):
            continue
        if arrival.handed_in and known.handed_in not in (None, arrival.handed_in):
            continue
        if attempt.upload == digest or _is_same(book.upload(attempt.upload), upload):
            return attempt
    return None


def _is_same(stored: Upload, new: Upload) -> bool:
    """What the server took in has its outputs still, and a first release kept no attachments."""
    stored = without_outputs(stored)
    if stored.attachments or stored.files != new.files:
        return stored == new
    return set(stored.others) <= {*new.attachments, *new.others}


def times_of(download: Download, roster: Roster | None) -> tuple[dict[str, datetime], list[str]]:
    """When each handed in, by main id, from a timestamp.txt or Moodle's worksheet; and remarks."""
    times, remarks = {}, []
    if download.system == "Moodle" and not (roster and roster.is_moodle):
        remarks.append("Moodle's zip has no times. To read them, give its worksheet as --roster.")
    for hand_in in download.hand_ins:
        try:
            if text := download.timestamp(hand_in):
                times[hand_in.person.ids[0]] = parse_time(text[:100])
        except InputError as error:  # one student's folder never stops the class
            remarks.append(one_line(f"Left aside {hand_in.entries[0][0]}/timestamp.txt: {error}"))
    if roster and (column := roster.column("lastmodifiedsubmission")) is not None:
        for person, row in roster.entries:
            try:
                if row[column].strip("-"):
                    times[person.ids[0]] = parse_time(row[column])
            except InputError as error:
                raise InputError(f"{roster.table.path}, line {row.line}: {error}") from None
    return times, remarks
