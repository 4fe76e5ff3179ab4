"""The pytest.ini that makes a folder ask for the plugin of `grader.pytests`."""

import re
from pathlib import Path

from grader.course.parsing import read_text
from grader.files import write_atomically

SETTINGS_FILE = "pytest.ini"
SETTINGS = """\
# Makes `pytest`, and an editor's test panel, run this folder's checks.
[pytest]
addopts = -p grader.pytests.plugin
"""

_OWN_FILES = (SETTINGS_FILE, ".pytest.ini", "pytest.toml", ".pytest.toml")
_SHARED_FILES = ("pyproject.toml", "tox.ini", "setup.cfg")
_SECTION = re.compile(r"^\[(tool[.:])?pytest", re.MULTILINE)


def configure_pytest(folder: Path) -> None:
    """Write the settings, unless the folder has some for pytest, which ours would override."""
    has_own = any((folder / name).exists() for name in _OWN_FILES)
    if not (has_own or any(_SECTION.search(read_text(folder / name)) for name in _SHARED_FILES)):
        write_atomically(folder / SETTINGS_FILE, SETTINGS.encode())
