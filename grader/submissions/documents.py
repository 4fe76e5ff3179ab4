"""What was handed in besides code that runs, and whether it may hold an answer."""

import functools
import html
import mimetypes
import re
from collections.abc import Container, Iterator, Mapping
from functools import cached_property

from grader.course import Chapter
from grader.course.generated import is_unedited
from grader.submissions.codebase import Codebase
from grader.submissions.decoding import Prose
from grader.submissions.given_data import without_data
from grader.submissions.headings import headings_in
from grader.submissions.notebooks import cell_pictures
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.uploads import Upload, stem_of
from grader.text import one_line, shorten, without_spaces

_SETTINGS = (".toml", ".ini", ".json")
_COLLECTORS = "timestamp.txt"
"""A file that nbgrader's collector adds to the work."""
_TAG = re.compile(r"<(/?(?:p|br|div|li|tr|pre)\b)?[^<>]*>", re.IGNORECASE)
_BODY = re.compile(r'""".*?"""|(raise NotImplementedError)|\b(return)\b', re.DOTALL)
_LONGEST_ANSWER = 20_000
_MOST_STUBS = 100
"""Text with more copies of a stub is not searched to its end, so it counts as unread."""


class Documents:
    """The files of an upload that are not code. The course's unchanged data is left out."""

    def __init__(self, upload: Upload, codebase: Codebase, chapters: Mapping[str, Chapter]) -> None:
        self._upload, self._codebase = without_data(upload, chapters.values()), codebase
        self._chapters = chapters
        self._pictures: dict[str, dict[int, list[str]]] = {}
        self.names = [*self._upload.attachments, *upload.others]

    def named(self, exercise: str) -> list[str]:
        """The files whose stem is that id."""
        return [name for name in self.names if stem_of(name) == exercise.lower()]

    @cached_property
    def unclaimed(self) -> list[str]:
        """The names of the files that are no written question's answer."""
        stems = set(map(stem_of, self.names))
        homes = {home for name, home in self._chapters.items() if name.lower() in stems}
        claimed = {x.id.lower() for home in homes for x in home.exercises if x.takes_files}
        return [name for name in self.names if stem_of(name) not in claimed]

    @cached_property
    def unread(self) -> list[str]:
        """The unclaimed files that are not text, such as pictures and PDFs."""
        return [name for name in self.unclaimed if self._is_unread(name)]

    @cached_property
    def offered(self) -> list[str]:
        """The unclaimed files in which the student may have written something."""
        return [name for name in self.unclaimed if not self._is_given(name)]

    def _is_unread(self, name: str) -> bool:
        if name in self._upload.attachments:
            return readable_text(name, self._upload.attachments[name]) is None
        # The first format kept only names. A file that did not fit is among the upload's problems.
        return not (_type_of(name).startswith("text/") or name.endswith((".md", *_SETTINGS)))

    def _is_given(self, name: str) -> bool:
        if name.endswith(_SETTINGS) or name == _COLLECTORS:
            return True
        if name not in self._upload.attachments or self._is_unread(name):
            return False
        text = readable_text(name, self._upload.attachments[name]) or ""
        return is_unedited(text.replace("\r\n", "\n")) or without_spaces(text) in self._given_texts

    @cached_property
    def _given_texts(self) -> set[str]:
        return {"", *(without_spaces(item.lesson) for item in set(self._chapters.values()))}

    def pictures(self, path: str, cell: int) -> list[str]:
        """The pictures of a notebook's cell, in Base64."""
        if path not in self._pictures:
            self._pictures[path] = cell_pictures(self._upload.files[path])
        return self._pictures[path].get(cell, [])

    def assigning(self, name: str) -> str | None:
        """Where text that is not run gives the name a value, as in `bits = 1` or `bits: 1`."""
        line = re.compile(rf"(?m)^[^\w\n]{{0,9}}{name}[*` \t]*[=:][ \t]*(?!None\b)\S.*")
        for prose in self._prose(name):
            is_given = prose.place in self.names and self._is_given(prose.place)
            if (
                is_given
                or headings_in(prose.text)
                or without_spaces(prose.text) in self._given_texts
            ):
                continue
            if found := line.search(prose.text):
                return quoted(prose.place, found[0])
        return None

    def defining(self, name: str) -> str | None:
        """Quote text that is not run and that seems to answer the exercise, if there is any."""
        word = re.escape(name)
        start = re.compile(
            rf"(def\s+{word}\s*\(|class\s+{word}\s*[(:])"
            rf"|\b{word}\s*=\s*(?:lambda\b|[rR]?(?:\"{{3}}|'{{3}})\s*[^\s\"'])"
        )
        found = ((item, match) for item in self._prose(name) for match in start.finditer(item.text))
        for count, (prose, match) in enumerate(found):
            text = prose.text[match.start() : match.start() + _LONGEST_ANSWER]
            end = next((end for end in _BODY.finditer(text) if end[1] or end[2]), None)
            if not match[1] or (end and end[2]) or count == _MOST_STUBS:
                return quoted(prose.place, text)
        return next(reversed(self.named(name)), None)

    def below(self, source: Source, stub: Statement, exercises: Container[str]) -> str | None:
        """A Markdown cell with a picture, or with a derivation's mathematics, after the stub."""
        signs = ("![", "<img", "=") if stub.role == "constant" else ("![", "<img")
        later = (item.line for item in source.statements if item.line > stub.line and item.binds)
        end = next(later, len(source.lines))
        for prose in (item for item in source.code.prose if stub.line < item.line <= end):
            words = set(re.findall(r"\w+", prose.text)) - stub.binds
            if headings_in(prose.text) or any(word in exercises for word in words):
                break  # it introduces the next exercise
            if any(sign in prose.text for sign in signs):
                return quoted(prose.place, prose.text)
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
    """The file's text, with HTML tags removed. None if it is not text, or has pictures."""
    if is_visual_document(name) or content.startswith((b"%PDF", b"{\\rtf")) or b"\0" in content:
        return None
    text = content.decode("utf-8-sig", errors="replace")
    if _type_of(name) != "text/html":
        return text
    if "<img" in text:
        return None
    return html.unescape(_TAG.sub(lambda tag: "\n" if tag[1] else "", text))


def is_visual_document(name: str) -> bool:
    """Whether it is a picture or a laid-out document, even in a text format such as SVG."""
    kind = _type_of(name)
    return kind.startswith("image/") or kind.endswith(("pdf", "postscript", "rtf", "rfc822"))


def quoted(place: str, text: str) -> str:
    lines = [line for line in text[:2000].splitlines() if line.strip()][:8]
    return "\n    ".join([place, *(shorten(one_line(line), 200) for line in lines)])


def _type_of(name: str) -> str:
    kind, compression = _types().guess_type(f"./{name}")
    return "" if compression else kind or ""


@functools.cache
def _types() -> mimetypes.MimeTypes:
    """Python's own table of media types, since the system's differs from machine to machine."""
    return mimetypes.MimeTypes()
