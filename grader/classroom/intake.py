"""Keeps the new work of a download in the gradebook."""

import dataclasses
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from grader.classroom.assignments import Assignment
from grader.classroom.attempted import UploadAnswers, readable_course
from grader.classroom.fingerprints import engine_version
from grader.classroom.gradebook import Gradebook
from grader.classroom.lateness import latest
from grader.classroom.people import Directory
from grader.classroom.records import Arrival, Attempt
from grader.classroom.times import in_utc, parse_time
from grader.course import Course
from grader.errors import InputError
from grader.lms.downloads import TIMESTAMP, Download, HandIn
from grader.lms.outputs import without_outputs
from grader.lms.people import Person
from grader.submissions import Upload
from grader.text import one_line

_BATCH_BYTES = 2 * 2**20
"""Work is read outside the gradebook's lock, and then stored, about this much at a time."""
_BATCH_COUNT = 500


@dataclass(frozen=True, slots=True)
class StoredHandIn:
    """A hand-in whose files are stored, but which is not yet recorded as an attempt."""

    person: Person
    upload: str
    arrival: Arrival


@dataclass(frozen=True, slots=True)
class Filed:
    student: int
    upload: str
    is_new: bool
    is_first: bool
    """Whether its student had no attempt before this download."""


def store_files(book: Gradebook, assignment: str, download: Download) -> list[StoredHandIn]:
    """Store a download's files. Hand-ins that the last download had too are not read again."""
    memo = f"last download of {assignment}"
    known: dict[str, str] = book.get(memo) or {}
    signatures = [download.signature(item, engine_version()) for item in download.hand_ins]
    pairs = zip(signatures, download.hand_ins, strict=True)
    unread = ((key, download.read(item)) for key, item in pairs if key not in known)
    for batch in _batches(unread):
        with book.transaction(synced=False):  # the later change that names them is synced
            known.update((key, book.save_upload(upload)) for key, upload in batch)
    with book.transaction(synced=False):
        book.set(memo, {key: known[key] for key in signatures})
    # From the folder around the class where it can be, so that it holds when both are moved.
    place, around = download.path.resolve(), book.path.resolve().parent.parent
    origin = one_line(str(place.relative_to(around) if around in place.parents else place))
    return [
        StoredHandIn(item.person, known[key], _arrival(download, item, origin))
        for key, item in zip(signatures, download.hand_ins, strict=True)
    ]


def _batches(uploads: Iterator[tuple[str, Upload]]) -> Iterator[list[tuple[str, Upload]]]:
    batch, size = [], 0
    for item in uploads:
        batch.append(item)
        size += item[1].size
        if size >= _BATCH_BYTES or len(batch) == _BATCH_COUNT:
            yield batch
            batch, size = [], 0
    yield batch


def _arrival(download: Download, hand_in: HandIn, origin: str) -> Arrival:
    if download.system == "Moodle":
        return Arrival(origin, label=hand_in.person.ids[0].value, saved=download.saved(hand_in))
    time, doubt = hand_in.time, hand_in.unread_time and f"{hand_in.unread_time!r} is no time."
    try:
        if text := download.timestamp(hand_in):
            time = parse_time(text[:100])
    except InputError as error:  # one student's folder never stops the class
        doubt = one_line(f"{hand_in.entries[0][0]}/timestamp.txt: {error}")
    arrival = Arrival(origin, time, hand_in.serial, hand_in.marked_late, unread_time=doubt)
    is_stamped = bool(time) and download.system is None
    return dataclasses.replace(arrival, is_stamped=is_stamped, came_as=hand_in.person.ids[0].value)


def file_work(
    directory: Directory, assignment: Assignment, works: Sequence[StoredHandIn]
) -> list[Filed]:
    """Record the hand-ins as attempts, within a transaction."""
    book = directory.book
    records = directory.admit(work.person for work in works)
    _join_anonymous(directory, assignment.name, works, records)
    had_work: dict[int, bool] = {}
    filed, course = [], readable_course(assignment.course, assignment.points)
    # In the order of time, since each attempt is held against the one before.
    for work in sorted(works, key=lambda x: in_utc(x.arrival.handed_in or datetime.min, None)):
        attempts = book.attempts(assignment.name, record := records[work.person])
        owner = directory.records[record].owner
        is_first = not had_work.setdefault(owner, bool(attempts))
        is_new = add_if_new(book, assignment, record, attempts, work.upload, work.arrival, course)
        filed.append(Filed(owner, work.upload, is_new, is_first))
    return filed


def _join_anonymous(
    directory: Directory, assignment: str, works: Sequence[StoredHandIn], records: dict[Person, int]
) -> None:
    """Join anonymous and named students by their files' numbers, which Canvas keeps the same."""

    def is_anonymous(key: int) -> bool:
        return all(x.namespace == "anonymous" for x, _ in directory.ids_of(directory.group(key)))

    serials = {work.arrival.serial: records[work.person] for work in works if work.arrival.serial}
    query = "SELECT json_extract(arrival, '$.serial'), student FROM attempts WHERE assignment = ?"
    stored = directory.book.db.execute(query, (assignment,)).fetchall() if serials else []
    for serial, earlier in stored:
        owners = {directory.records[key].owner for key in (earlier, serials.get(serial, earlier))}
        if len(owners) == 2 and any(map(is_anonymous, owners)):
            named, anonymous = sorted(owners, key=is_anonymous)
            directory.join(anonymous, named)


def add_if_new(
    book: Gradebook,
    assignment: Assignment,
    student: int,
    attempts: Sequence[Attempt],
    upload: str,
    arrival: Arrival,
    course: Course | None,
) -> bool:
    """Add an attempt, unless it is one of the student's `attempts`. Returns whether it was new."""
    if known := _same_attempt(book, attempts, upload, arrival):
        news = dataclasses.replace(known, arrival=_merged(known.arrival, arrival))
        if known.upload != upload and without_outputs(book.upload(known.upload)) != book.upload(
            upload
        ):
            news = dataclasses.replace(news, upload=upload, judged={})
        if news != known:
            book.save_attempt(assignment.name, news)
        return False
    if before := latest(attempts, assignment):
        lacks = _lacking(book, assignment, course, before, upload)
        arrival = dataclasses.replace(arrival, lacks=lacks)
    arrival = dataclasses.replace(arrival, change=book.change)
    book.add_attempt(assignment.name, student, upload, arrival)
    return True


def _merged(known: Arrival, new: Arrival) -> Arrival:
    is_timed = new.handed_in is not None or (new.unread_time and not new.label)
    return dataclasses.replace(
        known,
        handed_in=new.handed_in if is_timed else known.handed_in,
        unread_time=new.unread_time if is_timed else known.unread_time,
        marked_late=new.marked_late if new.serial else known.marked_late,
        saved=new.saved or known.saved,
    )


def _same_attempt(
    book: Gradebook, attempts: Sequence[Attempt], upload: str, arrival: Arrival
) -> Attempt | None:
    """The attempt that this hand-in repeats: the same files, with no other number or later time."""
    if arrival.handed_in is None and arrival.serial is None and arrival.saved is None:
        # With no time to go by, going back to earlier files is a new attempt, but grading
        # an unchanged folder again must not undo later work that came another way.
        from_there = [item for item in attempts if item.arrival.origin == arrival.origin]
        attempts = [*attempts[-1:], *from_there[-1:]]
    candidates = [
        item
        for item in reversed(attempts)
        if arrival.serial in (None, item.arrival.serial)
        if item.upload == upload or _is_same(book.upload(item.upload), book.upload(upload))
    ]
    if arrival.saved and candidates and candidates[0] is not attempts[-1]:
        # Moodle's zip has one attempt of each student: an earlier download, or a return to it.
        saved = candidates[0].arrival.saved
        return None if saved and arrival.saved > saved else candidates[0]
    if (time := arrival.handed_in) is None:
        return next(iter(candidates), None)
    open_ended = [item for item in candidates if item.arrival.handed_in in (None, time)]
    corrected = [
        item
        for item in candidates
        if arrival.is_stamped and (item.arrival.is_stamped or item.arrival.origin == arrival.origin)
        if item.arrival.handed_in and in_utc(item.arrival.handed_in, None) > in_utc(time, None)
    ]
    return next(iter(corrected + open_ended), None)


def _is_same(stored: Upload, new: Upload) -> bool:
    """Compare uploads, ignoring notebooks' outputs, and attachments that format 1 did not keep."""
    stored = without_outputs(stored)
    if stored.attachments or stored.files != new.files:
        return stored == new
    return set(stored.others) - {TIMESTAMP} <= {*new.attachments, *new.others}


def _lacking(
    book: Gradebook, assignment: Assignment, course: Course | None, before: Attempt, upload: str
) -> tuple[str, ...]:
    old, new = (UploadAnswers(book.upload(digest), course) for digest in (before.upload, upload))
    return tuple(
        name
        for name in assignment.points
        if not new.may_answer(name) and (name in before.arrival.lacks or old.has_attempted(name))
    )
