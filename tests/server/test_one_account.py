"""A student's pages agree with the gradebook, and with each other."""

from markupsafe import Markup

from tests.server.people import JSON


def mark(server, person, to="hw1", **fields):
    reply = server.instructor.post(f"/class/{to}/student?id={person.id}", **fields)
    assert reply.status_code == 200


def test_each_page_marks_the_attempt_that_counts(server):
    person = server.student()
    person.hand_in("return -x")
    person.hand_in("return x")
    mark(server, person, attempt="1")
    listing = person.get("/work/hw1").text
    assert "chosen attempt 1 to count" in listing and "latest attempt counts" not in listing
    assert "Attempt 1</a> <b>counts" in listing and "Attempt 2</a> <b>counts" not in listing
    assert "This is the attempt that counts" in person.get("/work/hw1/attempts/1").text
    assert "attempt 1 is the one that counts" in person.get("/work/hw1/attempts/2").text


def test_waived_lateness_is_waived_on_every_page(server):
    person = server.student()
    person.hand_in("return -x", to="hw0")
    pages = ["/work/hw0", "/work/hw0/attempts/1"]
    assert all("days late" in person.get(path).text for path in pages)
    mark(server, person, "hw0", handed_in="2020-03-02 12:00")
    assert not any("days late" in person.get(path).text for path in pages)
    assert person.get(pages[1], headers=JSON).json()["days_late"] == 0


def test_feedback_shows_marks_beside_their_own_attempt_or_says_why_it_is_not_there(own_server):
    marked, extended, newcomer = (own_server.student() for _ in range(3))
    marked.hand_in("return x")
    extended.hand_in("return x")
    mark(own_server, extended, extension="2999-01-01")
    assert "has not published" in marked.get("/work/hw1/feedback").text
    own_server.instructor.post("/class/hw1/state", change="publish")
    marked.hand_in("return 1 - x")
    newcomer.hand_in("return -x")
    mark(own_server, marked, **{"score.flip": "3", "comment.flip": "NEARLY"})
    page = marked.get("/work/hw1/feedback").text
    assert "0 of 4" in page and "NEARLY" not in page and "3 of 4" not in page
    assert "once your extension ends" in extended.get("/work/hw1/feedback").text
    assert "handed in after the grades" in newcomer.get("/work/hw1/feedback").text
    own_server.instructor.post("/class/hw1/state", change="publish")
    page = Markup(marked.get("/work/hw1/feedback").text).striptags()
    assert "3 of 4" in page and "NEARLY" in page and "1 - x" in page
    assert "4 of 4" in newcomer.get("/work/hw1/feedback").text


def test_a_refused_upload_says_that_nothing_was_handed_in(server):
    person = server.student()
    many = [("files", (f"{n}.py", b"def flip(x): return -x")) for n in range(3000)]
    replies = [person.post("/work/hw1", many)]
    server.instructor.post("/students/revoke", id=person.id)
    replies += [person.hand_in("return -x"), person.post("/work/hw1", many[:1])]
    assert [reply.status_code for reply in replies] == [400, 401, 401]
    assert all("Nothing was handed in." in reply.text for reply in replies)
