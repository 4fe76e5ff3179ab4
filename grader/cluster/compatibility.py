"""Whether another machine would give the verdicts that this one gives."""

import hashlib
import importlib.metadata
import sys
from pathlib import Path

from grader.classroom.fingerprints import package_versions
from grader.classroom.packing import files_under
from grader.course.model import bundled_course
from grader.course.parsing import read_toml
from grader.errors import InputError
from grader.sandbox.processes import NoSandbox, require_confinement

Versions = dict[str, str]


def versions(packages: tuple[str, ...]) -> Versions:
    """What must match. mlkata's includes a digest of its files, as its number rarely changes."""
    package, home = Path(__file__).parents[1], bundled_course().parent
    folders = [package, home / "course", home / "reference"]
    digest = hashlib.sha256()
    for name, content in (item for path in folders for item in files_under(path, path.name)):
        if name.endswith((".py", ".toml")) and not name.startswith("grader/bundled/"):
            digest.update(hashlib.sha256(content.replace(b"\r\n", b"\n")).digest())
    libraries = (name.removesuffix(".dist-info") for name in package_versions(packages))
    return {
        "mlkata": f"mlkata {_number(home)} ({digest.hexdigest()[:8]})",
        "python": "Python {}.{}".format(*sys.version_info),
        "libraries": ", ".join(libraries),
    }


def require_compatibility(wanted: Versions, packages: tuple[str, ...]) -> None:
    """Raise InputError if this machine differs. The message follows the worker's name."""
    for key, found in versions(packages).items():
        if found != wanted.get(key):
            raise InputError(f"It has {found}, and you have {wanted.get(key)}. Install the same.")
    try:
        require_confinement()
    except NoSandbox as error:
        raise unconfined(error) from None


def unconfined(error: NoSandbox) -> InputError:
    return InputError(
        f"It cannot confine students' code ({error.args[0]}). Run it on Linux with libseccomp."
    )


def _number(home: Path) -> str:
    try:
        return importlib.metadata.version("mlkata")
    except importlib.metadata.PackageNotFoundError:  # a clone that is run where it lies
        return read_toml(home / "pyproject.toml", dict).get("project", {}).get("version", "?")
