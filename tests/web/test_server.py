"""Who may ask, and what happens to a request that makes no sense."""

import subprocess
import sys

import psutil
import pytest

from tests.programs import ENVIRONMENT
from tests.questions.quiz import mlkata
from tests.web.served import GAP


@pytest.mark.parametrize(
    "headers",
    [
        {"Authorization": ""},
        {"Authorization": "Bearer guess"},
        {"Origin": "http://elsewhere.example"},
        {"Origin": "null"},
        {"Host": "elsewhere.example"},
    ],
)
def test_only_the_page_may_ask(web, headers):
    base = web.ask("open", id="double")["text"]
    request = {"op": "save", "id": "double", "base": base, "text": base.replace(GAP, "return 7")}
    assert web.http.post("/api", json=request, headers=headers).status_code == 403
    assert "return 7" not in web.sums.read_text()


def test_it_listens_on_loopback_and_serves_only_its_own_files(web):
    listening = [x for x in psutil.net_connections() if x.status == psutil.CONN_LISTEN]
    assert [x.laddr.ip for x in listening if x.laddr.port == web.port] == ["127.0.0.1"]
    assert "default-src 'self'" in web.http.get("/").headers["Content-Security-Policy"]
    assert web.http.get("/", headers={"Host": "elsewhere.example"}).status_code == 403
    for path in ("/01_sums/sums.py", "/%2e%2e/api.py"):
        assert web.http.get(path).status_code == 404
    for name in ("../course/01_sums/checks.py", "mlkata.toml", "new.py"):
        assert web.ask("open", id=name)["text"] == ""
        assert "no file" in web.enter(name, "x = 1")["held"]


def test_a_bad_request_is_refused_with_a_reason(web):
    assert web.http.post("/api", content=b"[1]").status_code == 400
    too_long = web.http.build_request("POST", "/api", content=b"")
    too_long.headers["Content-Length"] = "3000000"
    too_long.stream = type(too_long.stream)(b" " * 3_000_000)
    assert web.http.send(too_long).status_code == 413
    assert web.ask("dance") == {"error": "There is no such request."}
    assert "malformed" in web.ask("check")["error"]
    assert "malformed" in web.ask("save", id="double", base="", text=3)["error"]
    assert "Did you mean double" in web.ask("check", id="doubel")["error"]


def test_the_command_names_what_keeps_it_from_starting(web, tmp_path):
    assert "This is no workspace" in mlkata(tmp_path, "web", status=2)
    assert "cannot be used" in mlkata(web.folder, "web", "--port", web.port, status=2)


def test_the_course_is_shown_without_what_pyodide_lacks_or_loads_late(web):
    script = (
        "import pathlib, sys\nfrom grader.web.api import Api\napi = Api(pathlib.Path.cwd())\n"
        "assert not any('error' in api.handle(x) for x in api.course_requests())\n"
        "print(sys.modules.keys() & {'numpy', 'jinja2', 'markupsafe', 'http.server'})"
    )
    command = [sys.executable, "-c", script]
    assert subprocess.check_output(command, cwd=web.folder, env=ENVIRONMENT, text=True) == "set()\n"
