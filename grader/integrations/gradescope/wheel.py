"""Packs the running copy of mlkata as a wheel, so that Gradescope grades with the same code."""

import base64
import hashlib
import importlib.metadata
import tomllib
from pathlib import Path

from grader.classroom.bundles import zipped
from grader.classroom.packing import files_under

_PACKAGE = Path(__file__).parents[2]
_WHEEL = b"Wheel-Version: 1.0\nGenerator: mlkata\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
_SCRIPTS = b"[console_scripts]\nmlkata = grader.cli:main\n"


def own_wheel() -> tuple[str, bytes]:
    """The file's name, and its content."""
    files = dict(files_under(_PACKAGE, "grader"))
    if (_PACKAGE / "bundled").is_dir():
        installed = importlib.metadata.distribution("mlkata")
        version = installed.version
        needs = [line for line in installed.requires or () if "extra ==" not in line]
    else:
        project = tomllib.loads((_PACKAGE.parent / "pyproject.toml").read_text("utf-8"))["project"]
        version, needs = project["version"], project["dependencies"]
        for name in ("course", "reference"):
            files.update(files_under(_PACKAGE.parent / name, f"grader/bundled/{name}"))
    fields = ["Metadata-Version: 2.1", "Name: mlkata", f"Version: {version}"]
    fields += [f"Requires-Dist: {line}" for line in needs]
    info = f"mlkata-{version}.dist-info"
    files[f"{info}/METADATA"] = "".join(f"{line}\n" for line in fields).encode()
    files |= {f"{info}/WHEEL": _WHEEL, f"{info}/entry_points.txt": _SCRIPTS}
    record = "".join(f"{name},sha256={_hash(data)},{len(data)}\n" for name, data in files.items())
    files[f"{info}/RECORD"] = f"{record}{info}/RECORD,,\n".encode()
    return f"mlkata-{version}-py3-none-any.whl", zipped(files.items())


def _hash(data: bytes) -> str:
    return base64.urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
