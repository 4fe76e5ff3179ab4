"""The files from which a leaderboard is worked out. None of them decides a grade."""

import hashlib
import re
from pathlib import Path

from grader.course.data import data_files, files_in
from grader.course.model import DATA, Chapter, Exercise
from grader.course.parsing import read_text

MEASURES, ROWS = "leaderboard.py", "leaderboard"
"""A chapter's file of measures, and its folder of rows for them."""


def has_measure(exercise: Exercise) -> bool:
    chapter = exercise.chapter
    text = "".join(map(read_text, chapter.files(MEASURES)[-1:]))
    return exercise.id in chapter.code_ids and bool(re.search(rf"(?m)^def +{exercise.id}\b", text))


def leaderboard_files(chapter: Chapter) -> dict[str, Path]:
    """By path in the chapter: all that a measure may use. Neither checks.py nor hidden/ is."""
    folders = (item.folder for item in (chapter.origin, chapter) if item)
    files = {path.name: path for folder in folders for path in sorted(folder.glob("[!.]*.py"))}
    files.pop("checks.py", None)
    for folder in chapter.files(ROWS)[-1:]:
        files |= {f"{ROWS}/{name}": path for name, path in files_in(folder).items()}
    return files | {f"{DATA}/{name}": path for name, path in data_files(chapter).items()}


def measure_version(exercise: Exercise) -> str:
    """A digest that changes with any of the measure's files, so that all are measured alike."""
    stats = {name: path.stat() for name, path in leaderboard_files(exercise.chapter).items()}
    files = [(name, stat.st_size, stat.st_mtime_ns) for name, stat in stats.items()]
    return hashlib.sha256(ascii([exercise.seconds, files]).encode()).hexdigest()[:16]
