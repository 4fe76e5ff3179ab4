"""Reads who handed in what from the names at the top of a download."""

import contextlib
import itertools
import re
import statistics
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from grader.errors import InputError
from grader.lms.dates import written_time
from grader.lms.people import Id, Person, clean
from grader.text import is_in_a_word, listed

_MOODLE = re.compile(r"(.*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?", re.DOTALL)
_BRIGHTSPACE = re.compile(
    r"(\d+)-(\d+) - (.+?) - ([^-]*\d{4}[^-]*?|\d{4}-\d\d-\d\d),? (\d\d?)[:_]?(\d\d)"
    r"( ?[AaPp]\.?[Mm]\.?)?(?: - (.+))?",
    re.DOTALL,
)
_BLACKBOARD = re.compile(r"(.+?_.+?)_attempt_(\d{4}(?:-\d\d){5})(?:_(.+)|\.txt)", re.DOTALL)
_RECEIPT = re.compile(r"\A[^:\n]*: *(.*) \((.+)\)\s*$", re.MULTILINE)
_CANVAS = re.compile(r"_(?=(LATE_)?([1-9]\d{0,17})_(?:([1-9]\d{0,17})_(.+)|((?:text|link).html)$))")
_ANONYMOUS = re.compile(r"(LATE_)?anon_(LATE_)?([A-Za-z0-9]{5})_(?:(\d{1,18})_(.+)|(\w+\.html))")
_CLASH = re.compile(r"-(\d{1,2}|[0-9a-f]{8}-[0-9a-f-]{27})(?=\.\w+$)")
_MANIFEST = re.compile(r"index\.html?|\w*(metadata|manifest)\.(ya?ml|xml)", re.IGNORECASE)
_DATED = re.compile(r"\d{4}[-_.]\d\d[-_.]\d\d|20\d{6}[-_T]\d{4}|\d\d?,? [^\W\d]*\.? ?20\d\d \d")
_AFTER_A_NAME = re.compile(r" - .*| ?\(\d+\)$|[-_ ]attempt.*", re.IGNORECASE)
_EXTENSION = re.compile(r"(\.(py|ipynb|tar))?\.\w{1,6}$", re.IGNORECASE)
_PAPERWORK = re.compile(
    r"(?!.*\.(py|ipynb)\.).*\.(csv|tsv|xlsx?|md|toml|json|txt|ini|db|log)|readme|license|makefile"
    r"|index\.html?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class DownloadEntry:
    """A file or folder at the top of a download, as a part of somebody's attempt."""

    person: Person
    file: str
    """The name that the student gave it."""
    time: datetime | None = None
    serial: int | None = None
    marked_late: bool = False
    unread_time: str = ""
    """A time that its name has, and that cannot be read."""
    dropbox: str = ""
    """The LMS's own number or title for the assignment."""


def read_lms_names(
    names: Sequence[str], read_text: Callable[[str], str]
) -> tuple[str, dict[str, DownloadEntry]] | None:
    """The LMS whose pattern fits at least half of the names, and the entries that it explains."""
    readers = {
        "Moodle": _moodle,
        "Blackboard": lambda names: _blackboard(names, read_text),
        "Brightspace": _brightspace,
        "Canvas": _canvas,
    }
    for system, reader in readers.items():
        parts = reader(names)
        others = [name for name in names if name not in parts and not _PAPERWORK.fullmatch(name)]
        if parts and len(parts) >= len(others):
            return system, parts
    return None


def read_plain_names(
    names: Sequence[str], is_folder: Callable[[str], bool]
) -> dict[str, DownloadEntry]:
    """A folder or a file for each student, named after them."""
    parts = {}
    for name in names:
        if name == "mlkata-class":  # left by a `mlkata grade .` among the students' folders
            continue
        if is_folder(name):
            parts[name] = DownloadEntry(_called(name), "")
        elif not _PAPERWORK.fullmatch(name):
            parts[name] = DownloadEntry(_called(_EXTENSION.sub("", name) or name), name)
    return parts


def _called(name: str) -> Person:
    return Person((Id("id", clean(name) or repr(name)),))


def unknown_layout(names: Sequence[str], parts: dict[str, DownloadEntry]) -> str | None:
    """A sign that these are not a folder or a file for each student, if there is one."""
    for name in names:
        if _MANIFEST.fullmatch(name):
            return f"it comes with {name}"
        if any(lms.fullmatch(name) for lms in (_MOODLE, _BLACKBOARD, _BRIGHTSPACE)):
            return f"{name} is named by an LMS, and most others are not"
    keys = [part.person.ids[0].value for part in parts.values()]
    if keys and all(map(_DATED.search, keys)):
        return f"each name holds a time, as {keys[0]} does"
    stems = Counter(_AFTER_A_NAME.sub("", key) for key in set(keys))
    for stem, count in stems.items():
        # `hw1 - Ann` and `hw1 - Bob` are two students.
        if count > 1 and (len(stems) > 1 or stem in keys):
            return f"{count} names start with {stem}, and may be one student's"
    return None


def moodle_folder(name: str, participant: str) -> str:
    """Where Moodle looks for feedback. With the last underscore, versions before 4.1 do too."""
    plain = " ".join("".join(x if is_in_a_word(x) else " " for x in name).split()) or "Participant"
    return f"{plain}_{participant.split()[-1]}_assignsubmission_file_"


def _is_one_word(name: str) -> bool:
    return bool(name) and all(x == "/" or (is_in_a_word(x) and not x.isdigit()) for x in name)


def _moodle(names: Sequence[str]) -> dict[str, DownloadEntry]:
    matches = [match for name in names if (match := _MOODLE.fullmatch(name))]
    # In anonymous marking everybody is called Participant, in the teacher's language.
    called, numbers = {match[1] for match in matches}, {match[2] for match in matches}
    is_anonymous = len(called) == 1 < len(numbers) and _is_one_word(min(called))
    parts = {}
    for match in matches:
        name = "" if is_anonymous or match[1] == "Participant" else clean(match[1])
        # Only the team of those who are in no group has no number.
        key = Id("participant", f"Participant {match[2]}") if match[2] else Id("team", name)
        parts[match[0]] = DownloadEntry(Person((key,), name), match[3] or "")
    return parts


def _brightspace(names: Sequence[str]) -> dict[str, DownloadEntry]:
    matches = [match for name in names if (match := _BRIGHTSPACE.fullmatch(name))]
    if len({match[2] for match in matches}) > 1:
        raise InputError("This mixes several of Brightspace's assignments. Grade each by itself.")
    parts = {}
    for match in matches:
        typed = f"{match[4]} {match[5]}:{match[6]} {(match[7] or '').strip()}".strip()
        person, time = Person((Id("brightspace", match[1]),), clean(match[3])), written_time(typed)
        unread = "" if time else typed
        parts[match[0]] = DownloadEntry(
            person, match[8] or "", time, unread_time=unread, dropbox=match[2]
        )
    return parts


def _blackboard(names: Sequence[str], read_text: Callable[[str], str]) -> dict[str, DownloadEntry]:
    """Read Blackboard's names. A title and a username may hold underscores: receipts tell which."""
    matches = [match for name in names if (match := _BLACKBOARD.fullmatch(name))]
    people: dict[str, Person] = {}
    titles = set()
    for match in matches:
        receipt = _RECEIPT.match(read_text(match[0])) if match[3] is None else None
        if receipt and match[1].endswith(f"_{receipt[2]}"):
            people[match[1]] = Person((Id("login", clean(receipt[2])),), clean(receipt[1]))
            titles.add(match[1].removesuffix(f"_{receipt[2]}"))
    if len(titles) > 1:
        raise InputError(f"This mixes {listed(sorted(titles)[:3])}. Grade each download by itself.")
    columns = zip(*(match[1].split("_")[:-1] for match in matches), strict=False)
    shared = itertools.takewhile(lambda words: len(set(words)) == 1, columns)
    stated = min(titles, default="")
    title = stated or "_".join(words[0] for words in shared)
    parts = {}
    for match in matches:
        login = Id("login", clean(match[1].removeprefix(f"{title}_")))
        person = people.get(match[1]) or Person((login,))
        with contextlib.suppress(ValueError):
            time = datetime(*map(int, match[2].split("-")))  # type: ignore[arg-type]
            # A receipt holds what the student typed into the text field.
            parts[match[0]] = DownloadEntry(person, match[3] or "receipt.txt", time, dropbox=stated)
    return parts


def _canvas(names: Sequence[str]) -> dict[str, DownloadEntry]:
    """Read Canvas's names. People's and files' names may hold numbers, so clear cases settle
    others.
    """
    readings = {name: found for name in names if (found := _canvas_readings(name))}
    clear = [found[0] for found in readings.values() if len(found) == 1]
    people = {part.person for part in clear}
    numbered = [_digits(part) for part in clear if part.serial]
    usual = [statistics.median(column) for column in zip(*numbered, strict=True)]

    def oddness(part: DownloadEntry) -> tuple[bool, bool, float]:
        digits = _digits(part)
        distance = sum(abs(a - b) for a, b in zip(digits, usual, strict=False))
        return not part.marked_late, part.person not in people, distance if usual else -sum(digits)

    parts = {name: min(found, key=oddness) for name, found in readings.items()}
    people = {part.person for part in parts.values()}
    # With one number under two names, it is a year or the like, and no user's id.
    return parts if len(people) == len({person.ids for person in people}) else {}


def _canvas_readings(name: str) -> list[DownloadEntry]:
    if match := _ANONYMOUS.fullmatch(name):
        person, late = Person((Id("anonymous", f"anon_{match[3]}"),)), bool(match[1] or match[2])
        return [DownloadEntry(person, match[5] or match[6], None, int(match[4] or 0) or None, late)]
    return [
        DownloadEntry(
            Person((Id("canvas", match[2]),), clean(name[: match.start()])),
            match[4] or match[5],
            serial=int(match[3]) if match[3] else None,
            marked_late=bool(match[1]),
        )
        for match in _CANVAS.finditer(name)
        if not name[: match.start()].endswith("_LATE")
    ]


def _digits(part: DownloadEntry) -> tuple[int, int]:
    return len(part.person.ids[0].value), len(str(part.serial))


def without_clash_marks(files: Sequence[str]) -> list[str]:
    """Canvas turns a second utils.py into utils-1.py, which `import utils` would not find."""
    plain = [_CLASH.sub("", file) for file in files]
    counts = Counter(plain)
    return [new if counts[new] == 1 else old for old, new in zip(files, plain, strict=True)]
