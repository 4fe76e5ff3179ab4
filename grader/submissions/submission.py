"""Finds each exercise's answer, by its name, in whatever files were handed in."""

import ast
import copy
import dataclasses
import posixpath
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from grader.course import Chapter
from grader.results import Verdict
from grader.submissions import variable_spans
from grader.submissions.cells import may_share_globals
from grader.submissions.codebase import Codebase
from grader.submissions.documents import Documents
from grader.submissions.names import ANY
from grader.submissions.reach import Reach, may_make_function, reach_of, reach_of_variables
from grader.submissions.sources import Source
from grader.submissions.statements import Statement
from grader.submissions.uploads import Upload
from grader.text import listed, some

_MAKES_NAMES = re.compile(r"\b(exec|globals|locals|setattr|vars)\(")
_STUB_LINE = re.compile(r"^[ \t]*raise NotImplementedError.*", re.MULTILINE)
"""nbgrader leaves this line in a derivation's string. The student did not write it."""


@dataclass(frozen=True, eq=False)
class Answer:
    """A definition, with all that it reaches."""

    source: Source
    statement: Statement
    home: Source
    """The file in whose globals it is called: its own, unless another file runs that one."""
    reach: Reach
    inner: str = ""
    """The place of another file's function of the same name, which it is taken to call."""
    variables: tuple[str, ...] = ()
    span: range = range(0)
    """The positions of the statements that assign those variables."""

    @property
    def end(self) -> int:
        """The position of the statement before which its variables are read."""
        return self.span.stop

    @property
    def text(self) -> str | None:
        """A derivation's lines, if the answer is a plain string."""
        text = self.source.string_value(self.statement)
        return text and _STUB_LINE.sub("", text)

    def texts(self) -> list[str]:
        """The statements that it reaches in its own file, and then each module whole."""
        source = self.source
        reached = {item.line: item for home, item in self.reach if home is source}
        names: dict[int, set[str]] = {line: set() for line in reached}
        for item in source.statements:  # a line of imports is several statements
            names.get(item.line, set()).update(item.writes)
        # By name, so that the same code is the same text in whatever order its cells were run.
        lines = sorted(reached, key=lambda line: min(names[line], default="~"))
        own = "\n".join(source.text_of(reached[line]) for line in lines)
        return [own, *(item.code.text for item in self.reach.positions if item is not source)]


class Submission:
    """An upload, parsed a file at a time, as names are looked for in it.

    `chapters` maps each exercise to its chapter, which tells an answer from a helper of the same
    name. Questions and variables are kept apart, since to other code they are ordinary variables.
    """

    def __init__(self, upload: Upload, chapters: Mapping[str, Chapter] | None = None) -> None:
        self.upload, chapters = upload, chapters or {}
        self.questions = {x: home for x, home in chapters.items() if x in home.question_ids}
        asked = ((home, home.variables.get(x, ())) for x, home in chapters.items())
        self.variables = {name: home for home, names in asked for name in names}
        apart = self.questions | self.variables
        self.chapters = {x: home for x, home in chapters.items() if x not in apart}
        self.codebase = Codebase(upload, self.chapters, self.variables)
        self.documents = Documents(upload, self.codebase, chapters)
        unreadable = self.codebase.unreadable.items()
        self.problems = [
            *upload.problems,
            *(why for path, why in unreadable if path in upload.files),
        ]
        self.passed: set[str] = set()
        """The exercises whose pass is kept from an earlier attempt."""
        self._answers: dict[str, Answer | Verdict] = {}
        self._spans: dict[str, dict[Source, variable_spans.VariableSpan]] = {}
        self._reaches: dict[tuple[Source, str], Reach] = {}

    def answer(self, name: str) -> Answer | Verdict:
        """The answer to run or read, or the verdict if there is none."""
        if name in self.variables:
            name = self.variables[name].variables[name][0]
        if name not in self._answers:
            self._answers[name] = self._find(name)
        return self._answers[name]

    def with_given(self, name: str, given: Collection[str]) -> "Submission":
        """A copy in which `name` skips the code that only sets the `given` exercises' variables."""
        other = copy.copy(self)
        if isinstance(answer := self.answer(name), Answer) and answer.variables:
            other._answers = self._answers | {name: self._value(answer.source, name, given)}
        return other

    def places_to_read(self, name: str) -> list[int]:
        """The positions at which an exercise's variables may change. Its own end is first."""
        answer = self.answer(name)
        assert isinstance(answer, Answer)
        found = self.spans(name)[answer.source]
        return list(
            dict.fromkeys(
                [answer.end, *variable_spans.changes(answer.source, answer.variables, found)]
            )
        )

    def spans(self, name: str) -> dict[Source, variable_spans.VariableSpan]:
        """Where each file sets an exercise's variables.

        If any has its heading, only those count.
        """
        if name not in self._spans:
            chapter = self.variables[name]
            sources = (
                x for word in chapter.variables[name] for x in self.codebase.mentioning(word)
            )
            found = {x: variable_spans.span_of(x, chapter, name, self.chapters) for x in sources}
            found = {source: item for source, item in found.items() if item.positions}
            self._spans[name] = {x: item for x, item in found.items() if item.is_stated} or found
        return self._spans[name]

    def _value(self, source: Source, name: str, given: Collection[str] = ()) -> Answer:
        names, found = self.variables[name].variables[name], self.spans(name)[source]
        own = (source.statements[x] for x in found.positions if x in found.span)
        # Python never ran a later try that has a syntax error.
        *_, statement = sorted(own, key=lambda item: (not item.broken, name in item.writes))
        spans = {
            word: self.spans(other)[source].span
            for other in given
            if other in self.variables and source in self.spans(other)
            for word in self.variables[other].variables[other]
        }
        reach = reach_of_variables(self.codebase, source, names, found.span, self.chapters, spans)
        return Answer(source, statement, source, reach, variables=names, span=found.span)

    def has_attempted(self, name: str) -> bool:
        """Whether the name is really defined. Scratch work such as `auc = score(y)` is not."""
        statements = (item for _, item in self._definitions(name))
        return any(name in item.binds and _is_written(item, name) for item in statements)

    def may_answer(self, name: str) -> bool:
        """Whether some code may prove to be an answer, right or wrong."""
        return bool(self._definitions(name))

    def version(self, name: str) -> object:
        """A value that is equal for two submissions if a person would give them the same score."""
        if isinstance(answer := self.answer(name), Answer):
            reach = answer.reach
            is_whole = not (reach.unreadable or reach.undefined or self.problems)
            return reach.version(), is_whole or self.non_code_version()
        sources = (self._answer(*item, name).reach.version() for item in self._definitions(name))
        return frozenset(sources), answer.status == "review" and self.non_code_version()

    def non_code_version(self) -> object:
        """The prose and the other files, as a value to compare."""
        prose = (item.text for code in self.codebase.texts.values() for item in code.prose)
        unread = (self.upload.files.get(path) for path in self.codebase.unreadable)
        return frozenset(
            [*self.upload.attachments.values(), *unread, *prose, *self.documents.names]
        )

    def calls(self, name: str, other: str) -> bool:
        """Whether the answer to `name` may reach `other`, directly or through further code."""
        if not isinstance(answer := self.answer(name), Answer):
            return False
        if other not in self.variables:
            return other in answer.reach.names
        names = self.variables[other].variables[other]
        return any(not item.reads.isdisjoint(names) for _, item in answer.reach)

    def chapters_of(self, source: Source) -> set[Chapter]:
        """The chapters whose exercises the file answers.

        A helper with an exercise's name, such as a network's own `sigmoid`, does not count. It is a
        helper if another chapter's exercise uses it, or if the file is in another chapter's folder.
        """
        names = [
            name
            for name in source.writers.keys() & self.chapters.keys()
            if any(x.role == "stub" or _is_defined(x, name) for x in source.binding(name))
        ]
        folders = {item.folder.name: item for item in self.chapters.values()}
        home = folders.get(posixpath.basename(posixpath.dirname(source.path)))
        chapters = {self.chapters[name] for name in names}
        if len(chapters.union(filter(None, [home]))) < 2:
            return chapters
        users = {name: home for item in source.statements for name in item.effects.functions}
        users |= {name: self.chapters[name] for name in names}
        helpers = {
            other
            for name, chapter in users.items()
            if chapter is not None
            for other in self._reach(source, name).names.intersection(names)
            if self.chapters[other] != chapter
        }
        return {self.chapters[name] for name in names if name not in helpers}

    def without_helpers(self, name: str, sources: list[Source]) -> list[Source]:
        """The files in which the name is not just a helper, or all if there are none."""
        if len(sources) < 2:
            return sources
        # As in `def entropy(labels): return utils.entropy(shares(labels))`.
        reached = {
            other
            for source in sources
            for other, wanted in self._reach(self._home(source), name).imported
            if wanted == name and other is not source
        }
        chapter = self.chapters.get(name)
        own = [item for item in sources if item not in reached]
        return (
            [x for x in own if chapter is None or chapter in self.chapters_of(x)] or own or sources
        )

    def _find(self, name: str) -> Answer | Verdict:
        definitions = dict(self._definitions(name))
        if not definitions:
            return self.absent(name)
        sources = list(definitions)
        sources = sources if name in self.variables else self.without_helpers(name, sources)
        answers = [self._answer(source, definitions[source], name) for source in sources]
        if len(answers) > 1 and len({item.reach.version() for item in answers}) > 1:
            places = listed(item.source.where(item.statement.line) for item in answers[:5])
            return Verdict("review", f"There are different answers in {places}. Keep one of them.")
        answer = answers[0]
        if broken := answer.statement.broken:
            return Verdict("error", f"{broken.error}\n{answer.source.quote(broken.error_line)}")
        if answer.reach.ambiguous_imports:
            paths = answer.reach.ambiguous_imports[0]
            return Verdict("review", f"It may import {some(paths, 5)}, which differ. Keep one.")
        for source in definitions.keys() - {answer.source}:
            if (source, name) in answer.reach.imported:
                return dataclasses.replace(answer, inner=source.where(definitions[source].line))
        return answer

    def _answer(self, source: Source, statement: Statement, name: str) -> Answer:
        if name in self.variables:
            return self._value(source, name)
        if source.string_value(statement) is not None:
            alone = Reach({source: {source.statements.index(statement)}})
            return Answer(source, statement, source, alone)
        return Answer(source, statement, home := self._home(source), self._reach(home, name))

    def _reach(self, source: Source, name: str) -> Reach:
        if (source, name) not in self._reaches:
            self._reaches[source, name] = reach_of(self.codebase, source, name, self.chapters)
        return self._reaches[source, name]

    def _home(self, source: Source) -> Source:
        return self._hosts.get(source.path, source)

    @cached_property
    def _hosts(self) -> dict[str, Source]:
        """For each file that another file runs in its own globals, that other file."""
        codebase = self.codebase
        paths = codebase.own_paths if len(codebase.texts) > 1 else []
        hosts = (codebase.source(x) for x in paths if may_share_globals(codebase.texts[x].text))
        return {
            path: source
            for source in hosts
            for statement in source.statements
            for request in statement.imports
            if request.shares_globals
            for path in codebase.module(source, request)
        }

    def _definitions(self, name: str) -> list[tuple[Source, Statement]]:
        """Each file's last definition that is no stub. A `def` beats an assignment or an import."""
        if name in self.variables:
            return [(x, x.statements[own.positions[-1]]) for x, own in self.spans(name).items()]
        written, made, imported = [], [], []
        for source in self.codebase.mentioning(name):
            named = source.binding(name)
            # Python never ran a later try that has a syntax error.
            tries = sorted((x for x in named if _is_written(x, name)), key=lambda x: not x.broken)
            functions = [x for x in tries if not (x.broken or isinstance(x.value, ast.Constant))]
            if tries:
                written.append((source, (functions or tries)[-1]))
            elif assigned := [x for x in named if x.role == "code" and may_make_function(x, name)]:
                made.append((source, assigned[-1]))
            for item in (source.statements[index] for index in source.writers.get(name, ())):
                if item.role == "import" and self.codebase.module(source, item.imports[0]):
                    imported.append((source, item))
        imported = [item for item in imported if self._is_filled_in(item[0], name)]
        return written or made or imported or self._dynamic_definitions(name)

    def _dynamic_definitions(self, name: str) -> list[tuple[Source, Statement]]:
        """Code that may define the name indirectly, as `globals().update(...)` does."""
        codebase, found = self.codebase, {}
        for source in codebase.mentioning(name) + self._dynamic_sources:
            stores = source.writers.get(name, []) + source.writers.get(ANY, [])
            for item in (source.statements[index] for index in stores):
                if item.effects.stores & {name, ANY}:
                    found[source] = item
            if source in self._dynamic_sources and ANY in source.later_changers:
                found[source] = source.statements[source.later_changers[ANY][0]]
        return list(found.items())

    @cached_property
    def _dynamic_sources(self) -> list[Source]:
        texts = self.codebase.texts.items()
        words = {word[0] for _, code in texts for word in _MAKES_NAMES.finditer(code.text)}
        return list(dict.fromkeys(item for x in words for item in self.codebase.mentioning(x)))

    def _is_filled_in(self, source: Source, name: str) -> bool:
        """Whether an import brings more than a stub under that name."""
        reach = self._reach(source, name)
        return bool(reach.unreadable) or any(x.role in ("function", "code") for _, x in reach)

    def absent(self, name: str) -> Verdict:
        """The verdict where no code answers the exercise."""
        stubs = [(s, x) for s in self.codebase.mentioning(name) for x in s.binding(name)]
        if problems := self.problems or ([] if stubs else self._signs_of_damage):
            place = self.documents.defining(name)
            return Verdict("review", " ".join(problems[:3]) + (f" See {place}" if place else ""))
        places = (self.documents.below(source, stub, self.chapters) for source, stub in stubs)
        if place := self.documents.defining(name) or next(filter(None, places), None):
            return Verdict("review", f"The answer may stand in text that is not run: {place}")
        if unread := self.documents.unread:
            held = f"No code answers it, but {some(unread, 5)} may, which the judge cannot read."
            return Verdict("review", held)
        return Verdict("todo", "Not started." if stubs else f"No file defines {name}.")

    @cached_property
    def _signs_of_damage(self) -> list[str]:
        """Signs that what arrived is not what the student meant to hand in."""
        texts = {path: code.text for path, code in self.codebase.texts.items()}
        if not (written := [path for path, text in texts.items() if text.strip()]):
            found = [f"{path} is empty" for path in texts]
            found += [f"{name} is no .py file or notebook" for name in self.documents.unclaimed]
            if self.documents.names and not found:
                return []
            return [f"There is no code: {listed(found[:5] or ['nothing was handed in'])}."]
        unfinished = [self.codebase.source(path) for path in written if texts[path][-1] != "\n"]
        return [
            f"{source.path} ends in mid-statement, as if it was cut off."
            for source in unfinished
            if source.statements and _is_cut_off(source)
        ]


def _is_cut_off(source: Source) -> bool:
    last = source.statements[-1]
    return last.role == "broken" or (last.role == "stub" and source.text.rstrip()[-1] in "\"'")


def _is_written(statement: Statement, name: str) -> bool:
    value = statement.value
    if isinstance(value, ast.Constant) and isinstance(value.value, str):
        return bool(re.search(r"^[ \t]*[^\s#]", _STUB_LINE.sub("", value.value), re.MULTILINE))
    is_class = isinstance(statement.node, ast.ClassDef)
    is_defined = (is_class or name in statement.effects.functions) and statement.role != "stub"
    return is_defined or isinstance(value, ast.Lambda) or statement.role == "broken"


def _is_defined(statement: Statement, name: str) -> bool:
    """Whether the statement is an attempt or a derivation's stub, and not scratch work."""
    is_text = isinstance(getattr(statement.value, "value", None), str)
    return is_text or _is_written(statement, name)
