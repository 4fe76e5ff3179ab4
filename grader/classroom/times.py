"""Times as people type them. One that could mean two moments is refused."""

import re
from datetime import UTC, datetime, time, timedelta, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from grader.errors import InputError

EXAMPLE = '"2026-03-02 23:59 America/New_York"'

_ZONE = re.compile(r"[\s\[(]+([A-Za-z]+(?:/[A-Za-z][\w+-]*)+|(?i:UTC|GMT))[\])]?$")
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d[\d:.]* ?(Z|[+-]\d\d(:?\d\d)?)?")


def parse_time(text: str, zone: tzinfo | None = None) -> datetime:
    """The moment, in `zone` if it names none of its own. A day alone means its last minute."""
    rest = " ".join(text.split())
    if named := _ZONE.search(rest):
        rest, zone = rest[: named.start()].rstrip(","), _zone_named(named[1])
    # dateutil would drop the offset of `UTC +1`, and the minutes of `11.59pm`.
    rest = re.sub(r"(?i) ?(UTC|GMT) ?(?=[+-] ?\d)", "", rest)
    rest = re.sub(r"(?<= )(\d\d?)\.(\d+)(?![\d.])", r"\1:\2", rest)
    rest = re.sub(r"^(\d{4}-\d\d-\d\d) ?(?=[+-]\d)", r"\1 23:59", rest)
    try:
        moment = datetime.fromisoformat(rest) if _ISO.fullmatch(rest) else _free_form(rest, text)
        if not -12 <= (moment.utcoffset() or timedelta()) / timedelta(hours=1) <= 14:
            raise ValueError
    except (ValueError, ArithmeticError):
        raise InputError(f"{text!r} is no time. Write it like {EXAMPLE}.") from None
    if not 1970 < moment.year < 9000:
        raise InputError(f"{text!r} is in the year {moment.year}. Write it like {EXAMPLE}.")
    if moment.tzinfo is not None:
        return moment.astimezone(zone) if named else moment
    moment = moment.replace(tzinfo=zone)
    if moment.utcoffset() != moment.replace(fold=1).utcoffset():
        raise InputError(f"The clocks change at {text!r}. Give it an offset, such as -05:00.")
    return moment


def show_time(moment: datetime) -> str:
    """A time in a form that `parse_time` reads back."""
    text = moment.strftime("%Y-%m-%d %H:%M:%S" if moment.second else "%Y-%m-%d %H:%M")
    if moment.tzinfo is None:
        return text
    name = getattr(moment.tzinfo, "key", "")
    if "/" in name and moment.utcoffset() == moment.replace(fold=1 - moment.fold).utcoffset():
        return f"{text} {name}"
    return f"{text} {moment.isoformat()[-6:] if moment.utcoffset() else 'UTC'}"


def local_zone() -> tzinfo:
    import tzlocal

    try:
        return tzlocal.get_localzone()
    except (LookupError, ValueError):
        raise InputError(f"This machine's time zone is unknown. Name one: {EXAMPLE}.") from None


def in_utc(moment: datetime, zone: tzinfo | None) -> datetime:
    """A time in UTC. Python subtracts two times of one zone by the wall clock, which
    is wrong here.
    """
    return moment.replace(tzinfo=moment.tzinfo or zone or UTC).astimezone(UTC)


def _zone_named(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (LookupError, ValueError, OSError):
        for known in available_timezones():
            if known.casefold() == name.casefold():
                return ZoneInfo(known)
    raise InputError(f"There is no time zone {name!r}. Write it like America/New_York.")


def _free_form(rest: str, text: str) -> datetime:
    from dateutil import parser

    def zone_of(name: str | None, offset: int | None) -> int | None:
        if name and offset is None:
            raise InputError(f"{name} in {text!r} can mean several zones. Write it like {EXAMPLE}.")
        return offset

    def read(default: datetime, day_first: bool) -> datetime:
        return parser.parse(rest, default=default, dayfirst=day_first, tzinfos=zone_of)

    one, other = datetime(2000, 1, 1), datetime(2004, 3, 3, 1)
    moment, with_other_defaults = read(one, False), read(other, False)
    if moment.date() != with_other_defaults.date() or str(moment.year) not in rest:
        raise InputError(f"{text!r} needs a day, a month and a year in full, like {EXAMPLE}.")
    if not re.match(r"\d{4}", rest) and moment != read(one, True):
        raise InputError(f"In {text!r}, day and month could be swapped. Write it like {EXAMPLE}.")
    weekdays = {parser.parserinfo().weekday(word) for word in re.findall(r"[A-Za-z]+", rest)}
    if weekdays - {None, moment.weekday()}:
        raise InputError(f"In {text!r}, the date is a {moment:%A}. Mend the day or the date.")
    if moment.hour != with_other_defaults.hour:
        return datetime.combine(moment, time(23, 59), moment.tzinfo)
    return moment
