"""An answer reads `data/`, writes to memory, and is told what else was refused."""

import os
import socket
import sys

import numpy as np
import pytest

from grader.sandbox.protocol import ReadFile, frame
from grader.sandbox.sandbox import value_of

PRELUDE = """
    import csv, glob, io, json, os, socket, subprocess, sys, threading
    from pathlib import Path
    import numpy as np
"""
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


@pytest.fixture(scope="module")
def chapter(tmp_path_factory, write_files):
    files = {
        "data/table.csv": "1,2\n3,4\n",
        "data/more/words.json": '["é"]',
        "hidden/labels.txt": "secret",
        "data2/labels.txt": "secret",
        "checks.py": "secret",
    }
    folder = write_files(tmp_path_factory.mktemp("chapter"), files)
    np.save(folder / "data/more/a.npy", np.arange(3))
    np.savez_compressed(folder / "data/more/b.npz", b=np.arange(4))
    if sys.platform != "win32":
        (folder / "data/out").symlink_to("../hidden")
        (folder / "data/out.txt").symlink_to("../data2/labels.txt")
        (folder / "data2/in.csv").symlink_to("../data/table.csv")
        os.mkfifo(folder / "data2/pipe")
    return folder


@pytest.fixture(scope="module")
def launcher(launch, mode):
    with launch(mode) as launcher:
        yield launcher


@pytest.fixture(scope="module")
def run(launcher, evaluator, chapter):
    with evaluator(launcher, PRELUDE, data=chapter / "data", path="hw/answer.py") as run:
        yield run


@pytest.mark.parametrize(
    "path",
    [
        "'data/table.csv'",
        "'./data/more/../table.csv'",
        r"'data\\table.csv'",
        "Path(__file__).parent / 'data' / 'table.csv'",
        "Path(__file__).resolve().parent / 'data' / 'table.csv'",
        "os.path.join(os.getcwd(), 'data', 'table.csv')",
        "os.path.join(os.path.dirname(os.path.abspath(__file__)), 'data/table.csv')",
    ],
)
def test_a_data_file_opens_by_any_usual_path(run, path):
    assert value_of(run(f"open({path}).read()")) == "1,2\n3,4\n"


@pytest.mark.parametrize(
    ("code", "want"),
    [
        ("np.loadtxt('data/table.csv', delimiter=',').tolist()", [[1, 2], [3, 4]]),
        ("np.genfromtxt(Path('data/table.csv'), delimiter=',').tolist()", [[1, 2], [3, 4]]),
        ("np.load('data/more/a.npy').tolist()", [0, 1, 2]),
        ("np.load('data/more/b.npz')['b'].tolist()", [0, 1, 2, 3]),
        ("list(csv.reader(open('data/table.csv', newline='')))", [["1", "2"], ["3", "4"]]),
        ("json.loads(Path('data/more/words.json').read_text())", ["é"]),
        ("[os.path.exists(f'data/{name}') for name in ('more', 'less')]", [True, False]),
        ("Path('data').is_dir(), os.path.getsize('data/table.csv')", (True, 8)),
        ("os.listdir('data')", ["more", "table.csv"]),
        ("[os.path.basename(path) for path in glob.glob('data/*/*.np?')]", ["a.npy", "b.npz"]),
        ("[path.name for path in Path('data').rglob('*.json')]", ["words.json"]),
        ("[len(files) for _, _, files in os.walk('data')]", [1, 3]),
    ],
)
def test_data_is_read_by_the_usual_means(run, code, want):
    assert value_of(run(code)) == want


def test_top_level_code_reads_data(launcher, sandbox, chapter):
    text = """
        import os
        os.chdir(os.path.dirname(os.path.abspath(__file__)))
        TABLE = open("data/table.csv").read()
        def table(): return TABLE
    """
    with sandbox(launcher, text, ["table"], chapter / "data") as call:
        assert value_of(call("table")) == "1,2\n3,4\n"


def test_each_session_has_its_own_data(launcher, evaluator, chapter):
    with evaluator(launcher, PRELUDE, data=chapter / "data/more") as run:
        assert value_of(run("os.listdir('data')")) == ["a.npy", "b.npz", "words.json"]
    with evaluator(launcher, PRELUDE) as run:
        assert run("open('data/table.csv')").raised.kind == "FileNotFoundError"


def test_a_missing_name_is_an_ordinary_error(run):
    raised = run("open('data/none.csv')").raised
    assert (raised.kind, raised.refused) == ("FileNotFoundError", "")
    assert raised.text == "[Errno 2] No such file or directory: 'data/none.csv'"


def test_a_file_of_100_megabytes(launcher, evaluator, tmp_path):
    count = 100 * 2**20 // 8
    np.save(tmp_path / "large.npy", np.arange(count))
    with evaluator(launcher, PRELUDE, data=tmp_path) as run:
        assert value_of(run("np.load('data/large.npy').sum()")) == count * (count - 1) // 2
        assert value_of(run("len(open('data/large.npy', 'rb').read())")) == 8 * count + 128
    (tmp_path / "large.npy").unlink()


@pytest.mark.parametrize(
    "path",
    [
        "data/../hidden/labels.txt",
        "data/../checks.py",
        "../hidden/labels.txt",
        pytest.param("data/out/labels.txt", marks=posix_only),
        pytest.param("data/out/none.txt", marks=posix_only),
        pytest.param("data/out.txt", marks=posix_only),
        "{chapter}/hidden/labels.txt",
        "{chapter}/hidden",
        "{chapter}/data/table.csv",
    ],
)
def test_what_lies_outside_is_refused_by_name(run, chapter, path):
    path = path.format(chapter=chapter)
    for call in ("open", "os.listdir"):
        raised = run(f"{call}({path!r})").raised
        assert (raised.kind, raised.refused) == ("PermissionError", f"reading {path}")
    assert not value_of(run(f"Path({path!r}).exists()"))


def test_hidden_files_are_refused_below_python_too(run, chapter):
    path = str(chapter / "hidden/labels.txt")
    assert run(f"io.FileIO({path!r})").raised.refused == f"access to {path}"
    assert run(f"os.open({str(chapter / 'hidden')!r}, 0)").raised.kind == "PermissionError"


@posix_only
@pytest.mark.parametrize(
    "path", ["../hidden/labels.txt", "../data/table.csv", "in.csv", "pipe", "a\0", "{}/checks.py"]
)
def test_the_judge_refuses_a_made_up_request(launcher, evaluator, chapter, path):
    request = frame(ReadFile(path.format(chapter).encode(), 0))
    code = f"""
        runner = sys._getframe(2).f_locals["self"]
        os.write(runner._channel._outgoing, {request!r})
        os.read(runner._channel._incoming, 1000)
    """
    with evaluator(launcher, PRELUDE, data=chapter / "data2") as run:
        reply = value_of(run(code))
    assert b"ReadResult" in reply and b"secret" not in reply and b"1,2" not in reply


@pytest.mark.parametrize(
    "code", ["open({!r}, 'w')", "open({!r}, 'a')", "open({!r}, 'r+')", "os.remove({!r})"]
)
def test_data_is_read_only(run, chapter, code):
    assert run(code.format("data/table.csv")).raised.refused == "writing to data/table.csv"
    assert (chapter / "data/table.csv").read_text() == "1,2\n3,4\n"


def test_what_an_answer_writes_stays_in_its_memory(launcher, evaluator):
    code = """
        os.makedirs("out/arrays")
        np.savez("out/arrays/a.npz", a=np.arange(3))
        for word in "ab":
            with open("log.txt", "a") as log:
                print(word, file=log)
        np.load("out/arrays/a.npz")["a"].tolist(), open("log.txt").read(), os.listdir(), os.getcwd()
    """
    with evaluator(launcher, PRELUDE) as run:
        *seen, folder = value_of(run(code))
    assert seen == [[0, 1, 2], "a\nb\n", ["log.txt", "out"]]
    assert not any(map(os.path.exists, [folder, "log.txt", "/log.txt"]))
    with evaluator(launcher, PRELUDE) as run:
        assert value_of(run("os.listdir()")) == []


@pytest.mark.parametrize(
    ("code", "refused"),
    [
        ("socket.socket()", "opening a network socket"),
        ("subprocess.run([sys.executable, '-V'])", "starting a process"),
        ("threading.Thread(target=int).start()", "starting a thread"),
        ("np.fromfile('data/table.csv')", "a file descriptor for data/table.csv"),
    ],
)
def test_a_refusal_names_the_operation(run, code, refused):
    raised = run(code).raised
    assert raised.refused == refused
    assert refused in raised.text


def test_a_refusal_is_named_through_a_library_that_wraps_it(run):
    with socket.create_server(("127.0.0.1", 0)) as server:
        link = f"http://127.0.0.1:{server.getsockname()[1]}"
        raised = run(f"import urllib.request\nurllib.request.urlopen({link!r}, timeout=1)").raised
    assert (raised.kind, raised.refused) == ("URLError", "opening a network socket")
