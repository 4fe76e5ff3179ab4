"""Writes the cell with which a released notebook works alone, as on Colab."""

import base64
from dataclasses import dataclass

from grader.course.model import DATA
from grader.submissions.released_cells import Label, as_setup
from grader.text import listed

TITLE = "# @title Set up: run this cell first"
METADATA = {"cellView": "form", "jupyter": {"source_hidden": True}}
"""Colab and Jupyter each fold the cell by one of these."""

# The long line stands well above all that can raise, so that no traceback quotes it.
_CODE = '''\
_packed = """{packed}"""


def _set_up(source):
    import importlib.util
    import pathlib
    import subprocess
    import sys

    def found():
        importlib.invalidate_caches()
        return getattr(importlib.util.find_spec("grader"), "origin", None)

    if not found() and not source:
        raise ImportError(
            "mlkata is not installed, and this notebook names no source for it. Ask your "
            "instructor for one, run `%pip install SOURCE` in a new cell, then this cell again."
        )
    if not found():
        print("Installing mlkata from", source)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-input", "--", source]
        done = subprocess.run(pip, capture_output=True, text=True, errors="replace")
        if done.returncode:
            raise ImportError("mlkata could not be installed. pip says:\\n" + done.stderr)
    if not (origin := found()):
        raise ImportError("mlkata is still missing. Restart the kernel, or ask your instructor.")
    if not pathlib.Path(origin).with_name("learner").joinpath("kernel.py").is_file():
        raise ImportError(
            f"`import grader` finds {{origin}}, which is not mlkata. "
            "Rename or uninstall that, restart the kernel, and run this cell again."
        )
    import grader

    if not hasattr(grader, "set_up"):
        raise ImportError("This notebook needs a newer mlkata. Upgrade it, and restart the kernel.")
    grader.set_up({assignment}, {release}, {chapter}, _packed)


_set_up({source})
del _set_up, _packed
'''


@dataclass(frozen=True)
class Setup:
    label: Label
    chapter: str
    """The name of the chapter's folder."""
    archive: bytes
    """The public course, with that chapter's small data files, as a zip."""
    source: str
    """What pip is to install, if mlkata is missing. It may be empty."""
    large_files: list[str]

    @property
    def code(self) -> str:
        texts = self.label._asdict() | {"chapter": self.chapter, "source": self.source}
        literals = {key: ascii(text) for key, text in texts.items()}
        code = _CODE.format(packed=base64.b64encode(self.archive).decode(), **literals)
        return f"{TITLE}\n{self.label}\n{as_setup(code)}"

    @property
    def note(self) -> str:
        if not self.large_files:
            return ""
        names = listed(f"`{self.chapter}/{DATA}/{name}`" for name in self.large_files)
        return (
            f"**If you use this notebook alone, as on Colab,** upload {names} from the "
            "assignment's zip too, before you run the set-up cell."
        )
