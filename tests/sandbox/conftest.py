import contextlib
import sys
import textwrap

import pytest

from grader.sandbox.arguments import Arguments
from grader.sandbox.budget import Budget
from grader.sandbox.processes import Launcher
from grader.sandbox.protocol import Load, Restrictions
from grader.sandbox.sandbox import Sandbox
from grader.submissions import Submission, Upload
from grader.submissions.program import Program, RunMode

MODES = ["landlock", "sealed", "spawned"] if sys.platform == "linux" else ["spawned"]


@pytest.fixture(scope="module", params=MODES)
def mode(request):
    return request.param


@pytest.fixture(scope="session")
def launch():
    def launch(mode, *packages):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("MLKATA_SANDBOX", mode)
            return contextlib.closing(Launcher(("numpy", *packages), trusted=mode == "spawned"))

    return launch


@pytest.fixture(scope="session")
def sandbox():
    """Loads a file in one process, and gives a function that calls its functions by name."""

    @contextlib.contextmanager
    def sandbox(launcher, text, names, data=None, path="answer.py"):
        upload = Upload({path: textwrap.dedent(text).encode()})
        program = Program(Submission(upload), names, RunMode.IMPORTED)
        request = Load(program.modules(), program.homes, program.exercises, [], [])
        with contextlib.closing(Sandbox(launcher, data)) as session:
            assert session.load(request, [], Budget(10)).failures == []

            def call(name, *args):
                return session.call(
                    name, [Arguments.of(args)], Restrictions(), Budget(10)
                ).outcomes[0]

            yield call

    return sandbox


@pytest.fixture(scope="session")
def evaluator(sandbox):
    """Gives a function that runs statements after `prelude`. The last is the result."""
    run = """
        def run(prelude, code):
            import ast
            *first, last = ast.parse(prelude + code).body
            names = {"__file__": __file__, "__name__": __name__}
            exec(compile(ast.Module(first, []), __file__, "exec"), names)
            return eval(compile(ast.Expression(last.value), __file__, "eval"), names)
    """

    @contextlib.contextmanager
    def evaluator(launcher, prelude="", **options):
        with sandbox(launcher, run, ["run"], **options) as call:
            yield lambda code: call("run", textwrap.dedent(prelude), textwrap.dedent(code))

    return evaluator
