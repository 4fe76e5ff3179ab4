"""The loop and watch mode, driven through a real terminal."""

import contextlib
import itertools
import json
import os
import sys
from pathlib import Path

import httpx
import pexpect
import pytest
import watchfiles

from grader.course.study_order import in_lesson_order
from grader.learner.saves import saves
from grader.submissions import read_path
from tests.programs import eventually


@contextlib.contextmanager
def terminal(*args):
    environment = {**os.environ, "PYTHONPATH": str(Path(__file__).parents[2]), "NO_COLOR": "1"}
    command = ["-P", "-m", "grader", *args]
    with pexpect.spawn(
        sys.executable, command, env=environment, timeout=90, encoding="utf-8"
    ) as child:
        yield child


def test_a_learner_goes_from_a_stub_to_a_pass(course, trees, answered):
    first, second, *_ = in_lesson_order(course.exercises)
    with terminal() as loop:
        loop.expect_exact(f"{first.id}\x1b[0m ({first.chapter.name}")
        loop.send("n")
        loop.expect_exact(f"{second.id}\x1b[0m (")
        trees.write_text(answered(entropy="nats"))
        loop.expect_exact("This is the entropy in nats.")
        assert "Edit 09_trees/trees.py, line " in loop.before
        assert "\x1b[31m" not in loop.before
        loop.send("h")
        loop.expect_exact("Hint 1 of")
        trees.write_text(answered(entropy="bits"))
        loop.expect(r"\] 1 of \d+ passed.*Press n for gini")
        loop.send("l")
        loop.expect(r"1 of \d+ passed \(core: 1 of \d+\)\s+> \S*passed")
        loop.send("n")
        loop.expect_exact("Gini")
        loop.send("q")
        loop.expect(pexpect.EOF)
        assert (loop.getecho(), loop.wait()) == (True, 0)
    with terminal() as loop:
        loop.expect(r"\] 1 of \d+ passed \(core: 1 of \d+\)\s+\S*gini")


def test_a_key_opens_the_lesson_for_as_long_as_the_loop_runs(course, workspace, monkeypatch):
    first, opened = course.exercises[0], workspace / "opened"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo \"$0\" > {opened}' %s")
    with terminal() as loop:
        loop.expect_exact("open lesson")
        loop.send("o")
        address = eventually(lambda: opened.exists() and opened.read_text().strip())
        page = workspace / ".mlkata/open.html"
        assert address == page.as_uri() and not page.stat().st_mode & 0o077
        link = page.read_text().partition("url=")[2].partition('"')[0]
        assert link.endswith(f"#/{first.chapter.name}/{first.id}")
        loop.expect_exact(link)
        assert httpx.get(link, trust_env=False).status_code == 200
        loop.send("q")
        loop.expect(pexpect.EOF)
    with pytest.raises(httpx.ConnectError):
        httpx.get(link, trust_env=False)


def test_the_loop_ends_with_its_input_and_writes_plain_text_to_a_pipe(mlkata, workspace):
    done = mlkata(cwd=workspace, input="h")
    assert (done.returncode, done.stderr) == (0, "")
    assert "Hint 1 of" in done.stdout
    assert "\x1b" not in done.stdout
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_watch_sees_every_kind_of_save_and_checks_only_what_changed(trees, answered, tmp_path):
    def verdicts():
        watch.expect_exact("Waiting for a save.")
        return watch.before

    with terminal("check", "--watch", "--only", "entropy,gini") as watch:
        assert "0 of 2" in verdicts()

        (draft := trees.with_name("trees.py.tmp")).write_text(answered(entropy="nats"))
        draft.replace(trees)
        assert "in nats" in (shown := verdicts())
        assert "gini" not in shown

        trees.rename(trees.with_name("trees.py~"))
        trees.write_text(answered(entropy="bits"))
        assert "1 of 2" in verdicts()

        # A write through a link in another folder raises no event in this one.
        (tmp_path / "link").hardlink_to(trees)
        (tmp_path / "link").write_text(answered(entropy="bits", gini="    return (\n"))
        assert "SyntaxError" in (shown := verdicts())
        assert "entropy" not in shown

        watch.sendintr()
        watch.expect(pexpect.EOF)
        assert ("Traceback" in watch.before, watch.wait()) == (False, 130)


def test_saves_are_seen_when_the_system_has_no_watch_left(tmp_path, monkeypatch):
    def refuse(*_, **__):
        raise OSError("OS file watch limit reached")

    monkeypatch.setattr(watchfiles, "watch", refuse)
    ticks = saves(tmp_path, read_path(tmp_path))
    assert next(ticks) is None
    (tmp_path / "a.py").write_text("x = 1")
    assert next(filter(None, itertools.islice(ticks, 500))).files == {"a.py": b"x = 1"}


def test_watch_with_json_prints_a_line_a_save(trees, answered):
    with terminal("check", str(trees), "--watch", "--json", "--only", "entropy") as watch:
        assert json.loads(watch.readline())["score"] == 0
        trees.write_text(answered(entropy="bits"))
        assert json.loads(watch.readline())["results"][0]["status"] == "passed"
