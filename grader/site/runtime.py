"""Python for the browser: Pyodide and the wheels. They are pinned by hash, and fetched once."""

import base64
import gzip
import hashlib
import io
import lzma
import os
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections.abc import Callable, Iterable
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import platformdirs

from grader.classroom.bundles import zipped
from grader.errors import InputError
from grader.files import write_atomically
from grader.site import npm

PYODIDE = "314.0.8"
_PYODIDE_SHA512 = (
    "74Wq1kXOC+CCEzAfxuRAO701nAcCMLjf8NrwvWpu8S41dVMXwXmLQ05dYB+F4e46AdnGo0oq7YHSVUpHsoarLQ=="
)
_PYTHON, _PLATFORM = "3.14", "pyemscripten_2026_0_wasm32"
_WHEELS = Path(__file__).with_name("wheels.txt")

EARLY = ("numpy", "msgspec", "click", "markdown_it", "mdit_py_plugins", "mdurl")
"""Every visit needs these. The others are fetched when they are first imported."""

_NEVER_RUN = {"tests", "benchmarks", "include", "f2py"}
_NOTICE = f"""\
Pyodide {PYODIDE}, unchanged, under the Mozilla Public License 2.0. It holds CPython, under the
Python Software Foundation License. Source and licences: https://github.com/pyodide/pyodide
Each archive of a library in the folder above holds that library's licence.
"""

Notify = Callable[[str], None]


class Library(NamedTuple):
    module: str
    suffix: str
    archive: bytes
    """Without the files that never run."""


def cache_folder() -> Path:
    return Path(os.environ.get("MLKATA_CACHE") or platformdirs.user_cache_path("mlkata")) / "site"


def pyodide_files(notify: Notify) -> dict[str, bytes]:
    """Pyodide's files, renamed because some hosts do not know .mjs or compress .wasm."""
    with tarfile.open(fileobj=io.BytesIO(_pyodide_archive(notify))) as archive:
        found = {x.name: file.read() for x in archive if (file := archive.extractfile(x))}
    return {
        "pyodide.js": found["package/pyodide.mjs"],
        "pyodide.asm.js": found["package/pyodide.asm.mjs"],
        "pyodide.asm.wasm.gzipped": gzip.compress(found["package/pyodide.asm.wasm"], 6, mtime=0),
        "pyodide-lock.json": found["package/pyodide-lock.json"],
        "python_stdlib.zip": found["package/python_stdlib.zip"],
        "NOTICE.txt": _NOTICE.encode(),
    }


def _pyodide_archive(notify: Notify) -> bytes:
    path = cache_folder() / f"pyodide-{PYODIDE}.tgz"
    if path.is_file() and _is_pinned_pyodide(content := path.read_bytes()):
        return content
    notify(f"Downloading Pyodide {PYODIDE}.")
    if not _is_pinned_pyodide(content := npm.download("pyodide", PYODIDE)):
        raise InputError(
            f"The registry's Pyodide {PYODIDE} does not have the hash that mlkata expects, so it "
            "is not used. Set npm_config_registry to another registry."
        )
    write_atomically(path, content)
    return content


def _is_pinned_pyodide(content: bytes) -> bool:
    return hashlib.sha512(content).digest() == base64.b64decode(_PYODIDE_SHA512)


def libraries(notify: Notify) -> list[Library]:
    pins = [line for line in _WHEELS.read_text().splitlines() if not line.startswith("#")]
    paths = {pin: cache_folder() / f"{pin.rpartition(':')[2]}.whl" for pin in pins}
    if missing := [pin for pin in pins if not _is_intact(paths[pin])]:
        notify("Downloading and packing numpy and the other libraries. Later builds are quicker.")
        _download_wheels(missing)
    return list(map(_library, paths.values()))


def _is_intact(wheel: Path) -> bool:
    return wheel.is_file() and hashlib.sha256(wheel.read_bytes()).hexdigest() == wheel.stem


def _download_wheels(pins: list[str]) -> None:
    """Download with pip, since it knows the user's indexes, proxies and certificates."""
    with tempfile.TemporaryDirectory() as folder:
        (wanted := Path(folder, "wheels.txt")).write_text("\n".join(pins))
        command = [sys.executable, "-P", "-m", "pip", "download", "--quiet", "--no-input"]
        command += ["--no-deps", "--only-binary=:all:", "--require-hashes", "--retries=1"]
        command += [f"--platform={_PLATFORM}", f"--python-version={_PYTHON}"]
        command += [f"--dest={folder}", f"--requirement={wanted}"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
        if done.returncode:
            lines = done.stderr.strip().splitlines()
            cause = next((x for x in lines if x.startswith("ERROR")), "".join(lines[-1:]))
            raise InputError(
                "pip cannot download the site's libraries. The first build needs the network. Go "
                f"online, or set PIP_INDEX_URL to an index that you can reach. pip says: {cause}"
            )
        for content in map(Path.read_bytes, Path(folder).glob("*.whl")):
            write_atomically(cache_folder() / f"{hashlib.sha256(content).hexdigest()}.whl", content)


def _library(wheel: Path) -> Library:
    with zipfile.ZipFile(wheel) as archive:
        names = [x for x in archive.namelist() if x[-1] != "/" and _is_needed(PurePosixPath(x))]
        packages = (name.partition("/")[0] for name in names if name.endswith("/__init__.py"))
        module = next(name for name in packages if name[0] != "_")
        files = ((name, archive.read(name)) for name in names)
        if module in EARLY:
            return Library(module, ".zip", zipped(files))
        # xz keeps sympy within the download's budget. It is slow, so its result is kept.
        key = hashlib.sha256("\n".join([wheel.name, *names]).encode()).hexdigest()
        if not (kept := cache_folder() / f"{key}.xz").is_file():
            write_atomically(kept, lzma.compress(_stored(files)))
    return Library(module, ".xz", kept.read_bytes())


def _stored(files: Iterable[tuple[str, bytes]]) -> bytes:
    """A zip with no compression of its own."""
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files:
            archive.writestr(zipfile.ZipInfo(name), content)
    return stream.getvalue()


def _is_needed(path: PurePosixPath) -> bool:
    is_notice = path.parts[0].endswith(".dist-info")
    return is_notice or (_NEVER_RUN.isdisjoint(path.parts) and path.suffix not in (".pyi", ".a"))
