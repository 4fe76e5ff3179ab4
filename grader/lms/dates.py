"""A time as an LMS writes it, in the language of whoever made the download."""

import functools
import re
from datetime import datetime

YEAR = re.compile(r"(?<!\d)(19|20)\d\d(?!\d)")


@functools.lru_cache(maxsize=1024)
def written_time(text: str) -> datetime | None:
    """The time on the writer's clock, with no zone. None unless the text can mean only one."""
    if len(text) > 100 or not (YEAR.search(text) and re.search(r"\d[:.h]\d\d", text)):
        return None
    for form in ("%A, %d %B %Y, %I:%M %p", "%A, %B %d, %Y, %I:%M %p", "%b %d, %Y %I:%M %p"):
        try:  # English is read a hundred times as fast like this
            return datetime.strptime(text, form)
        except ValueError:
            continue
    import dateparser

    orders = ["YMD"] if YEAR.match(text) else ["DMY", "MDY"]
    found = {
        dateparser.parse(text, settings={"STRICT_PARSING": True, "DATE_ORDER": order})
        for order in orders
    } - {None}
    moment = found.pop() if len(found) == 1 else None
    return moment and moment.replace(tzinfo=None)
