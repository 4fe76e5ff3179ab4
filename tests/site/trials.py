"""Compares a site's verdicts with the native ones."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.course.definitions import definitions_of
from grader.course.mistakes import known_mistakes
from grader.kinds.handouts import chapter_file
from grader.results import DONE
from grader.web.api import Api

SECOND_SOLUTIONS = Path(__file__).parents[1] / "course" / "second_solutions"


class Trial(NamedTuple):
    name: str
    text: str
    """Of the chapter's file."""
    id: str
    is_right: bool = False


def chapter_trials(chapter) -> Iterator[Trial]:
    """Each solution, second solution, known mistake, broken chain and further route."""
    solved = chapter_file(chapter, chapter.exercises, solved=True)
    code = [item for item in chapter.exercises if item.kind == "code"]
    for exercise in chapter.exercises:
        yield Trial("solution", solved, exercise.id, True)
    for path in SECOND_SOLUTIONS.glob(f"{chapter.name}.py"):
        for exercise in code:
            yield Trial("second solution", path.read_text(encoding="utf-8"), exercise.id, True)
    for exercise in code:
        for mistake in known_mistakes(exercise):
            text = solved.replace(definitions_of(chapter)[exercise.id].text, mistake.source)
            yield Trial(mistake.name, text, exercise.id)
    for exercise in (item for item in chapter.exercises if item.kind == "derivation"):
        for lines in filter(None, [exercise.spec.get("broken"), *exercise.spec.get("routes", ())]):
            yield Trial(lines, f'{exercise.id} = r"""\n{lines}"""\n', exercise.id)


class Comparison:
    """Gives the same work to a site and to the native judge, in `workspace`."""

    def __init__(self, visitor, workspace):
        self._visitor, self._workspace, self._api = visitor, workspace, Api(workspace)
        self._files = {}

    def close(self):
        self._api.close()

    def put(self, chapter, text):
        if self._files.get(path := f"{chapter.folder.name}/{chapter.name}.py") != text:
            self._files[path] = text
            (self._workspace / path).write_text(text, encoding="utf-8")
            self._visitor.save(path, text)

    def replies(self, op, **fields):
        """The site's, and the native one."""
        return self._visitor.call(op, **fields), self._api.handle({"op": op, **fields})

    def differences(self, chapter, trials):
        """Messages quote digits, which differ between two builds of LAPACK; nothing else may."""
        found = []
        for trial in trials:
            self.put(chapter, trial.text)
            site, native = self.replies("check", id=trial.id)
            if any(site[key] != native[key] for key in ("status", "score", "mistake", "parts")):
                found.append((trial.id, trial.name, site, native))
            elif trial.is_right and site["status"] not in DONE:
                found.append((trial.id, trial.name, site, "fails on both"))
        return found
