"""Prepares Pyodide for the judge. The order matters, so the imports are late."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from grader.sandbox.inside.file_calls import intercept
from grader.site.browser.libraries import LateLibraries

SLOWDOWN = 2
"""WebAssembly takes about this many times as long, so a limit of 3 s lasts for 6 s here."""


def start(root: str, manifest_json: str, worker: Any) -> Callable[[str], str]:
    """`worker` has the functions `fetchNow` and `watch` of frontend/src/site/worker.ts."""
    manifest = json.loads(manifest_json)
    sys.dont_write_bytecode = True
    # A browser has no clock for CPU time.
    time.process_time = time.thread_time = lambda: time.perf_counter() / SLOWDOWN
    intercept()
    libraries = LateLibraries(root, manifest["late"], worker.fetchNow)
    sys.meta_path.append(libraries)

    from grader.sandbox.inline.watchdog import WATCHDOG
    from grader.site.browser.host import Host

    watch = worker.watch
    WATCHDOG.notify = lambda segment, seconds: watch(segment, seconds * SLOWDOWN)
    return Host(Path(root), manifest["lacking"], libraries).handle
