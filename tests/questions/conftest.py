import pytest

from tests.questions.quiz import COURSE


@pytest.fixture
def home(tmp_path, write_files):
    return write_files(tmp_path / "home", COURSE)
