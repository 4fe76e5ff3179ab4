"""What gives the right answer in IPython, in an export of it or in plain Python passes here."""

import dis
import json
import subprocess
import sys

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from grader.execution import runtime
from grader.submissions import names
from tests.hand_ins import habits
from tests.hand_ins.habits import GINI, HABITS, NP, SHARES, UTILS, WITH_ONE, WRONG
from tests.hand_ins.packagings import notebook

ORACLE = """
import json, os, sys, matplotlib, numpy
from IPython.core.interactiveshell import InteractiveShell
InteractiveShell.enable_gui = lambda *_: None
matplotlib.use("agg")
import matplotlib.pyplot, scipy.sparse, scipy.special, sklearn, tqdm.auto
shell = InteractiveShell.instance()
sys.modules.pop("colorsys", None)
for folder, cells in json.load(sys.stdin).items():
    if child := os.fork():
        os.waitpid(child, 0)
        continue
    try:
        os.chdir(folder)
        sys.path.insert(0, folder)
        for cell in cells:
            shell.run_cell(cell)
        if abs(shell.user_ns["gini"](numpy.array([0, 1, 1, 1])) - 0.375) < 1e-9:
            open("right", "w").close()
    finally:
        os._exit(0)
"""


def parts(name):
    *cells, last = HABITS[name]
    return (cells, last) if isinstance(last, dict) else ([*cells, last], {})


@pytest.fixture(scope="module")
def is_right(tmp_path_factory, write_files):
    """By name, what IPython makes of each notebook."""
    folders = {name: write_files(tmp_path_factory.mktemp("a"), parts(name)[1]) for name in HABITS}
    work = json.dumps({str(folders[name]): parts(name)[0] for name in HABITS})
    home = {"IPYTHONDIR": str(tmp_path_factory.mktemp("ipython")), "OPENBLAS_NUM_THREADS": "1"}
    command = [sys.executable, "-c", ORACLE]
    subprocess.run(command, input=work, text=True, env=home, check=True, capture_output=True)
    return {name: (folder / "right").exists() for name, folder in folders.items()}


def nbconvert_export(cells):
    transform = TransformerManager().transform_cell
    return "".join(f"# In[ ]:\n\n\n{transform(cell)}\n\n" for cell in cells)


def colab_export(cells):
    def exported(cell):
        lines = cell.strip("\n").split("\n")
        marked = [lines[0].startswith("%%") or line.lstrip().startswith("%") for line in lines]
        mark = ["# Commented out IPython magic to ensure Python compatibility."] * any(marked)
        return "\n".join(mark + ["# " * on + line for on, line in zip(marked, lines, strict=True)])

    return '"""hw1.ipynb"""\n\n' + "\n\n".join(map(exported, cells)) + "\n"


def status(grade, files):
    return grade(files, "gini")["gini"].status


def test_the_oracle_tells_right_from_wrong(is_right):
    wrong = {"scratch that sets it again", "scratch that hides a builtin", "a later try"}
    assert {name for name in HABITS if not is_right[name]} == wrong


@pytest.mark.parametrize("name", HABITS)
def test_a_notebook_passes_just_if_it_is_right_in_ipython(grade, is_right, name):
    cells, files = parts(name)
    verdict = grade({"hw.ipynb": notebook(*cells), **files}, "gini")["gini"]
    assert verdict.status in (["passed"] if is_right[name] else ["failed", "error"]), verdict


@pytest.mark.parametrize("export", [nbconvert_export, colab_export])
@pytest.mark.parametrize("name", [x for x in habits.MAGICS if x != "run with no percent"])
def test_an_export_passes_as_its_notebook_does(grade, export, name):
    cells, files = parts(name)
    assert status(grade, {"hw.py": export(cells).encode(), **files}) == "passed"


@pytest.mark.parametrize("export", [nbconvert_export, colab_export])
def test_an_export_is_no_second_answer(grade, export):
    cells, _ = parts("time")
    files = {"hw.py": export(cells).encode(), "hw.ipynb": notebook(*cells, "print(gini([1]))")}
    assert status(grade, files) == "passed"


@pytest.mark.parametrize("name", ["in one try", "a package", "a bar", "plots"])
def test_each_mode_agrees(grade_in_each_mode, name):
    cells, files = parts(name)
    assert status(grade_in_each_mode, {"hw.ipynb": notebook(*cells), **files}) == "passed"


def test_cells_may_have_been_run_in_another_order(grade):
    cells = [WITH_ONE, "ONE = np.exp(ZERO)", "ZERO = np.float64(0)", SHARES, NP]
    assert status(grade, {"hw.ipynb": notebook(*cells)}) == "passed"


@pytest.mark.parametrize(("outside", "inside"), [("None", "1"), ("1", "2")])
def test_a_script_may_have_been_run_or_imported(grade, outside, inside):
    guard = f"if __name__ == '__main__':\n    open('data.csv')\n    ONE = {inside}"
    assert status(grade, f"{UTILS}ONE = {outside}\n{WITH_ONE}\n{guard}\n") == "passed"


@pytest.mark.parametrize("end", ["import sys; sys.exit()", "exit(0)", "raise SystemExit"])
def test_old_code_below_an_exit_was_never_run(grade, end):
    assert status(grade, f"{UTILS}{GINI}\n{end}\n{WRONG}\n") == "passed"
    assert status(grade, f"{UTILS}{GINI}\nopen('data.csv')\n{WRONG}\n") == "failed"


def test_a_prompt_takes_its_default(grade):
    assert status(grade, f"{UTILS}ONE = int(input('One? ') or 1)\n{WITH_ONE}\n") == "passed"


@pytest.mark.parametrize(
    "cell", ["ONE = int(input())", "ONE = _", "ONE = Out[3]", "ONE = !echo 1", "%store -r ONE"]
)
def test_what_only_the_authors_session_had_waits(grade, cell):
    verdict = grade({"hw.ipynb": notebook(UTILS, cell, WITH_ONE)}, "gini")["gini"]
    assert verdict.status == "review" and cell in verdict.message


@pytest.mark.parametrize(
    "name", ["utils (1).py", "utils(2).py", "Copy of utils.py", "Utils.py", "lee_7_utils-1.py"]
)
@pytest.mark.parametrize("line", ["from src.utils import np, shares", "%run utils.py"])
def test_a_helper_file_may_have_been_renamed(grade, name, line):
    assert status(grade, {"hw.ipynb": notebook(line, GINI), name: UTILS}) == "passed"


def test_a_file_that_only_looks_like_a_package_is_not_taken_for_it(grade):
    files = {"a.py": f"from scipy import shares\n{NP}\n{GINI}", "scipy_notes.py": "x = 1"}
    assert "scipy is not available" in grade(files, "gini")["gini"].message


SLOW = "for i in range(10**12): shares([i]), i > 10**9 and gini([i])\n"


def test_slow_scratch_work_is_never_run(grade, monkeypatch):
    monkeypatch.setattr(runtime, "_MAX_HUNG", 0)
    text = f"{UTILS}ONE = np.exp(0)\n{WITH_ONE}\n{SLOW * 12}"
    assert status(grade, text) == "passed"


def test_slow_scratch_work_that_may_matter_costs_nothing(grade, monkeypatch):
    monkeypatch.setattr(runtime, "LOAD_SECONDS", 0.1)
    caching = WITH_ONE.replace("\n", "\n    SEEN[0] = y\n")
    text = f"{UTILS}SEEN = dict()\n{caching}\n{SLOW * 12}"
    assert status(grade, f"ONE = len([0])\n{text}") == "passed"
    verdict = grade(f"{text}ONE = len([0])\n", "gini")["gini"]
    assert verdict.status == "review" and "Slow top-level code" in verdict.message


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("scratch that sets it again", "cell 5, line 1\n    for ONE in range(3): pass"),
        ("scratch that hides a builtin", "cell 4, line 1\n    len = 3"),
    ],
)
def test_the_line_that_sets_a_name_again_is_named(grade, name, line):
    assert line in grade({"hw.ipynb": notebook(*HABITS[name])}, "gini")["gini"].message


def test_no_line_is_blamed_where_none_is_at_fault(grade):
    cells = [NP, WRONG, NP, SHARES, WITH_ONE, "ONE = 2", NP, "y = missing"]
    message = grade({"hw.ipynb": notebook(*cells)}, "gini")["gini"].message
    assert "anew" not in message and "top-level" not in message


def test_failed_code_is_named_though_the_answer_raises_nothing(grade):
    text = f"{UTILS}ONE = 0\nONE = np.loadtxt('one.txt')\n{WITH_ONE}\n"
    verdict = grade(text, "gini")["gini"]
    assert verdict.status == "failed" and "np.loadtxt('one.txt')" in verdict.message


@pytest.mark.parametrize(
    "code",
    [
        "def gini(y):\n    import scipy\n    return 0",
        "def gini(y):\n    from scipy.stats import entropy\n    return entropy(y)",
        "import scipy.stats as st\ndef gini(y): return 1 - st.entropy(y)",
        "from scipy.stats import *\ndef gini(y): return float(entropy(y))",
        f"{UTILS}def gini(y):\n    if len(y) > 12: import scipy\n{GINI[13:]}",
        "import matplotlib.pyplot as plt\ndef gini(y): return plt.hist(y)[0].sum()",
    ],
)
def test_a_package_that_is_not_allowed_is_said_to_be_so(grade_in_each_mode, code):
    verdict = grade_in_each_mode(code, "gini")["gini"]
    assert verdict.status == "error"
    assert "This course allows numpy and Python's standard library only" in verdict.message


def test_the_globals_of_a_code_object_are_those_that_dis_finds(course):
    many = "def f():\n    return " + " + ".join(f"a{i}.b{i}" for i in range(400))
    for text in [many, *(chapter.source for chapter in course.chapters)]:
        for code in [top := compile(text, "a.py", "exec"), *names.nested(top)]:
            loads = (x for x in dis.get_instructions(code) if x.opname[5:] in ("NAME", "GLOBAL"))
            assert names.loaded(code) == {item.argval for item in loads if "LOAD" in item.opname}
