import shutil

import pytest
from click.testing import CliRunner

from grader.cli import cli
from grader.course.definitions import definitions_of
from grader.learner.starting import start

NATS = """    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -np.sum(shares * np.log(shares))
"""


@pytest.fixture(scope="session")
def _fresh(tmp_path_factory, course):
    start(folder := tmp_path_factory.mktemp("fresh"), course)
    return folder


@pytest.fixture
def workspace(_fresh, tmp_path, monkeypatch):
    """A new workspace, which is the current folder."""
    monkeypatch.chdir(shutil.copytree(_fresh, tmp_path / "work"))
    return tmp_path / "work"


@pytest.fixture
def trees(workspace):
    return workspace / "09_trees" / "trees.py"


@pytest.fixture(scope="session")
def answered(course, _fresh):
    """The file of the trees chapter, with these bodies in place of the stubs'."""
    functions = definitions_of(course.exercise("entropy").chapter)

    def text(**bodies):
        text = (_fresh / "09_trees" / "trees.py").read_text(encoding="utf-8")
        for name, body in bodies.items():
            statement = functions[name].pieces[0]
            body = {"nats": NATS, "bits": NATS.replace("log", "log2")}.get(body, body)
            text = text.replace(f"{statement}    raise NotImplementedError\n", statement + body)
        return text

    return text


@pytest.fixture
def run():
    """Runs a command in this process, which is much quicker than the `mlkata` fixture."""

    def invoke(*args, input=""):
        arguments = list(map(str, args))
        return CliRunner().invoke(
            cli, arguments, input, standalone_mode=False, catch_exceptions=False
        )

    return invoke
