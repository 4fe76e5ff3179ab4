import json
import re
import shutil

import nbformat
import pytest

from grader.authoring.release import public_course
from grader.course.generated import stamped
from grader.errors import InputError
from grader.judge.own_work import own_judge
from grader.kinds.handouts import exercise_text


def standing(run, name):
    return re.search(rf"(\w+) +{name} ", run("list").output)[1]


def check(run, *args):
    return json.loads(run("check", "--json", *args).stdout)["results"][0]["status"]


def test_a_pass_is_remembered_until_that_exercise_is_edited(
    run, mlkata, workspace, trees, answered
):
    trees.write_text(answered(entropy="bits"))
    assert standing(run, "entropy") == "edited"
    assert check(run, "--only", "entropy") == "passed"
    listing = mlkata("list", cwd=trees.parent).stdout
    assert re.search(r"trees +1 of \d+ passed \(core: 1 of \d+\)\n +passed +entropy", listing)
    assert max(map(len, listing.splitlines())) <= 80

    trees.write_text(answered(entropy="bits", gini="    return 0\n") + "print(np.pi)\n")
    assert (standing(run, "entropy"), standing(run, "gini")) == ("passed", "edited")
    trees.write_text(answered(entropy="nats"))
    assert standing(run, "entropy") == "edited"
    assert check(run, "--only", "entropy") == standing(run, "entropy") == "failed"
    trees.write_text(answered(entropy="bits"))
    assert standing(run, "entropy") == "passed"


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("trees.py", "BASE = 2", "BASE = 3"),
        ("trees.py", "np.log(x)", "np.log10(x)"),
        ("trees.py", "append(1)", "append(2)"),
        ("utils.py", "len(y)", "2"),
        ("deeper.py", "[1]", "[0]"),
    ],
)
def test_an_edit_to_anything_that_it_uses_takes_the_pass_away(
    run, trees, write_files, file, old, new
):
    files = {
        "trees.py": "import numpy as np\nimport utils\nBASE = 2\nONE = []\nONE.append(1)\n"
        "def log(x): return np.log(x) / np.log(BASE)\n"
        "def entropy(y): return -ONE[0] * sum(p * log(p) for p in utils.shares(y))\n",
        "utils.py": "from deeper import counts\ndef shares(y): return counts(y) / len(y)\n",
        "deeper.py": "import numpy\ndef counts(y): return numpy.unique(y, return_counts=True)[1]\n",
    }
    write_files(trees.parent, files)
    assert check(run, "--only", "entropy") == standing(run, "entropy") == "passed"
    write_files(trees.parent, {file: files[file].replace(old, new)})
    assert standing(run, "entropy") == "edited"


def test_check_outside_a_workspace_writes_nothing(run, tmp_path, answered, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trees.py").write_text(answered(entropy="bits"))
    assert check(run, "--only", "entropy") == "passed"
    assert "Hint 1" in run("hint", "entropy").output
    assert "Commands:" in run().output
    assert [path.name for path in tmp_path.iterdir()] == ["trees.py"]


def test_damaged_progress_starts_afresh_and_newer_progress_is_left_alone(run, workspace):
    run("hint", "entropy")
    record = workspace / ".mlkata" / "progress.json"
    assert json.loads(record.read_text())["format"] == 1
    record.write_bytes(record.read_bytes()[:20])
    assert "Hint 2" not in run("hint", "entropy").output
    record.write_text('{"format": 2, "hints": []}')
    with pytest.raises(InputError, match="newer mlkata"):
        run("hint", "entropy")
    assert record.read_text() == '{"format": 2, "hints": []}'


def test_hints_go_one_step_further_each_time(run, workspace, course):
    hints = course.exercise("entropy").hints
    for taken in [*range(1, len(hints) + 1), len(hints)]:
        shown = " ".join(run("hint", "entropy").output.split())
        assert [hint in shown for hint in hints] == [i < taken for i in range(len(hints))]
    assert "Hint 2" not in run("hint", "gini").output


@pytest.mark.parametrize("command", ["hint", "solution", "reset"])
def test_a_mistyped_id_suggests_the_nearest(run, workspace, command):
    with pytest.raises(InputError, match=r"Did you mean entropy\?"):
        run(command, "entorpy")


def test_solution_asks_first_unless_the_exercise_has_passed(run, trees, answered):
    refused = run("solution", "entropy", input="n\n")
    assert (refused.return_value, "return" in refused.stdout) == (1, False)
    assert "--yes" in run("solution", "entropy").stderr
    assert "np.log2" in run("solution", "entropy", input="y\n").stdout
    trees.write_text(answered(entropy="bits"))
    check(run, "--only", "entropy")
    shown = run("solution", "entropy")
    assert shown.stdout.startswith("def entropy(")
    assert not shown.stderr


def test_a_release_gives_hints_and_no_solution(run, course, tmp_path, write_files, monkeypatch):
    with own_judge(course) as judge:
        write_files(tmp_path / ".course", public_course(judge, course.select("entropy")))
    monkeypatch.chdir(write_files(tmp_path, {"mlkata.toml": 'format = 1\ncourse = ".course"'}))
    run("hint", "entropy")
    assert "Hint 2" in run("hint", "entropy").output
    with pytest.raises(InputError, match="holds no solutions"):
        run("solution", "entropy", "--yes")


def test_reset_in_a_release(run, course, tmp_path, write_files, monkeypatch):
    with own_judge(course) as judge:
        write_files(tmp_path / ".course", public_course(judge, course.select("gini")))
    files = {
        "mlkata.toml": 'format = 1\ncourse = ".course"',
        "a.py": "def gini(y):\n    return 1\n",
    }
    monkeypatch.chdir(write_files(tmp_path, files))
    assert "is a stub again" in run("reset", "gini").output
    assert (tmp_path / "a.py").read_text() == exercise_text(course.exercise("gini"), solved=False)


def test_hints_go_further_outside_a_workspace_and_leave_nothing_there(run, tmp_path, monkeypatch):
    for name in ("one", "two"):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        assert "Hint 2" not in run("hint", "entropy").output
        assert "Hint 2" in run("hint", "entropy").output
        assert not list((tmp_path / name).iterdir())


def test_a_chapters_file_or_folder_is_checked_for_that_chapter(run, trees, course):
    for path in (trees, trees.parent):
        results = json.loads(run("check", path, "--json").stdout)["results"]
        assert [item["id"] for item in results] == [item.id for item in course.select("trees")]


def test_work_outside_a_workspace_is_checked_for_the_chapters_that_it_holds(
    run, tmp_path, course, solution, monkeypatch
):
    def counted(*args):
        return [item["id"] for item in json.loads(run("check", "--json", *args).stdout)["results"]]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "a.py").write_text(solution("neighbors"))
    assert run("check", "a.py").return_value == 0
    assert run("check", "a.py", "--only", "neighbors,gini").return_value == 1
    (tmp_path / "b.py").write_text("def sigmoid(z): return z\ndef gini(y): return sigmoid(y)\n")
    assert counted() == [item.id for item in course.select("neighbors,trees")]
    (tmp_path / "c.py").write_bytes(b"\xff")
    assert counted() == list(course.ids)


@pytest.mark.parametrize(
    "body",
    ["bits", "    return (1 +\n", "    return 1\n\n\n@print\ndef entropy(y):\n    return 2\n"],
)
@pytest.mark.parametrize(("start", "newline"), [(b"", b"\n"), (b"\xef\xbb\xbf", b"\r\n")])
def test_reset_puts_one_stub_back_and_keeps_a_copy(
    run, workspace, trees, answered, body, start, newline
):
    def saved(text):
        return start + (text + "# σ 熵\n").encode().replace(b"\n", newline)

    trees.write_bytes(before := saved(answered(entropy=body, gini="nats")))
    copy = run("reset", "entropy").output.split()[-1]
    assert (workspace / copy).read_bytes() == before
    assert trees.read_bytes().split() == saved(answered(gini="nats")).split()
    assert trees.read_bytes().count(b"\n") == trees.read_bytes().count(newline)
    assert standing(run, "entropy") == "todo"
    assert "no answer" in run("reset", "entropy").output


def test_reset_brings_back_a_stub_that_was_deleted(run, trees):
    trees.write_text("# mine\n")
    assert "is a stub again" in run("reset", "gini").output
    assert trees.read_text().startswith("# mine\n")
    assert trees.read_text().count("raise NotImplementedError") == 1


def test_start_adds_what_is_new_and_keeps_the_work(run, workspace, trees):
    mine = "def entropy(labels):\n    return 1  # mine"
    trees.write_text(mine)
    (workspace / "07_logistic" / "lesson.md").unlink()
    assert "Wrote 2 files to this folder. To begin" in run("start", ".").output
    assert trees.read_text().startswith(mine + "\n\nimport numpy as np\n")
    assert trees.read_text().count("def entropy(") == trees.read_text().count("def gini(") == 1
    assert "nothing new" in run("start", ".").output


def test_start_keeps_solutions_that_were_copied_in_and_renews_old_stubs(run, trees):
    stubs = trees.read_text()
    solved = stamped(trees.name, "def entropy(labels):\n    return 1\n")
    trees.write_text(solved)
    run("start", ".")
    assert trees.read_text().startswith(solved)
    trees.write_text(stamped(trees.name, "def entropy(labels):\n    raise NotImplementedError\n"))
    run("start", ".")
    assert trees.read_text() == stubs


def test_start_and_reset_in_notebooks(run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run("start", ".", "--notebooks")
    notebook = nbformat.read(path := tmp_path / "09_trees" / "trees.ipynb", 4)
    cell = next(cell for cell in notebook.cells if cell.source.startswith("def entropy("))
    stub, cell.source = cell.source, "x = 1\ndef entropy(y):\n    return 1\nprint(x)"
    notebook.cells = [cell for cell in notebook.cells if not cell.source.startswith("def gini(")]
    nbformat.write(notebook, path)

    assert "Wrote 1 file " in run("start", ".").output
    assert not list(tmp_path.glob("[0-9]*/*.py"))
    assert nbformat.read(path, 4).cells[:-3] == notebook.cells
    run("reset", "entropy")
    nbformat.validate(after := nbformat.read(path, 4))
    assert after.cells[notebook.cells.index(cell)].source == f"x = 1\n{stub}\nprint(x)"
    assert after.cells[-2].source.startswith("def gini(")


def test_start_refreshes_a_notebook_that_was_run_but_not_edited(run, mlkata, tmp_path):
    mlkata("new", "mine")
    run("start", ran := tmp_path / "ran", "--notebooks", "--course", tmp_path / "mine")
    path = min(ran.rglob("*.ipynb"))
    notebook = nbformat.read(path, 4)
    notebook.cells.append(nbformat.v4.new_code_cell(outputs=[nbformat.v4.new_output("stream")]))
    nbformat.write(notebook, path)
    assert "nothing new" in run("start", ran).output
    edited = shutil.copytree(ran, tmp_path / "edited") / path.relative_to(ran)
    notebook.cells[0].source += "My note."
    nbformat.write(notebook, edited)

    lesson = next((tmp_path / "mine").glob(f"course/{path.parent.name}/lesson.md"))
    lesson.write_text("# A better lesson\n")
    for folder in ("ran", "edited"):
        mlkata("start", folder)
    assert nbformat.read(path, 4).cells[0].source == "# A better lesson"
    assert nbformat.read(edited, 4) == notebook
