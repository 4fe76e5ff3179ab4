"""One late submission and the filled-in sheet, against the first run. Argument: the class size."""

import csv
import sys
import tempfile
import zipfile
from pathlib import Path

from classes import HEADLINE, make_class
from measure import MLKATA, machine, timed


def write_download(path: Path, folders: list[Path]) -> None:
    """As Canvas names the files."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for user, folder in enumerate(folders, 10_000):
            for number, file in enumerate(sorted(folder.iterdir())):
                archive.write(file, f"{folder.name}_{user}_{100 * user + number}_{file.name}")


def main() -> None:
    students = int(sys.argv[1]) if sys.argv[1:] else 3000
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        truth = make_class(folder / "work", students + 1)
        folders = sorted((folder / "work").iterdir())
        rows = [f"{item.name},{user}," for user, item in enumerate(folders, 10_000)]
        (folder / "sheet.csv").write_text("\n".join(["Student,ID,Trees (7)", *rows]))
        grade = [*MLKATA, "grade", "submissions.zip", "--only", ",".join(HEADLINE)]
        write_download(folder / "submissions.zip", folders[:-1])
        first, _ = timed(grade, folder)
        write_download(folder / "submissions.zip", folders)
        late, said = timed(grade, folder)
        export, _ = timed(
            [*MLKATA, "export", "--sheet", "sheet.csv", "--out-of", "100", "--out", "."], folder
        )
        with (folder / "sheet-filled.csv").open(newline="") as file:
            filled = {row["Student"]: float(row["Trees (7)"]) for row in csv.DictReader(file)}
    full = max(filled.values())
    assert "Graded 1 submission " in said, "more than the late one was graded"
    assert all((filled[key] == full) == all(right.values()) for key, right in truth.items())
    print(f"{machine()}, {students} students in a Canvas download")
    print(f"first run {first:.1f} s, late submission {late:.2f} s, sheet {export:.2f} s")
    print(f"together {(late + export) / first:.3f} of the first run")


if __name__ == "__main__":
    main()
