"""An assignment in the page: scripts or notebooks, with nothing secret, and handing in."""

import base64
import json

import pytest

from tests.questions.quiz import SECRETS, area_in, mlkata, statuses
from tests.server.people import Server
from tests.web.served import FIGURE


@pytest.mark.parametrize("options", [(), ("--notebooks",)])
def test_a_release_is_answered_and_handed_in(home, release, tmp_path, options):
    with release(tmp_path, f"hw{len(options)}", *options) as web:
        chapters = web.ask("course")["chapters"]
        ids = [item["id"] for chapter in chapters for item in chapter["exercises"]]
        shown = [web.ask("chapter", chapter=chapter["name"]) for chapter in chapters]
        shown += [web.ask(op, id=name) for name in ids for op in ("exercise", "open")]
        assert not any("error" in reply for reply in shown)
        web.fill("double", "print('given', x)\n    return 2 if x == 1 else 0")
        shown += [web.ask("check", id="double"), web.ask("solution", id="double")]
        assert shown[-2]["evidence"]["printed"] == "given 1\n"
        assert "no solutions" in shown[-1]["error"]
        assert not [
            x for x in (*SECRETS, "987654", "x + x", "cumsum", "gap / 2") if x in json.dumps(shown)
        ]
        assert json.dumps(shown).count(base64.b64encode(FIGURE.encode()).decode()) == 1

        statement = web.ask("open", id="area")["statement"]
        assert statement.startswith("<p>What is") and statement.endswith("?</p>\n")
        assert "numbers that you were given" in web.ask("reset", id="area", draw=True)["error"]
        area = area_in(statement.replace('<span class="math">', "$"))
        entries = {"bits": "0.971", "metric": "a", "area": str(area), "why": "Noise.\n\nPrune."}
        for name, text in entries.items():
            assert web.enter(name, text)["text"] == text
            assert web.ask("check", id=name)["status"] == "answered"
        url = web.ask("submit", link="", anyway=False)["download"]["url"]
    (zipped := tmp_path / "work.zip").write_bytes(base64.b64decode(url.partition(",")[2]))
    found = statuses(mlkata(home, "check", zipped, "--course", "course", "--json", status=1))
    expected = {"double": "failed", "bits": "passed", "metric": "failed", "area": "passed"}
    assert found.items() >= (expected | {"why": "answered", "totals": "todo"}).items()


def test_a_class_server_takes_the_work_and_asks_before_it_takes_less(home, release, tmp_path):
    web, server = release(tmp_path, "hw2"), Server(home)
    server.start()
    try:
        with web:
            link = server.student().link
            assert "no sign-in link" in web.ask("submit", link="mine", anyway=False)["error"]
            web.fill("double", "return 2 * x")
            assert "attempt 1" in web.ask("submit", link=link, anyway=False)["receipt"]
            web.ask("reset", id="double", draw=False)
            web.enter("bits", "1")
            assert "double" in web.ask("submit", link=link, anyway=False)["lacking"]
            assert "attempt 2" in web.ask("submit", link=link, anyway=True)["receipt"]
    finally:
        server.stop()
