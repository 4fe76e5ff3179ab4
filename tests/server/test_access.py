import re

import httpx
import pytest

from grader.server.app import make_app

PARTS = {
    "name": "hw1",
    "number": 1,
    "file": "scores.csv",
    "exercise": "flip",
    "answer": "0",
    "group": "0",
}
EVERY = [
    (method.upper(), path)
    for path, methods in make_app(None).openapi()["paths"].items()
    for method in methods
]
FOR_ANYONE = {"/", "/signin", "/signout"}
# Written out, so that a new route is an instructor's until somebody says otherwise here.
FOR_ASSISTANTS = {
    "/class/{name}",
    "/class/{name}/leaderboard",
    "/class/{name}/mark",
    "/class/{name}/mark/{exercise}",
    "/class/{name}/mark/{exercise}/answers/{answer}",
    "/class/{name}/mark/{exercise}/answers/{answer}/files/{number}",
    "/class/{name}/mark/{exercise}/groups/{group}",
    "/class/{name}/mark/{exercise}/next",
    "/class/{name}/requests",
    "/class/{name}/review",
    "/class/{name}/student",
    "/class/{name}/student/file",
    "/history",
    "/history/undo",
    "/term",
}


def requests(is_wanted):
    wanted = [item for item in EVERY if item[1] not in FOR_ANYONE and is_wanted(item[1])]
    return [(method, path.format(**PARTS)) for method, path in wanted]


STUDENTS = requests(lambda path: path.startswith("/work/"))
STAFF = requests(lambda path: not path.startswith("/work/"))
ASSISTANTS = requests(FOR_ASSISTANTS.__contains__)


@pytest.fixture(scope="module")
def assistant(server):
    return server.member("Access Assistant")


@pytest.fixture(scope="module")
def colleague(server):
    return server.member("Access Instructor", "instructor")


@pytest.fixture(scope="module")
def author(server):
    person = server.student("private-author")
    assert person.hand_in("return -x  # PRIVATE").status_code == 200
    return person


@pytest.fixture(scope="module")
def classmate(server):
    return server.student()


@pytest.fixture(scope="module")
def stranger(server):
    with httpx.Client(base_url=server.address, trust_env=False) as client:
        yield client


def ask(person, method, path, about="private-author"):
    path += f"?id={about}&student={about}"
    return person.get(path) if method == "GET" else person.post(path, id=about)


@pytest.mark.parametrize(("method", "path"), STAFF + STUDENTS)
def test_an_assistant_marks_and_does_nothing_else(assistant, author, method, path):
    assert (ask(assistant, method, path).status_code != 403) == ((method, path) in ASSISTANTS)


@pytest.mark.parametrize(("method", "path"), STAFF + STUDENTS)
def test_a_second_instructor_may_do_all_that_staff_do(colleague, author, method, path):
    # There is no such assignment or student, so that nothing is changed.
    status = ask(colleague, method, path.replace("hw1", "hw9"), "").status_code
    assert (status != 403) == ((method, path) in STAFF)
    assert status < 500


@pytest.mark.parametrize(
    ("method", "path"),
    [*STUDENTS, *STAFF, ("POST", "/signout"), ("GET", "/docs"), ("PUT", "/students")],
)
def test_a_stranger_gets_the_sign_in_form_and_nothing_else(stranger, author, method, path):
    response = stranger.request(method, path)
    assert response.status_code == 401
    notice = r'<p class="notice[^>]*>You are signed out. Nothing was handed in.</p>'
    assert re.sub(notice, "", response.text) == stranger.get("/").text
    assert stranger.request(method, path, headers={"Authorization": "Bearer 0"}).status_code == 401


@pytest.mark.parametrize(("method", "path"), STAFF)
def test_a_student_cannot_act_as_staff(classmate, author, method, path):
    assert ask(classmate, method, path).status_code == 403


@pytest.mark.parametrize(("method", "path"), STUDENTS)
def test_a_student_gets_nothing_of_another(server, classmate, author, method, path):
    response = ask(classmate, method, path)
    assert b"private" not in response.content.lower()
    assert response.status_code == 404 or "attempts" not in path
    assert ask(server.instructor, method, path).status_code == 403


@pytest.mark.parametrize(
    "path", ["/signout", *(path for method, path in STUDENTS + STAFF if method == "POST")]
)
def test_a_form_from_elsewhere_is_refused(server, author, classmate, path):
    person = author if path.startswith("/work") else server.instructor
    assert person.http.post(path, data={"all": "yes"}).status_code == 403
    assert person.post(path, csrf=classmate.key).status_code == 403
    assert person.post(path, headers={"Sec-Fetch-Site": "same-site"}).status_code == 403
    assert person.post(path, headers={"Origin": "http://127.0.0.1:1"}).status_code == 403


def test_another_persons_link_does_not_switch_accounts_unasked(stranger, author, classmate):
    assert "Switch to private-author" in classmate.get(author.link).text
    assert classmate.id in classmate.get("/").text
    foreign = {"Sec-Fetch-Site": "cross-site"}
    assert stranger.post("/signin", data={"token": author.link}, headers=foreign).status_code == 403


def test_exported_links_work_until_revoked_and_are_kept_nowhere(server):
    person = server.student("=1+1")
    table = server.instructor.post("/students/links.csv").text
    again = server.sign_in(re.search(r"^'=1\+1,,(\S+)", table, re.MULTILINE)[1])
    assert [item.get("/work/hw1").status_code for item in (person, again)] == [200, 200]
    kept = b"".join(path.read_bytes() for path in server.home.rglob("*") if path.is_file())
    assert not any(item.token.encode() in kept for item in (person, again, server.instructor))
    server.instructor.post("/students/revoke", id="=1+1")
    assert [item.get("/work/hw1").status_code for item in (person, again)] == [401, 401]
    assert person.get(person.link).status_code == 401


def test_revoking_all_links_leaves_the_instructors(own_server):
    people = [own_server.student(), own_server.student(), own_server.instructor]
    own_server.instructor.post("/students/revoke", all="on")
    assert [person.get("/students").status_code for person in people] == [401, 401, 200]


def test_behind_a_tls_proxy_cookies_and_links_are_for_https(server, stranger, classmate):
    proxied = {"X-Forwarded-Proto": "https", "Host": "class.example"}
    cookie = stranger.get(classmate.link, headers=proxied).headers["set-cookie"].lower()
    stranger.cookies.clear()
    assert {"secure", "httponly", "samesite=lax"} <= set(cookie.split("; "))
    proxied["Authorization"] = f"Bearer {server.instructor.token}"
    text = stranger.post("/students/link", data={"id": classmate.id}, headers=proxied).text
    assert "https://class.example/signin?token=" in text
