"""Every command once, and `grade` on several kinds of class, against the import of numpy."""

import shutil
import sys
import tempfile
import time
from pathlib import Path

import classes
import nbclient
import nbformat
from measure import MLKATA, machine, medians, timed

STUDENTS = 300
ONLY = ["--only", ",".join(classes.HEADLINE)]
SOLUTIONS = Path(__file__).parents[1] / "solutions"


def make_classes(folder: Path) -> None:
    for name in ("usual", "notebooks", "looping"):
        classes.make_class(folder / name, STUDENTS)
    classes.make_class(folder / "wrong", STUDENTS, share_wrong=0.8)
    classes.as_notebooks(folder / "notebooks")
    shutil.make_archive(str(folder / "zipped"), "zip", folder / "usual")
    for path in sorted(folder.glob("looping/*/trees.py"))[::20]:
        path.write_text(path.read_text("utf-8") + "def gini(y):\n    while True: pass\n", "utf-8")
    svm = next(SOLUTIONS.glob("*/svm.py")).read_text("utf-8")
    for number in range(STUDENTS // 10):
        (folder / "svm").mkdir(exist_ok=True)
        (folder / f"svm/student{number}.py").write_text("#\n" * number + svm, "utf-8")


def notebook_calls(folder: Path) -> dict[str, float]:
    """The time of each call's cell, in a real kernel that has run the chapter's solutions."""
    calls = {
        "notebook, first call": 'from grader import check\ncheck("entropy")',
        "notebook, once more": 'check("entropy")',
        "notebook, another": 'check("gini")',
        "notebook, a derivation": 'check("derive_gini")',
        "notebook, a chapter": 'check("trees")',
    }
    solved = next(SOLUTIONS.glob("*/trees.py")).read_text("utf-8")
    cells = list(map(nbformat.v4.new_code_cell, [solved, *calls.values()]))
    client = nbclient.NotebookClient(nbformat.v4.new_notebook(cells=cells), kernel_name="python3")
    times = []
    with client.setup_kernel(cwd=str(folder)):
        for index, cell in enumerate(cells):
            started = time.perf_counter()
            client.execute_cell(cell, index)
            times.append(time.perf_counter() - started)
            assert index == 0 or "✓" in str(cell.outputs), cell.outputs
    return dict(zip(calls, times[1:], strict=True))


def show(title: str, seconds: float, floor: float) -> None:
    print(f"{title:24} {seconds:6.2f} s  {seconds / floor:6.1f}x `import numpy`")


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        make_classes(folder)
        for part in ("course", "reference"):
            shutil.copytree(SOLUTIONS.with_name(part), folder / "bundled" / part)
        (floor,) = medians([[sys.executable, "-c", "import numpy"]], folder, 9)
        for title, command in [
            ("--help", ["--help"]),
            ("list", ["list"]),
            ("start", ["start", "files"]),
            ("start --notebooks", ["start", "books", "--notebooks"]),
            ("check, all stubs", ["check", "files"]),
            ("start, again", ["start", "files"]),
            ("project", ["project", "shrinkage", SOLUTIONS]),
            ("new", ["new", "own"]),
            ("build, a new course", ["build", "--course", "own"]),
            ("verify, a new course", ["verify", "--course", "own"]),
            ("build, the bundled one", ["build", "--course", "bundled"]),
            ("verify, the bundled one", ["verify", "--course", "bundled"]),
            ("release", ["release", "hw", *ONLY]),
            (f"grade {STUDENTS}", ["grade", "usual"]),
            ("grade, unchanged", ["grade", "usual"]),
            ("export", ["export"]),
            ("grade, a zip", ["grade", "zipped.zip", *ONLY, "--class-dir", "c1"]),
            ("grade, notebooks", ["grade", "notebooks", *ONLY, "--class-dir", "c2"]),
            ("grade, 80% wrong", ["grade", "wrong", *ONLY, "--class-dir", "c3"]),
            ("grade, 1 in 20 loops", ["grade", "looping", *ONLY, "--class-dir", "c4"]),
            (f"grade {STUDENTS // 10}, all of svm", ["grade", "svm", "--class-dir", "c5"]),
        ]:
            show(title, timed([*MLKATA, *command], folder, ok=(0, 1))[0], floor)
        show("hint", timed([*MLKATA, "hint", "entropy"], folder / "files")[0], floor)
        for title, seconds in notebook_calls(folder / "books").items():
            show(title, seconds, floor)


if __name__ == "__main__":
    main()
