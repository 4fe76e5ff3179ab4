import http.server
import json
import socket
import threading

import pytest

from grader.errors import InputError
from grader.server.client import Client

RECEIPT = {"assignment": "hw1", "student": "a", "attempt": 1, "receipt": "1-0", "handed_in": "now"}


@pytest.mark.parametrize(
    "host", ["class.example", "192.0.2.1", "127.0.0.1.example", "localhost@class.example"]
)
def test_a_token_never_goes_over_plain_http_to_another_machine(host, monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr(socket, "getaddrinfo", None)
    with pytest.raises(InputError, match="Plain HTTP"):
        Client(f"http://{host}/signin?token=abc", str)


@pytest.fixture
def scripted():
    """A server that gives the statuses of `script` in turn. With None it hangs up."""
    script, asked = [], []

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            asked.append(self.path)
            if status := script.pop(0):
                self.send_response_only(status)
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                reply = RECEIPT | {"open": ["hw1"], "days_late": 0, "public": None}
                self.wfile.write(json.dumps(reply).encode())

        do_POST = do_GET

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as running:
        threading.Thread(target=running.serve_forever, args=[0.02]).start()
        yield f"http://127.0.0.1:{running.server_port}", script, asked
        running.shutdown()


def test_a_lost_reply_is_asked_for_again(scripted):
    address, script, asked = scripted
    script += [200, None, 502, 200]
    assert Client(address, lambda: "abc").hand_in(None, b"zip").attempt == 1
    assert asked == ["/"] + ["/work/hw1"] * 3


def test_neither_a_redirect_nor_a_proxy_is_given_the_token(scripted, monkeypatch):
    address, script, asked = scripted
    monkeypatch.setenv("http_proxy", address)
    monkeypatch.setenv("no_proxy", "")
    script += [302]
    with pytest.raises(InputError, match="302"):
        Client(address, lambda: "abc").hand_in("hw1", b"zip")
    assert asked == ["/"]
