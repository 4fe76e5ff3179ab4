"""What Windows needs, with stand-ins for the parts of it that the code asks."""

import errno
import ntpath
import os
import sys
from pathlib import Path, PurePosixPath, PureWindowsPath
from types import SimpleNamespace

import psutil
import pytest

from grader import files
from grader.classroom import disks
from grader.cli import shell
from grader.learner import keys
from grader.sandbox import processes


@pytest.fixture
def pretend(monkeypatch):
    """Only the module under test is told that this is another system."""

    def patch(module, platform="win32", **more):
        monkeypatch.setattr(module, "sys", SimpleNamespace(**vars(sys) | more))
        module.sys.platform = platform

    return patch


@pytest.mark.parametrize(
    ("platform", "kept"), [("win32", {"PATH", "SYSTEMROOT"}), ("darwin", {"LD_LIBRARY_PATH"})]
)
def test_a_sandbox_finds_its_libraries_and_no_secret(pretend, monkeypatch, platform, kept):
    pretend(processes, platform)
    names = ["PATH", "SYSTEMROOT", "LD_LIBRARY_PATH", "PATH_TOKEN", "MLKATA_TOKEN", "CONDA_TOKEN"]
    for name in names:
        monkeypatch.setenv(name, "ours")
    started = {}
    monkeypatch.setattr(processes.subprocess, "Popen", lambda _, **how: started.update(how))
    processes._start_python("spawned", (), 0)
    assert {name for name, value in started["env"].items() if value == "ours"} == kept


@pytest.mark.parametrize(
    ("here", "path", "shown"),
    [
        (r"C:\kata\a", r"C:\kata\b\b.py", r"..\b\b.py"),
        (r"C:\kata", r"D:\kata\b.py", r"D:\kata\b.py"),
        (r"H:\kata", r"\\server\homes\ann\kata\b.py", "b.py"),
        (r"H:\kata", r"H:\kata\b.py", "b.py"),
        (r"H:\kata", r"\\server\homes\b.py", r"\\server\homes\b.py"),
    ],
)
def test_a_path_is_shown_by_a_way_that_leads_to_it(monkeypatch, here, path, shown):
    def realpath(name):
        return ntpath.normpath(ntpath.join(here, name)).replace("H:", r"\\server\homes\ann")

    paths = SimpleNamespace(relpath=ntpath.relpath, realpath=realpath)
    monkeypatch.setattr(files, "os", SimpleNamespace(path=paths, getcwd=lambda: here, curdir="."))
    assert files.shown_path(PureWindowsPath(path)) == shown


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        (b"\xe0H\xe0Q\xe0R", ""),  # Up, Page Down, Insert
        (b"\x00H\x00Q\x00h", ""),  # the keypad's Up and Page Down, Alt-F1
        (b"n\xe0Hl\xe0\xe0Q", "nlQ"),
        (b"\xe0", ""),  # a letter in some code pages
        (b"\x1a", keys.END),
    ],
)
def test_a_console_s_special_keys_are_no_letters(pretend, monkeypatch, sent, typed):
    waiting = [bytes([byte]) for byte in sent]
    console = SimpleNamespace(kbhit=lambda: bool(waiting), getch=lambda: waiting.pop(0))
    monkeypatch.setitem(sys.modules, "msvcrt", console)
    pretend(keys, stdin=SimpleNamespace(isatty=lambda: True))
    assert (keys.pressed(), keys.pressed()) == (typed, "")


@pytest.mark.parametrize(
    ("sent", "typed"),
    [
        (b"n\x1b[H\x1bOQ\x1b[1;5Q\x1bO2Q", "n"),  # Home, F2, Ctrl-F2, Shift-F2
        (b"\x1b[6~q", "q"),  # Page Down
        (b"\x1b[[Al\x1b\x1b[H\x1bh\x1b", "l"),  # F1 on Linux's console, Alt-Home, Alt-h, Esc
        (b"\x1b[H" * 100, ""),
    ],
)
def test_a_terminal_s_special_keys_are_no_letters(pretend, sent, typed):
    reading, writing = os.pipe()
    with open(reading) as stdin, open(writing, "wb", buffering=0) as terminal:
        pretend(keys, sys.platform, stdin=stdin)
        terminal.write(sent)
        assert (keys.pressed(), keys.pressed()) == (typed, "")


def test_a_file_that_windows_will_not_replace_is_kept(pretend, monkeypatch, tmp_path):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    (path := tmp_path / "scores.csv").write_text("old")
    pretend(files)
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(PermissionError, match=r"open in another program.*scores\.csv"):
        files.write_atomically(path, b"new")
    assert (os.listdir(tmp_path), path.read_text()) == (["scores.csv"], "old")


@pytest.mark.parametrize(
    ("folder", "is_remote"),
    [
        (r"\\server\share\class", True),
        (r"\\?\UNC\server\share\class", True),
        (r"h:\class", True),
        (r"\\?\H:\class", True),
        (r"C:\class", False),
        (r"\\?\C:\class", False),
    ],
)
def test_a_share_is_no_local_disk(pretend, monkeypatch, folder, is_remote):
    drives = {"C:\\": "rw,fixed", "H:\\": "rw,remote"}
    mounts = [SimpleNamespace(mountpoint=k, fstype="NTFS", opts=v) for k, v in drives.items()]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    pretend(disks)
    assert disks.is_on_network(PureWindowsPath(folder, "gradebook.sqlite")) == is_remote


@pytest.mark.parametrize(
    ("folder", "line"),
    [
        ("kata", "cd kata"),
        (r"a\kata", r'cd "a\kata"'),
        ("Ann's R&D", 'cd "Ann\'s R&D"'),
        (r"D:\my kata", r'pushd "D:\my kata"'),
        (r"\\server\share\kata", r'pushd "\\server\share\kata"'),
        ("Ann's [1]", "cd \"Ann's [1]\"\n    (in PowerShell: cd -LiteralPath 'Ann''s [1]')"),
    ],
)
def test_commands_are_printed_for_windows_shells(pretend, folder, line):
    pretend(shell)
    assert shell.commands_in(PureWindowsPath(folder), "mlkata") == f"    {line}\n    mlkata"


def test_commands_are_printed_for_sh(pretend):
    pretend(shell, "linux")
    assert shell.commands_in(PurePosixPath("/my $kata")) == "    cd '/my $kata'"


def test_only_the_home_folder_is_expanded(pretend):
    words = ["~half", "*", "$$x^2$$", "$PATH"]
    pretend(shell, argv=["mlkata", "~/kata", *words])
    assert shell.arguments() == [os.path.expanduser("~/kata"), *words]
