"""The faults that show in a course's files without running any of them."""

import ast
import difflib
import importlib.util
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from grader.course import Chapter, Course, Exercise, SourceCourse
from grader.course.definitions import definitions_of, given_code
from grader.course.findings import Advice
from grader.course.loading import chapter_name
from grader.course.parsing import parse_python, place, read_text
from grader.course.pictures import MAX_PICTURE_BYTES, oversized_pictures
from grader.course.questions import GENERATORS, QUESTIONS
from grader.errors import InputError
from grader.kinds import kind_of
from grader.kinds.handouts import chapter_file
from grader.projects.catalogue import offered_projects

_CHAPTER_FILES = (
    "checks.py",
    "rules.py",
    "exercises.toml",
    "mistakes.toml",
    "derivations.toml",
    QUESTIONS,
    GENERATORS,
)
_SHORT = 12
_UNSEEDED = re.compile(r"((np|numpy)\.)?random\.(?!Generator|seed|Random|default_rng)\w+")


def lint_course(course: SourceCourse, exercises: Sequence[Exercise]) -> Iterator[str]:
    yield from layout_faults(course, exercises)
    for chapter in dict.fromkeys(exercise.chapter for exercise in exercises):
        yield from chapter_faults(course, chapter)


def layout_faults(course: SourceCourse, exercises: Sequence[Exercise]) -> Iterator[str]:
    """Files that belong to no chapter, and chapters that hold no exercise."""
    if len(exercises) < len(course.ids):
        return
    folders = {chapter.folder for chapter in course.chapters}
    for folder in sorted(set(course.folder.iterdir()) - folders - {course.reference}):
        for name in [name for name in _CHAPTER_FILES if (folder / name).exists()][:1]:
            yield (
                f"{folder / name}:1: {folder.name} is no chapter. Give it a lesson.md, or name "
                f"{chapter_name(folder)} under `take` in course.toml, or delete the folder."
            )
    used = {chapter.reference for chapter in course.chapters}
    for path in sorted(course.reference.glob("[!_.]*.py")):
        if path not in used:
            yield (
                f"{path}:1: no chapter is called {path.stem}. Write "
                f"{course.folder / f'NN_{path.stem}' / 'lesson.md'}, or delete this file."
            )
    for chapter in course.chapters:
        if not chapter.ids:
            yield (
                f"{chapter.folder / 'lesson.md'}:1: the chapter has no exercise. Write a function "
                f"in {course.reference}/{chapter.name}.py or a {QUESTIONS}, or delete the folder."
            )


def chapter_faults(course: Course, chapter: Chapter) -> Iterator[str]:
    try:
        definitions_of(chapter)
        yield from _misnamed_files(chapter)
        yield from _large_pictures(chapter)
        if chapter.reference:
            yield from _bad_imports(course, chapter.reference, course.packages)
            yield from _given_ids(course, chapter)
            yield from _answers_in_helpers(chapter)
        for path in chapter.files("rules.py"):
            yield from _bad_imports(course, path, (*course.packages, "grader"))
        for path in chapter.files("checks.py"):
            yield from _lost_tests(path)
            yield from _unseeded_cases(path)
        for exercise in chapter.exercises:
            yield from kind_of(exercise).lint(exercise)
        offered_projects(course, chapter)
        chapter_file(chapter, chapter.exercises, solved=False)
        yield from _leaks(chapter)
    except InputError as error:
        yield str(error)


def _tree(path: Path) -> ast.Module:
    return parse_python(read_text(path), path)


def _large_pictures(chapter: Chapter) -> Iterator[str]:
    statements = "\n".join(str(item.spec.get("statement", "")) for item in chapter.exercises)
    for text, folder in ((chapter.lesson, chapter.lesson_folder), (statements, chapter.folder)):
        for path in oversized_pictures(text, folder):
            yield Advice(
                f"{path}:1: this picture is past the limit of {MAX_PICTURE_BYTES // 10**6} MB, "
                "so students do not get it. Make it smaller."
            )


def _misnamed_files(chapter: Chapter) -> Iterator[str]:
    absent = [name for name in _CHAPTER_FILES if not (chapter.folder / name).exists()]
    for path in sorted(chapter.folder.glob("[!.]*.*")):
        for name in difflib.get_close_matches(path.name.lower(), absent, n=1, cutoff=0.8):
            if path.name not in _CHAPTER_FILES:
                yield f"{path}:1: nothing reads this file. Rename it {name}."


def _bad_imports(course: Course, path: Path, allowed: tuple[str, ...]) -> Iterator[str]:
    for node in ast.walk(_tree(path)):
        if not isinstance(node, ast.Import | ast.ImportFrom):
            continue
        names = [alias.name for alias in node.names]
        if isinstance(node, ast.ImportFrom):
            names = ["" if node.level else str(node.module)]
        for top in (name.partition(".")[0] for name in names):
            if top in allowed or top in sys.stdlib_module_names:
                continue
            where = f"{path}:{node.lineno}"
            is_own = top in ("", "reference", "grader", *(item.name for item in course.chapters))
            if is_own:
                yield (
                    f"{where}: students get this file alone, so it imports no other of the course. "
                    "Drop this import, and pass what it needs as an argument."
                )
            else:
                install = "" if importlib.util.find_spec(top) else ", and install it"
                settings = place(course.folder / "course.toml", "packages")
                yield (
                    f"{where}: the course does not allow {top}. Drop the import, or add "
                    f'"{top}" to `packages` ({settings}){install}.'
                )


def _given_ids(course: Course, chapter: Chapter) -> Iterator[str]:
    for name, names in chapter.variables.items():
        if len(chapter.places(name)) > 1 or (name in course.ids and name != names[0]):
            yield f"{chapter.places(name)[0]}: two exercises ask for {name}. Rename it in one."
    for node in ast.parse(chapter.source).body:
        targets = [target.id for target in getattr(node, "targets", []) if type(target) is ast.Name]
        is_given_class = isinstance(node, ast.ClassDef) and node.name not in chapter.class_ids
        for name in [getattr(node, "name", "")] if is_given_class else targets:
            if name in course.ids and name not in chapter.variables:
                yield f"{chapter.reference}:{node.lineno}: {name} is an exercise's id. Rename it."


def _lost_tests(path: Path) -> Iterator[str]:
    seen: dict[str, int] = {}
    for node in _tree(path).body:
        if isinstance(node, ast.FunctionDef) and node.name.startswith("test"):
            if node.name in seen:
                yield (
                    f"{path}:{node.lineno}: this {node.name} replaces the one at line "
                    f"{seen[node.name]}. Add to its name, as in {node.name}_more."
                )
            seen[node.name] = node.lineno


def _unseeded_cases(path: Path) -> Iterator[str]:
    calls = [node for node in ast.walk(_tree(path)) if isinstance(node, ast.Call)]
    names = {call: ast.unparse(call.func) for call in calls}
    is_seeded = any(name.endswith("random.seed") for name in names.values())
    for call, name in names.items():
        is_fresh = name.endswith(("default_rng", "Random")) and not (call.args or call.keywords)
        if is_fresh or (_UNSEEDED.fullmatch(name) and not is_seeded):
            yield (
                f"{path}:{call.lineno}: {name} gives other cases on every run, so equal work could "
                "get unequal grades. Draw from `rng`."
            )


def refuse_leaks(chapter: Chapter) -> None:
    """Raise InputError on a leak. A release calls this, as its author may never run `build`."""
    helpers = _answers_in_helpers(chapter) if chapter.reference else ()
    for finding in (*_leaks(chapter), *helpers):
        if not isinstance(finding, Advice):
            raise InputError(finding)


def _leaks(chapter: Chapter) -> Iterator[str]:
    whole_chapter = {item.id: item for item in (chapter.origin or chapter).exercises}
    whole_chapter |= {item.id: item for item in chapter.exercises}
    answers = [(x.id, text) for x in whole_chapter.values() for text in kind_of(x).secrets(x)]
    paths = [*chapter.files("lesson.md")[-1:], *chapter.files("rules.py")]
    shipped = {str(path): read_text(path) for path in paths}
    shipped[str(chapter.reference)] = given_code(chapter)
    for path, text in shipped.items():
        lines = [_without_comments(line) for line in text.split("\n")]
        whole = "".join(lines)
        for name, answer in answers:
            if (answer := _without_comments(answer)) and answer in whole:
                before = "".join(line + "\n" for line in lines)
                start = re.search("\n*".join(map(re.escape, answer)), before)
                line = before.count("\n", 0, start.start() if start else 0) + 1
                yield _leak(f"{path}:{line}: students would read", name, answer)
    for exercise in chapter.exercises:
        told = _without_comments(
            "\n".join([*exercise.hints, str(exercise.spec.get("statement", ""))])
        )
        if told:
            for name, answer in answers:
                if _without_comments(answer) and _without_comments(answer) in told:
                    where = chapter.place(exercise.file, exercise.id)
                    yield _leak(f"{where}: a hint or statement holds", name, answer)


def _leak(lead: str, name: str, answer: str) -> str:
    """The finding. For an answer as short as `return x` it is advice, as that may be chance."""
    kind = Advice if len(_without_comments(answer)) < _SHORT else str
    return kind(f"{lead} the answer to {name}. Take it out.")


def _answers_in_helpers(chapter: Chapter) -> Iterator[str]:
    functions = {n.name: n for n in ast.parse(chapter.source).body if type(n) is ast.FunctionDef}
    for name in (name for name in chapter.code_ids if name in functions):
        arguments = ", ".join(definitions_of(chapter)[name].parameters)
        body = "\n".join(map(ast.unparse, functions[name].body[1:]))
        for helper in functions:
            if helper.startswith("_") and body == f"return {helper}({arguments})":
                yield (
                    f"{chapter.reference}:{functions[helper].lineno}: students get {helper}, "
                    f"and it is the whole answer to {name}. Move its code into {name}."
                )


def _without_comments(text: str) -> str:
    return re.sub(r"#.*|\s+", "", text)
