"""Splits a hand-in into the parts that are compared, and leaves out all that was released."""

import ast
import functools
import hashlib
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from grader.course import Course, Exercise
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_file, chapter_files
from grader.reports.answers import own_statements
from grader.reports.similarity import features
from grader.reports.similarity.features import Feature, Features, FeatureType
from grader.results import Verdict
from grader.submissions import Submission, Upload
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.submission import Answer
from grader.text import listed, without_spaces

REST, FILES = "outside the answers", "whole files"
"""The parts that are no exercise."""
_LONGEST = 20_000
"""So many characters of a part are compared."""
_FENCED = re.compile(r"^```\w*\n(.*?)^```", re.MULTILINE | re.DOTALL)
_PROMPT = re.compile(r"^ *(?:>>>|\.\.\.) ", re.MULTILINE)
_EXAMPLE = re.compile(rf"(?:{_PROMPT.pattern}.*\n)+", re.MULTILINE)

Placed = tuple[Source, Statement]


@dataclass(frozen=True)
class ComparedPart:
    text: str = ""
    language: Literal["code", "prose", "derivation"] = "prose"
    statements: int = 0
    """How many of the code's are the answer itself. Its helpers follow."""
    facts: tuple[tuple[Feature, str], ...] = ()
    """The features that are not in the text, each with its name."""


class Splitter:
    def __init__(self, course: Course, exercises: Sequence[Exercise]) -> None:
        self._course, self._exercises = course, exercises
        self._given = set(course.ids)
        """The functions that are no helpers of a student's own."""
        self._lines: set[str] = set()
        self._released: set[Feature] = set()
        for chapter in dict.fromkeys(item.chapter for item in exercises):
            stubs = chapter_file(chapter, chapter.exercises, solved=False)
            blocks = _FENCED.findall(chapter.lesson)
            examples = _EXAMPLE.findall(stubs) + ["".join(_EXAMPLE.findall(x)) for x in blocks]
            for code in (stubs, *blocks, *(_PROMPT.sub("", text) for text in examples)):
                self._released.update(features.of_code(code))
            for text in (stubs, chapter.lesson):
                words = (
                    features.of_words(text, sort)
                    for sort in (FeatureType.COMMENT, FeatureType.PROSE)
                )
                self._released.update(features.of_derivation(text), *words)
                self._lines.update(
                    map(without_spaces, f"{text}\n{_PROMPT.sub('', text)}".split("\n"))
                )
            self._given.update(re.findall(r"^(?:def|class) (\w+)", stubs, re.MULTILINE))
        self.features = functools.lru_cache(256)(self._features)

    def solutions(self) -> dict[str, ComparedPart]:
        files = chapter_files(self._exercises, solved=True).items()
        upload = Upload({path: text.encode() for path, text in files if path.endswith(".py")})
        return self.parts(upload, {})

    def parts(self, upload: Upload, verdicts: Mapping[str, Verdict]) -> dict[str, ComparedPart]:
        submission = Submission(upload, self._course.ids)
        parts: dict[str, ComparedPart] = {}
        used: set[Placed] = set()
        for exercise in self._exercises:
            kind = kind_of(exercise)
            answer, writing = kind.comparable(submission, exercise), None
            if isinstance(answer, Answer):
                used.update(statements := self._statements(answer))
                part = self._answer(answer, statements)
            else:
                part, writing = ComparedPart(_cut(answer or "")), kind.writing(submission, exercise)
            verdict = verdicts.get(exercise.id, Verdict("todo"))
            facts = list(_failures(exercise, verdict))
            if writing and writing.is_certain and not answer:
                kept = (path for path in writing.files if upload.attachments.get(path))
                facts += [((FeatureType.DOCUMENT, _digest(upload.attachments[x])), x) for x in kept]
            if part.text or facts or verdict.status == "passed":
                parts[exercise.id] = replace(part, facts=tuple(facts))
        sources = sorted({source for source, _ in used}, key=lambda item: item.path)
        if paths := [item.path for item in sources if item.path in upload.files]:
            rest = "\n".join(text for item in sources for text in self._rest(item, used))
            parts[REST] = ComparedPart(_cut(rest), "code")
            digests = frozenset(_digest(upload.files[path]) for path in paths)
            # One feature for each line of their own, since short files can be the same by chance.
            lines = {line for part in parts.values() for line in part.text.split("\n")}
            size, name = sum(not self._is_released(line) for line in lines), listed(paths)
            parts[FILES] = ComparedPart(
                facts=tuple(((FeatureType.FILES, (digests, k)), name) for k in range(size))
            )
        return parts

    def _features(self, part: ComparedPart) -> Features:
        if part.language == "code":
            found = features.of_code(part.text, part.statements)
        elif part.language == "derivation":
            found = features.of_derivation(part.text)
        else:
            found = features.of_words(part.text, FeatureType.PROSE)
        rows = enumerate(part.text.split("\n"), 1)
        given = {number for number, row in rows if self._is_released(row)}
        own = {x: at for x, at in found.items() if x not in self._released and not at <= given}
        return own | {feature: set() for feature, _ in part.facts}

    def _is_released(self, text: str) -> bool:
        return all(without_spaces(line) in self._lines for line in text.split("\n"))

    def _statements(self, answer: Answer) -> list[Placed]:
        """The answer and its helpers, but not the helpers of another exercise that it calls."""
        own = own_statements(answer)
        functions = [x for x in answer.reach if x[1].role == "function" and x not in own]
        helpers = [x for x in functions if x[1].binds.isdisjoint(self._given)]
        helpers += [x for x in answer.reach if x[1].role == "constant" and not answer.variables]
        foreign = _used([x for x in functions if x not in helpers], helpers) - _used(own, helpers)
        return list(dict.fromkeys([*own, *(x for x in helpers if x not in foreign)]))

    def _answer(self, answer: Answer, statements: Sequence[Placed]) -> ComparedPart:
        if (text := answer.text) is not None:
            return ComparedPart(_cut(text.strip("\n")), "derivation")
        own = sum(item.role != "function" for _, item in statements) if answer.variables else 1
        return ComparedPart(_cut("\n\n".join(map(self._text, statements))), "code", own)

    def _text(self, placed: Placed) -> str:
        """Without the docstring, if that is as it was released."""
        source, statement = placed
        lines, span, node = source.lines, statement.lines, statement.node
        own = lines[span]
        if isinstance(node, ast.FunctionDef) and ast.get_docstring(node, False) and node.body[1:]:
            first, last = node.body[0].lineno - 1, node.body[0].end_lineno or 0
            if self._is_released("\n".join(lines[first:last])):
                own = lines[span.start : first] + lines[last : span.stop]
        return textwrap.dedent("\n".join(own))

    def _rest(self, source: Source, used: set[Placed]) -> Iterator[str]:
        """Scratch work and loose comments. Other exercises may be from published solutions."""
        covered: set[int] = set()
        for statement in source.statements:
            span = range(len(source.lines))[statement.lines]
            is_free = (source, statement) not in used and covered.isdisjoint(span)
            covered.update(span)
            is_own = is_free and statement.binds.isdisjoint(self._given) and not statement.broken
            text = self._text((source, statement)) if is_own else ""
            if not self._is_released(text) and not text.endswith(":"):  # the test of an `if`
                yield text
        for number, line in enumerate(source.lines):
            if number not in covered and line.startswith("#") and not self._is_released(line):
                yield line


def _used(users: Sequence[Placed], helpers: Sequence[Placed]) -> set[Placed]:
    """The helpers that these statements name, directly or through each other."""
    found: set[Placed] = set()
    while users:
        words = {word for _, statement in users for word in statement.words}
        users = [x for x in helpers if x not in found and x[1].binds & words]
        found.update(users)
    return found


def _failures(exercise: Exercise, verdict: Verdict) -> Iterator[tuple[Feature, str]]:
    if verdict.status in ("failed", "error"):
        if verdict.behaviour:
            yield (FeatureType.WRONG, (exercise.id, verdict.behaviour)), ""
        if verdict.mistake:
            yield (FeatureType.WRONG, (exercise.id, verdict.mistake)), verdict.mistake


def _cut(text: str) -> str:
    """With one kind of line break, so that Python and the page number its lines alike."""
    return re.sub(r"\r\n?", "\n", text[:_LONGEST])


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()
