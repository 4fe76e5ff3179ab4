import functools
import http.server
import os
import threading
import zipfile

import pytest

from grader.errors import InputError
from grader.site import runtime
from tests.questions.quiz import COURSE, mlkata
from tests.site.visiting import Visitor


@pytest.fixture(scope="session")
def www(tmp_path_factory):
    """The host's folder. Pyodide comes from the user's cache, or else from the network."""
    try:
        runtime.pyodide_files(print), runtime.libraries(print)
    except InputError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
    return tmp_path_factory.mktemp("www")


@pytest.fixture(scope="session")
def bundled_site(www):
    mlkata(www, "site", "some one/kata")
    return www / "some one/kata"


@pytest.fixture(scope="session")
def release(tmp_path_factory):
    """Makes one in `home`, and gives the folder of a student who has unzipped it."""

    def make(home, only, *options):
        mlkata(home, "release", "hw1", "--only", only, *options)
        with zipfile.ZipFile(home / "mlkata-class/releases/hw1.zip") as archive:
            archive.extractall(folder := tmp_path_factory.mktemp("student"))
        return folder / "hw1"

    return make


@pytest.fixture(scope="session")
def quiz(tmp_path_factory, write_files):
    return write_files(tmp_path_factory.mktemp("quiz"), COURSE)


@pytest.fixture(scope="session")
def quiz_release(quiz, release):
    return release(quiz, "sums,quiz", "--course", ".")


@pytest.fixture(scope="session")
def quiz_site(www, quiz_release):
    mlkata(quiz_release, "site", www / "hw1")
    return www / "hw1"


class _Files(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def origin(www):
    handler = functools.partial(_Files, directory=www)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def context(browser, origin):
    """A new user's browser. No page of it may fail, or ask another host for anything."""
    requests, errors = [], []
    with browser.new_context() as context:
        context.set_default_timeout(120_000)
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda error: errors.append(str(error.error)))
        yield context
    assert [url for url in requests if not url.startswith((f"{origin}/", "data:", "blob:"))] == []
    assert errors == []


@pytest.fixture
def visit(context, origin, www):
    """Opens the site of that folder in a new tab."""
    return lambda site: Visitor(context, f"{origin}/{site.relative_to(www).as_posix()}/")
