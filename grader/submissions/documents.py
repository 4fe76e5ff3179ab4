"""What was handed in besides code that runs, and whether it may hold an answer."""

import functools
import html
import mimetypes
import posixpath
import re
from collections.abc import Container, Iterable, Iterator
from functools import cached_property

from grader.course import Chapter
from grader.submissions.codebase import Codebase
from grader.submissions.decoding import Prose
from grader.submissions.given_data import without_data
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.uploads import Upload
from grader.text import one_line, shorten

_SETTINGS = (".md", ".toml", ".ini", ".json")
_TAG = re.compile(r"<(/?(?:p|br|div|li|tr|pre)\b)?[^<>]*>", re.IGNORECASE)
_BODY = re.compile(r'""".*?"""|(raise NotImplementedError)|\b(return)\b', re.DOTALL)
_LONGEST_ANSWER = 20_000
_MOST_STUBS = 100
"""Text with more copies of a stub is not searched to its end, so it counts as unread."""


class Documents:
    """The data of `chapters`, where it is as released, counts as read."""

    def __init__(
        self, upload: Upload, codebase: Codebase, chapters: Iterable[Chapter] = ()
    ) -> None:
        self._upload, self._codebase = without_data(upload, chapters), codebase
        self.names = [*self._upload.attachments, *upload.others]

    @cached_property
    def unread(self) -> list[str]:
        """The names of pictures, PDFs and other files that are no text."""
        kept = self._upload.attachments.items()
        # Of a file that was not kept, the name is all that there is to go by.
        return [name for name, content in kept if readable_text(name, content) is None] + [
            name
            for name in self._upload.others
            if not (_type_of(name).startswith("text/") or name.endswith(_SETTINGS))
        ]

    def defining(self, name: str) -> str | None:
        """Where text that is not run answers the exercise, and below that its first line."""
        word = re.escape(name)
        start = re.compile(
            rf"(def\s+{word}\s*\()|\b{word}\s*=\s*(?:lambda\b|[rR]?(?:\"{{3}}|'{{3}})\s*[^\s\"'])"
        )
        found = ((item, match) for item in self._prose(name) for match in start.finditer(item.text))
        for count, (prose, match) in enumerate(found):
            text = prose.text[match.start() : match.start() + _LONGEST_ANSWER]
            end = next((end for end in _BODY.finditer(text) if end[1] or end[2]), None)
            if not match[1] or (end and end[2]) or count == _MOST_STUBS:
                return _quoted(prose.place, text)
        stems = {posixpath.basename(path).partition(".")[0].lower(): path for path in self.names}
        return stems.get(name.lower())

    def below(self, source: Source, stub: Statement, exercises: Container[str]) -> str | None:
        """A Markdown cell with a picture, or with a derivation's mathematics, after the stub."""
        signs = ("![", "<img", *["="] * (stub.role == "constant"))
        later = (item.line for item in source.statements if item.line > stub.line and item.binds)
        end = next(later, len(source.lines))
        for prose in (item for item in source.code.prose if stub.line < item.line <= end):
            if any(word in exercises for word in set(re.findall(r"\w+", prose.text)) - stub.binds):
                break  # it introduces the next exercise
            if any(sign in prose.text for sign in signs):
                return _quoted(prose.place, prose.text)
        return None

    def _prose(self, word: str) -> Iterator[Prose]:
        for code in self._codebase.texts.values():
            yield from (item for item in code.prose if word in item.text)
        for source in self._codebase.mentioning(word):
            # Colab's export turns a Markdown cell into a string.
            for item in source.statements:
                if item.role == "code" and not item.binds and (text := source.string_value(item)):
                    yield Prose(source.where(item.line), text)
        for name, content in self._upload.attachments.items():
            if word.encode() in content and (text := readable_text(name, content)):
                yield Prose(name, text)


def readable_text(name: str, content: bytes) -> str | None:
    """All that the file says, if it is text: a page without its tags."""
    if is_for_the_eye(name) or content.startswith((b"%PDF", b"{\\rtf")) or b"\0" in content:
        return None
    text = content.decode("utf-8-sig", errors="replace")
    if _type_of(name) != "text/html":
        return text
    if "<img" in text:
        return None
    return html.unescape(_TAG.sub(lambda tag: "\n" if tag[1] else "", text))


def is_for_the_eye(name: str) -> bool:
    """Whether it is a picture or a laid-out document, which may be made of text all the same."""
    kind = _type_of(name)
    return kind.startswith("image/") or kind.endswith(("pdf", "postscript", "rtf", "rfc822"))


def _quoted(place: str, text: str) -> str:
    lines = [line for line in text[:2000].splitlines() if line.strip()][:8]
    return "\n    ".join([place, *(shorten(one_line(line), 200) for line in lines)])


def _type_of(name: str) -> str:
    kind, compression = _types().guess_type(f"./{name}")
    return "" if compression else kind or ""


@functools.cache
def _types() -> mimetypes.MimeTypes:
    """Python's own table, since the system's differs from machine to machine."""
    return mimetypes.MimeTypes()
