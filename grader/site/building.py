"""Puts a site together: the page, the lessons, Python, and the manifest that names them."""

import contextlib
import hashlib
import json
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from grader.classroom.bundles import zipped
from grader.classroom.packing import files_under
from grader.errors import InputError
from grader.files import write_atomically
from grader.site import runtime
from grader.site.contents import WORK, SiteSource, site_files
from grader.site.folder import MANIFEST, require_replaceable, write_site
from grader.site.missing_packages import missing_packages
from grader.web.api import Api
from grader.web.server import STATIC

_PROGRESS = {"op": "progress"}


@dataclass(frozen=True)
class Built:
    size: int
    lacking: dict[str, list[str]]
    """The packages that the site lacks, by the exercise that needs them."""


def build_site(folder: Path, source: SiteSource, notify: runtime.Notify) -> Built:
    require_replaceable(folder)
    contents, files = site_files(source), _page()

    def add(stem: str, suffix: str, content: bytes) -> str:
        """Named by its content, so that no browser mixes an old build with a new one."""
        files[name := f"{stem}-{hashlib.sha256(content).hexdigest()[:12]}{suffix}"] = content
        return name

    script = add("site", ".js", files.pop("site.js"))
    files["index.html"] = files["index.html"].replace(b"app.js", script.encode())
    replies = {key: add("pages/page", ".json", x) for key, x in _replies(contents).items()}
    pyodide = f"python/pyodide-{runtime.PYODIDE}/"
    files |= {pyodide + name: content for name, content in runtime.pyodide_files(notify).items()}
    libraries = {
        item.module: add(f"python/{item.module}", item.suffix, item.archive)
        for item in runtime.libraries(notify)
    }
    lacking = missing_packages(source.course, libraries)
    manifest = {
        "name": source.config.assignment or source.course.name,
        "course": source.course.name,
        "replies": replies,
        "worker": add("worker", ".js", files.pop("worker.js")),
        "pyodide": pyodide,
        "contents": add("python/mlkata", ".zip", zipped(sorted(contents.items()))),
        "early": [url for name, url in libraries.items() if name in runtime.EARLY],
        "late": {name: url for name, url in libraries.items() if name not in runtime.EARLY},
        "lacking": lacking,
    }
    write_site(folder, files | {MANIFEST: json.dumps(manifest).encode()})
    return Built(sum(map(len, files.values())), lacking)


def _page() -> dict[str, bytes]:
    """The files of the page of `mlkata web`, without its back end."""
    files = {name.removeprefix("/"): content for name, content in files_under(STATIC, "")}
    del files["app.js"]
    return files


def _replies(contents: dict[str, bytes]) -> dict[str, bytes]:
    """The replies that a first visit needs before Python loads, made from the shipped
    files alone.
    """
    with tempfile.TemporaryDirectory() as folder:
        for name, content in contents.items():
            if not name.startswith("grader/"):
                write_atomically(Path(folder, name), content)
        with contextlib.closing(Api(Path(folder, WORK))) as api:
            replies = {_key(x): api.handle(x) for x in api.course_requests()}
            # The page names the workspace itself.
            replies[_key(_PROGRESS)] = api.handle(_PROGRESS) | {"workspace": ""}
    for reply in replies.values():
        if "error" in reply:
            raise InputError(reply["error"])
    return {key: json.dumps(reply).encode() for key, reply in replies.items()}


def _key(request: dict[str, Any]) -> str:
    """A request's key, as frontend/src/site/backend.ts spells it."""
    return json.dumps(sorted(request.items()), separators=(",", ":"), ensure_ascii=False)
