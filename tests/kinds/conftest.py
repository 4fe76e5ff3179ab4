import textwrap

import pytest

from grader.authoring.release import public_course
from grader.course import load_course
from grader.judge.judge import Judge
from grader.kinds.handouts import chapter_file
from grader.sandbox.processes import Launcher
from grader.submissions import Upload


class Trial:
    """A course of one chapter, and a judge of a class on it."""

    def __init__(self, folder, own_work=False):
        self.folder, self.course = folder, load_course(folder)
        launcher = Launcher(self.course.packages, trusted=True)
        self.judge = Judge(self.course, launcher, b"a class's secret", own_work=own_work)

    def text(self, solved=True):
        (chapter,) = self.course.chapters
        return chapter_file(chapter, chapter.exercises, solved=solved)

    def mark(self, name, *swaps, text=None):
        """On the solutions, with each (old, new) swapped."""
        text = self.text() if text is None else textwrap.dedent(text)
        for old, new in swaps:
            assert text.count(old) == 1, old
            text = text.replace(old, new)
        upload = Upload({"work.py": text.encode()})
        return self.judge.grade(upload, self.course.select(name)).marks[0]

    def verdict(self, name, *swaps, text=None):
        return self.mark(name, *swaps, text=text).verdict


@pytest.fixture(scope="module")
def trial_of(tmp_path_factory, write_files):
    """Gives the trial of a course's files, or of the release that is cut from another trial."""
    trials = []

    def make(source, own_work=False):
        if isinstance(source, Trial):
            source = public_course(source.judge, source.course.exercises)
        trials.append(Trial(write_files(tmp_path_factory.mktemp("course"), source), own_work))
        return trials[-1]

    yield make
    for trial in trials:
        trial.judge.close()
