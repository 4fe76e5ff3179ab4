import shutil

import pytest

from tests.questions.quiz import mlkata
from tests.web.served import COURSE, Served


@pytest.fixture(scope="session")
def home(tmp_path_factory, write_files):
    home = write_files(tmp_path_factory.mktemp("web"), COURSE)
    mlkata(home, "start", "fresh", "--course", "course")
    return home


@pytest.fixture(scope="session")
def _shared(home):
    with Served(shutil.copytree(home / "fresh", home / "work")) as served:
        yield served


@pytest.fixture
def web(home, _shared):
    """A server whose workspace is as new."""
    for folder in filter(lambda path: path.is_dir(), _shared.folder.iterdir()):
        shutil.rmtree(folder)
    shutil.copytree(home / "fresh", _shared.folder, dirs_exist_ok=True)
    return _shared


@pytest.fixture(scope="session")
def release(home):
    """Unpacks a new release in a folder, and returns the server for it."""

    def unpacked(folder, name, *options):
        mlkata(home, "release", name, "--only", "sums,quiz", "--course", "course", *options)
        shutil.unpack_archive(home / f"mlkata-class/releases/{name}.zip", folder)
        return Served(folder / name)

    return unpacked
