"""All the code of an upload, parsed a file at a time, and which file an import means."""

import ast
import dataclasses
import os
import posixpath
import re
import sys
from collections import defaultdict
from collections.abc import Container, Mapping
from functools import cached_property

from grader.course import Chapter
from grader.course.definitions import definitions_of
from grader.submissions.decoding import FileText, UnreadableFile, decode
from grader.submissions.names import ANY, Import
from grader.submissions.sources import Source, parse
from grader.submissions.statements import Statement, leaves_unwritten
from grader.submissions.uploads import Upload
from grader.submissions.variable_spans import is_gap

_WORD = re.compile(r"[^\W_]+")
_ENDING = re.compile(r"(/__init__)?(\.py)?\.(py|ipynb|ipy)$")


class Codebase:
    def __init__(
        self,
        upload: Upload,
        chapters: Mapping[str, Chapter] | None = None,
        variables: Container[str] = (),
    ) -> None:
        self._chapters, self._variables = chapters or {}, variables
        self.texts: dict[str, FileText] = {}
        self.unreadable: dict[str, str] = {}
        """The files that cannot be read, each with a sentence that says why."""
        self._libraries = upload.libraries.keys() - upload.files.keys()
        self._sources: dict[str, Source] = {}
        self._modules: dict[tuple[str, str, str | None], list[str]] = {}
        for path, content in (upload.libraries | upload.files).items():
            try:
                self.texts[path] = code = decode(path, content)
                self.texts |= {
                    f"{path}/{name}": FileText(text) for name, text in code.written.items()
                }
            except UnreadableFile as error:
                self.unreadable[path] = str(error)

    def source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = source = parse(path, self.texts[path])
            source.statements = list(map(self._with_role, source.statements))
        return self._sources[path]

    def _with_role(self, statement: Statement) -> Statement:
        """Mark unfinished classes and `X = ...` as stubs. Telling those needs the course."""
        node = statement.node
        if self._variables and is_gap(statement, self._variables):
            return dataclasses.replace(statement, role="stub")
        if isinstance(node, ast.ClassDef) and node.name in self._chapters and not statement.broken:
            definition = definitions_of(self._chapters[node.name]).get(node.name)
            if definition and leaves_unwritten(node, (body.name for body in definition.bodies)):
                return dataclasses.replace(statement, role="stub")
        return statement

    def reuse(self, earlier: "Codebase") -> None:
        """Take over the parsing of every file that is the same in an earlier version."""
        for path, source in earlier._sources.items():
            if self.texts.get(path) == source.code:
                self._sources[path] = source

    @property
    def own_paths(self) -> list[str]:
        """The paths of the files that may hold answers."""
        return [path for path in self.texts if path not in self._libraries]

    def mentioning(self, word: str) -> list[Source]:
        """The files that may hold answers and that contain the word."""
        paths = (path for path, code in self.texts.items() if word in code.text)
        return [self.source(path) for path in paths if path not in self._libraries]

    def module(self, importer: Source, request: Import) -> list[str]:
        """The student's file that the import means. Several, if the hand-in cannot tell which."""
        key = importer.path, request.module, request.name
        if key not in self._modules:
            self._modules[key] = self._find(importer, request)
        return self._modules[key]

    def _find(self, importer: Source, request: Import) -> list[str]:
        written = request.module.replace("\\", "/")
        wanted = _ENDING.sub("", written) if request.is_run else written.replace(".", "/")
        words = _WORD.findall(last := wanted.rpartition("/")[2].lower())
        alike = min((self._by_word.get(word, []) for word in words), key=len, default=[])
        if not (stems := {path: _stem(path) for path in alike if path != importer.path}):
            return []
        exact = [path for path, stem in stems.items() if stem.endswith(f"/{wanted}")]
        # Of a script and a notebook of one name, the script is meant unless it says otherwise.
        exact = [path for path in exact if path.endswith(_suffix(written))] or exact
        around = (importer.path, posixpath.dirname(importer.path))
        beside = [path for root in around for path in exact if _lies_in(stems[path], root, wanted)]
        if not request.is_run and wanted.partition("/")[0] in sys.stdlib_module_names:
            return [path for path in beside[:1] if self._provides(path, importer, request)]
        if beside:
            return beside[:1]
        # An upload loses its folders, and a download or an LMS adds to a name: `utils (1).py`.
        named = re.compile(rf"(?<![^\W_]){re.escape(last)}(?![^\W_])[^/]*$", re.IGNORECASE)
        renamed = [
            path
            for path, stem in stems.items()
            if path not in exact and named.search(stem)
            if request.name == ANY or self._provides(path, importer, request)
        ]
        found = exact + [path for path in renamed if path.endswith(".py") or not exact]
        nearness = {path: _shared_folders(path, importer.path) for path in found}
        nearest = max(nearness.values(), default=0)
        return [path for path in found if nearness[path] == nearest]

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        """The paths of the files, by each word of their names."""
        paths = defaultdict(list)
        for path in [*self.texts, *self.unreadable]:
            for word in set(_WORD.findall(_stem(path).rpartition("/")[2].lower())):
                paths[word].append(path)
        return paths

    def _provides(self, path: str, importer: Source, request: Import) -> bool:
        """Whether the file defines something that the importer may want of it."""
        if path in self.unreadable:
            return True
        source = self.source(path)
        if request.name not in (None, ANY):
            return request.name in source.writers or ANY in source.writers
        # Two files that both import numpy have nothing to do with each other for that.
        imported = set().union(*(item.effects.imports for item in importer.statements))
        wanted = source.writers.keys() & importer.mentions.keys()
        return any(source.binding(name) or name not in imported for name in wanted)


def _stem(path: str) -> str:
    return "/" + _ENDING.sub("", path)


def _suffix(written: str) -> str:
    return ".ipynb" if written.endswith(".ipynb") else ".py"


def _lies_in(stem: str, folder: str, wanted: str) -> bool:
    return stem == posixpath.join("/", folder, wanted)


def _shared_folders(path: str, other: str) -> int:
    return len(os.path.commonprefix([path.split("/")[:-1], other.split("/")]))
