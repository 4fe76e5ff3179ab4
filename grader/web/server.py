"""Serves the page and its api on loopback, to the holder of a token and to no other site."""

import hashlib
import json
import queue
import secrets
import socketserver
import sys
import threading
import traceback
from concurrent.futures import Future
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

from grader.errors import InputError
from grader.web.api import COURSE_OPS, Api
from grader.web.catalogue import Json

STATIC = Path(__file__).with_name("static")
MAX_REQUEST = 2_000_000
_HOST = "127.0.0.1"
_PORTS = range(20_000, 30_000)
_TYPES = {
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".css": "text/css; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".woff2": "font/woff2",
}
_HEADERS = {
    # CodeMirror and KaTeX write styles of their own.
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; "
    "style-src 'self' 'unsafe-inline'; form-action 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Server(socketserver.ThreadingTCPServer):
    daemon_threads = True
    request_queue_size = 32
    allow_reuse_address = sys.platform != "win32"  # where it would share a port that is in use

    def __init__(self, api: Api, port: int) -> None:
        super().__init__((_HOST, port), _Handler)
        self.api, self.port, self.token = api, self.server_address[1], secrets.token_urlsafe(24)
        self.hosts = {f"{name}:{self.port}" for name in (_HOST, "localhost")}
        files = (path for path in STATIC.rglob("*") if path.suffix in _TYPES)
        self.files = {f"/{path.relative_to(STATIC).as_posix()}": path for path in files}
        self.files["/"] = STATIC / "index.html"
        self._waiting: queue.Queue[tuple[Json, Future[Json]]] = queue.Queue()

    @property
    def link(self) -> str:
        return f"http://{_HOST}:{self.port}/?token={self.token}"

    def run(self) -> NoReturn:
        """Serve. The judge stays in the calling thread, where Ctrl-C and its time
        limits reach it.
        """
        threading.Thread(target=self.serve_forever, daemon=True).start()
        while True:
            try:
                request, reply = self._waiting.get(timeout=0.5)  # Windows sees no Ctrl-C in a wait
            except queue.Empty:
                continue
            reply.set_result(self._handled(request))

    def answer(self, request: Json) -> Json:
        if request.get("op") in COURSE_OPS:  # a lesson need not wait for a slow check
            return self._handled(request)
        reply: Future[Json] = Future()
        self._waiting.put((request, reply))
        return reply.result()

    def _handled(self, request: Json) -> Json:
        try:
            return self.api.handle(request)
        except Exception as error:  # one fault must not end the server under an open editor
            traceback.print_exc()
            return {"error": f"mlkata failed with {type(error).__name__}. The terminal has more."}

    def handle_error(self, request: object, client_address: object) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # that is a tab being closed
            traceback.print_exc()


def listen(api: Api, workspace: Path, port: int | None) -> Server:
    """Open the server. Each workspace has a fixed port, as a browser keeps unsaved
    text by address.
    """
    digest = int.from_bytes(hashlib.sha256(bytes(workspace)).digest())
    try:
        return Server(api, _PORTS[digest % len(_PORTS)] if port is None else port)
    except OSError as error:
        if port is None:
            return Server(api, 0)
        raise InputError(f"Port {port} cannot be used: {error.strerror}. Name another.") from None


class _Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    timeout = 60

    def do_GET(self) -> None:
        if not self._is_from_the_page():
            self._refuse(HTTPStatus.FORBIDDEN, "Open the link that `mlkata web` printed.")
        elif path := self.server.files.get(urlsplit(self.path).path):
            self._send(HTTPStatus.OK, _TYPES[path.suffix], path.read_bytes())
        else:
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")

    def do_POST(self) -> None:
        given, length = self.headers.get("Authorization", ""), self.headers["Content-Length"] or ""
        has_token = secrets.compare_digest(given.encode(), f"Bearer {self.server.token}".encode())
        if not (has_token and self._is_from_the_page()):
            self._refuse(HTTPStatus.FORBIDDEN, "Open the link that `mlkata web` printed.")
        elif self.path != "/api":
            self._refuse(HTTPStatus.NOT_FOUND, "There is no such page.")
        elif not (length.isdecimal() and len(length) < 10 and int(length) <= MAX_REQUEST):
            told = f"A request states its length, which is at most {MAX_REQUEST:,} bytes."
            self._refuse(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, told)
        elif (request := _parsed(self.rfile.read(int(length)))) is None:
            self._refuse(HTTPStatus.BAD_REQUEST, "A request is one JSON object.")
        else:
            reply = json.dumps(self.server.answer(request))
            self._send(HTTPStatus.OK, "application/json", reply.encode())

    def _is_from_the_page(self) -> bool:
        """Check Host and Origin, against other sites' requests and DNS rebinding."""
        host = self.headers["Host"]
        return host in self.server.hosts and self.headers["Origin"] in (None, f"http://{host}")

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        self.close_connection = True  # the body may be unread
        self._send(status, "application/json", json.dumps({"error": message}).encode())

    def _send(self, status: HTTPStatus, media_type: str, content: bytes) -> None:
        self.send_response(status)
        own = {"Content-Type": media_type, "Content-Length": str(len(content))}
        own |= {"Connection": "close"} if self.close_connection else {}
        for name, value in (_HEADERS | own).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, since the first address holds the token."""


def _parsed(body: bytes) -> Json | None:
    try:
        request = json.loads(body)
    except (ValueError, RecursionError):
        return None
    return request if isinstance(request, dict) else None
