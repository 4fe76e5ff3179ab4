"""A site's verdicts are the native ones. `tox -e site` runs this."""

import contextlib
import re

import pytest

from grader.course import load_course
from grader.kinds.handouts import chapter_file
from grader.learner.starting import start
from grader.projects.catalogue import course_projects
from tests.programs import ROOT
from tests.projects.test_bundled import FINDINGS
from tests.questions.quiz import mlkata
from tests.site.trials import Comparison, Trial, chapter_trials

pytestmark = pytest.mark.site

CHAPTERS = {chapter.name: chapter for chapter in load_course().chapters}


@pytest.fixture
def compared(visit, tmp_path):
    with contextlib.ExitStack() as stack:

        def compare(site, course):
            start(tmp_path / "work", course)
            return stack.enter_context(
                contextlib.closing(Comparison(visit(site), tmp_path / "work"))
            )

        yield compare


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_solution_and_mistake(compared, bundled_site, course, name):
    chapter = CHAPTERS[name]
    assert compared(bundled_site, course).differences(chapter, chapter_trials(chapter)) == []


def test_a_release_that_was_made_natively_passes_every_solution(
    visit, www, release, course, tmp_path
):
    folder = release(tmp_path, ",".join(CHAPTERS))
    mlkata(folder, "site", www / "all")
    with contextlib.closing(Comparison(visit(www / "all"), folder)) as comparison:
        for chapter in course.chapters:
            trials = (trial for trial in chapter_trials(chapter) if trial.is_right)
            assert comparison.differences(chapter, trials) == []


@pytest.mark.parametrize("name", ["ciphers", "estimators", "vectorised"])
def test_the_examples(compared, www, name):
    mlkata(ROOT / "examples" / name, "site", www / name, "--with-solutions")
    comparison = compared(www / name, course := load_course(ROOT / "examples" / name))
    for chapter in course.chapters:
        assert comparison.differences(chapter, chapter_trials(chapter)) == []


VARIABLES = {
    "course/course.toml": 'name = "steps"\n',
    "course/01_days/lesson.md": "# Days\n",
    "course/01_days/data/days.txt": "1 2 6\n",
    "course/01_days/checks.py": "from grader.checks import expect\n"
    + "".join(
        f"def test_{x}(student, reference):\n    expect(student.{x}, reference.{x})\n"
        for x in ("mean", "centred")
    ),
    "reference/days.py": (
        'import numpy as np\n\ndays = np.loadtxt("data/days.txt")\n\n\n'
        "# Assign: mean\n# That of the days.\nmean = days.mean()\n\n\n"
        "# Assign: centred\n# The days less their mean.\ncentred = days - mean\n"
    ),
}


def test_variables(compared, www, tmp_path, write_files):
    mlkata(home := write_files(tmp_path / "home", VARIABLES), "site", www / "v", "--with-solutions")
    comparison = compared(www / "v", course := load_course(home))
    solved = chapter_file(chapter := course.chapters[0], chapter.exercises, solved=True)
    slip = solved.replace("days.mean()", "days.max()")
    trials = [Trial("solution", solved, name, is_right=True) for name in chapter.ids]
    trials += [Trial("a slip", slip, "mean"), Trial("after it", slip, "centred", is_right=True)]
    assert comparison.differences(chapter, trials) == []


def test_projects_give_their_findings_and_say_that_the_picture_is_lacking(
    compared, bundled_site, course
):
    comparison = compared(bundled_site, course)
    for chapter in course.chapters:
        comparison.put(chapter, chapter_file(chapter, chapter.exercises, solved=True))
    for project in course_projects(course):
        site, native = comparison.replies("project", name=project.name)
        assert (site["picture"], site["faults"]) == ("", [])
        *findings, last = site["findings"]
        assert "there is no picture" in last and re.search(
            FINDINGS[project.name], " ".join(findings)
        )
        # The browser has another LAPACK, which turns eigenvectors and breaks SMO's ties otherwise.
        assert findings == native["findings"] or project.name in ("lookalikes", "soft_margin")


ODD_ANSWERS = {
    "a package that the course does not allow": "import scipy.stats\n    return 0.0",
    "the browser's own module": "import js",
    "the engine": "import grader.course",
    "the solutions' file": "return open('/mlkata/grader/bundled/reference/trees.py').read()",
    "an exit": "import os\n    os._exit(0)",
    "sys.exit": "raise SystemExit",
    "input": "return input()",
    "endless recursion": "return entropy(labels)",
    "too much memory": "return [np.ones(10**7) for _ in range(100)]",
    "a replaced builtin": "import builtins\n    builtins.len = np.log2 = None\n    return 0.0",
    "a thread": "import threading\n    threading.Thread(target=print).start()",
    "a loop on a later case": "while len(labels) > 9:\n        pass\n    return right(labels)",
    "a loop that swallows all": "while True:\n        try:\n            pass\n        except: pass",
    "a loop in C": "return sum(range(10**12))",
    "a long sleep": "import time\n    time.sleep(1000)",
}


def test_odd_answers_get_the_native_verdict_and_harm_no_later_one(compared, bundled_site, course):
    comparison, chapter = compared(bundled_site, course), CHAPTERS["trees"]
    solved = chapter_file(chapter, course.select("entropy"), solved=True)
    helper = solved.replace("def entropy(", "def right(")
    trials = []
    for name, body in ODD_ANSWERS.items():
        trials.append(Trial(name, f"{helper}\n\ndef entropy(labels):\n    {body}\n", "entropy"))
        trials.append(Trial(f"after {name}", solved, "entropy", is_right=True))
    assert comparison.differences(chapter, trials) == []
