"""Fingerprints all that decides a verdict besides the work, to tell when one is out of date."""

import functools
import hashlib
import importlib.util
import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from grader.course import Exercise, SourceCourse

_JUDGING = ("checks", "course", "execution", "judge", "kinds", "sandbox", "submissions", "symbolic")
_JUDGING_LIBRARIES = ("mpmath", "pylatexenc", "sympy")


def fingerprints(
    course: SourceCourse, exercises: Sequence[Exercise], seed: bytes
) -> dict[str, str]:
    """A fingerprint by exercise id. A chapter's are all equal, since its checks share files."""
    common = _digest(path for item in (course.base, course) if item for path in shared_paths(item))
    versions = repr(
        [sys.version_info[:2], engine_version(), package_versions(course.packages)]
    ).encode()
    own = {}
    for chapter in {exercise.chapter for exercise in exercises}:
        files = _digest(item.folder for item in (chapter.origin, chapter) if item)
        own[chapter] = hashlib.sha256(seed + versions + common + files).hexdigest()[:16]
    return {exercise.id: own[exercise.chapter] for exercise in exercises}


def shared_paths(course: SourceCourse) -> list[Path]:
    """What any chapter may read, outside its own folder."""
    chapters = {chapter.folder for chapter in course.chapters}
    shared = [path for path in course.folder.iterdir() if _is_shared(path, chapters)]
    return [*sorted(shared), course.reference]


def _is_shared(path: Path, chapters: set[Path]) -> bool:
    """A course's folder may hold a class or generated files too, which decide nothing."""
    if path.is_dir():
        return path not in chapters and (path.name == "data" or any(path.glob("*.py")))
    return path.suffix in (".py", ".toml")


@functools.cache
def engine_version() -> str:
    return _digest(Path(__file__).parents[1] / name for name in _JUDGING).hex()


def package_versions(packages: Iterable[str]) -> list[str]:
    """The versions, read from folder names, since importing packages or metadata is slow."""
    versions = []
    for name in (*packages, *_JUDGING_LIBRARIES):
        if (spec := importlib.util.find_spec(name)) is None or spec.origin is None:
            continue
        home = Path(spec.origin).parent if spec.submodule_search_locations else Path(spec.origin)
        found = [item.name for item in home.parent.glob(f"{home.stem}-*-info")]
        versions += sorted(found or _distributions_of(name))
    return versions


def _distributions_of(package: str) -> list[str]:
    """For one that is installed under another name, as sklearn is, or in another place."""
    from importlib import metadata

    names = metadata.packages_distributions().get(package, [])
    return [f"{name}-{metadata.version(name)}" for name in names]


def _digest(roots: Iterable[Path]) -> bytes:
    digest = hashlib.sha256()
    for root in roots:
        for path in _files(root):
            # Names count: an answer opens a file by its name, and only if it is in data/.
            digest.update(os.fsencode(path.relative_to(root).as_posix()) + b"\0")
            digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.digest()


def _files(path: Path) -> Iterator[Path]:
    if path.is_file():
        yield path
    elif path.is_dir():
        for child in sorted(path.iterdir()):
            if not child.name.startswith((".", "__pycache__", "lesson.md")):
                yield from _files(child)
