"""A release's notebooks, each of which carries the assignment."""

import hashlib
from collections.abc import Mapping, Sequence

import msgspec

from grader.classroom.assignments import Assignment
from grader.classroom.bundles import zipped
from grader.course import Chapter, Exercise
from grader.course.data import DIGESTS, large_files
from grader.course.model import DATA
from grader.course.parsing import as_toml
from grader.course.pictures import PICTURE_TYPES
from grader.learner.notebooks import chapter_notebooks
from grader.learner.setup_cell import Setup
from grader.learner.workspace import WORKSPACE_FILE, WorkspaceConfig
from grader.submissions.released_cells import Label


def released_notebooks(
    assignment: Assignment,
    exercises: Sequence[Exercise],
    public: Mapping[str, bytes],
    config: WorkspaceConfig,
) -> tuple[dict[str, str], WorkspaceConfig]:
    """The notebooks by path, and the settings by which they know their own folder."""
    content = msgspec.msgpack.encode([config, sorted(public.items())])
    label = Label(assignment.name, hashlib.sha256(content).hexdigest()[:12])
    config = msgspec.structs.replace(config, release=label.release)

    def setup(chapter: Chapter) -> Setup:
        files = {f"{config.course}/{path}": data for path, data in _needed(public, chapter).items()}
        archive = zipped(sorted((files | {WORKSPACE_FILE: as_toml(config)}).items()))
        source = assignment.install_from
        return Setup(label, chapter.folder.name, archive, source, large_files(chapter))

    setups = {chapter: setup(chapter) for chapter in {item.chapter for item in exercises}}
    return chapter_notebooks(exercises, setups), config


def _needed(public: Mapping[str, bytes], chapter: Chapter) -> dict[str, bytes]:
    """Without other chapters' data. Lessons and their pictures are empty, or left out."""
    files = {}
    for path, content in public.items():
        folder, _, name = path.partition("/")
        is_data = name.partition("/")[0] in (DATA, DIGESTS)
        is_picture = name.lower().endswith(tuple(PICTURE_TYPES))
        if folder == chapter.folder.name if is_data else not is_picture:
            files[path] = b"" if name == "lesson.md" else content
    return files
