"""A small course with data, and its releases."""

import random
import zipfile

from grader.classroom.assignments import Assignment
from grader.classroom.releases import bundle

TABLE = b"PK\0\x01 a table"
LARGE = random.Random(0).randbytes(2**20 + 1)
DATA = {
    "01_sums/data/table.npz": TABLE,
    "01_sums/data/more/words.txt": b"one two",
    "01_sums/hidden/labels.txt": b"SECRET_LABELS",
}


def released(course, folder, name="hw1", points=None, source="", notebooks=True):
    """Unpacks the release in `folder`, and returns its root."""
    assignment = Assignment(name, points or {"double": 3}, course, install_from=source)
    folder.mkdir(exist_ok=True)
    (archive := folder / f"{name}.zip").write_bytes(bundle(assignment, {}, notebooks=notebooks))
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(folder)
    return folder / name
