"""The example assignments and the authors' tutorial, from their source to a grade."""

import json
import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
# Another student's way to each: a swap in the solutions, and the points that it costs.
SLIPS = {
    "estimators": ("centred / len(X)", "centred / (len(X) - 1)", {"GDA": 3}),
    "vectorised": ("2 * reg * W", "reg * W", {"softmax_loss": 3}),
    "dataframes": ("> 4", "> 5", {"with_weekend": 1}),
}


@pytest.mark.parametrize("name", SLIPS)
def test_every_point_of_an_example_is_graded_or_queued(mlkata, tmp_path, write_files, name):
    course = ROOT / "examples" / name
    proof = mlkata("verify", "--strict", cwd=course)
    assert proof.returncode == 0, proof.stdout
    (solution,) = course.glob("solutions/*/*.py")
    mlkata("release", "hw", "--only", solution.stem, "--notebooks", "--course", course)
    zipfile.ZipFile(tmp_path / "mlkata-class/releases/hw.zip").extractall(tmp_path)
    (released,) = tmp_path.glob("hw/*/*.ipynb")
    assert not list(tmp_path.glob("hw/**/hidden"))
    # The solutions hold the first draw of a question, and the class has another.
    text = re.sub(r"(?s)# Question first_loss.*?\nfirst_loss = .*?\n", "", solution.read_text())
    old, new, lost = SLIPS[name]
    assert text.count(old) == 1
    for student, code in (("right", text), ("slip", text.replace(old, new))):
        book = nbformat.read(released, 4)
        book.cells.append(nbformat.v4.new_code_cell(code))
        write_files(tmp_path / "work" / student, {released.name: nbformat.writes(book)})
    shutil.copy(tmp_path / "work/right" / released.name, released)
    in_release = json.loads(mlkata("check", "--json", cwd=tmp_path / "hw").stdout)["results"]
    assert {x["status"] for x in in_release if x["id"] != "first_loss"} == {"passed", "answered"}

    right, slip = json.loads(mlkata("grade", "work", "--json").stdout)["students"]
    marks = {item["id"]: item for item in right["results"] if item["id"] != "first_loss"}
    waiting = [key for key, item in marks.items() if item["status"] != "passed"]
    assert [marks[key]["status"] for key in waiting] == ["review"]
    pairs = zip(right["results"], slip["results"], strict=True)
    assert {a["id"]: a["score"] - b["score"] for a, b in pairs if a["score"] != b["score"]} == lost


def test_the_tutorial_goes_as_it_says(tmp_path, write_files):
    page = (ROOT / "docs/authors.md").read_text(encoding="utf-8").partition("## The files")[0]
    command = f'mlkata() {{ "{sys.executable}" -P -m grader "$@"; }}; set -e\n'
    folder, output = tmp_path, ""
    for language, block in re.findall(r"(?ms)^```(\w+)\n(.*?)^```", page):
        if language == "sh":
            options = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(ROOT)}, "text": True}
            output = subprocess.check_output(["bash", "-c", command + block], **options)
            folder = tmp_path / "mycourse"
        else:
            heading, _, content = block.partition("\n")
            write_files(folder, {heading.split()[1]: content})
    assert "0 faults" in output and "7 so far, review weakness" in output
    assert (tmp_path / "class/releases/hw1.zip").exists()
