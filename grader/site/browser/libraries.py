"""Fetches a library when it is first imported, and notes those that the site does not have."""

import importlib
import io
import lzma
import zipfile
from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from typing import Any


class LateLibraries:
    """The last finder on `sys.meta_path`. `fetch(name, url)` gives an ArrayBuffer, or None."""

    def __init__(self, folder: str, urls: dict[str, str], fetch: Callable[[str, str], Any]) -> None:
        self._folder, self._urls, self._fetch = folder, urls, fetch
        self.absent: set[str] = set()
        self.has_failed = False
        """Whether a download has failed. The current request's result is then discarded."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._urls:
            self.absent.add(name)
            return None
        if (archive := self._fetch(name, self._urls[name])) is None:
            self.has_failed = True
            return None
        zipfile.ZipFile(io.BytesIO(lzma.decompress(archive.to_bytes()))).extractall(self._folder)
        importlib.invalidate_caches()
        return PathFinder.find_spec(name, [self._folder])
