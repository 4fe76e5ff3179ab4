"""Keeps the workspace in Pyodide's memory equal to the work that the page has stored."""

from pathlib import Path

from grader.files import write_atomically

Edits = dict[str, str]
"""The text of each file that is not as the site gave it, by path."""


class Mirror:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.given = self._read()

    def edits(self) -> Edits:
        edited = {x: data for x, data in self._read().items() if data != self.given.get(x)}
        return {x: data.decode(errors="surrogateescape") for x, data in edited.items()}

    def restore(self, edits: Edits) -> None:
        wanted = self.given | {
            x: text.encode(errors="surrogateescape") for x, text in edits.items()
        }
        present = self._read()
        for name in present.keys() - wanted.keys():
            (self.root / name).unlink()
        for name, content in wanted.items():
            if content != present.get(name):
                write_atomically(self.root / name, content)

    def _read(self) -> dict[str, bytes]:
        paths = (path for path in self.root.rglob("*") if path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}
