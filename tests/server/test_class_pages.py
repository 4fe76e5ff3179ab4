from grader.classroom import publishing
from grader.classroom.folder import open_class
from tests.reports.reading import Page


def test_the_pages_lead_to_marking_and_keep_hidden_names_from_assistants(own_server):
    teacher, assistant = own_server.instructor, own_server.member("Ida")
    ann, _ = own_server.student("ann"), own_server.student("bob")
    for name in ("hw0", "hw1"):
        ann.hand_in("return x", to=name)
        own_server.wait_for_grading(name)

    page, term = (Page(assistant.get(path).text) for path in ("/class/hw1", "/term"))
    assert "Nothing handed in, nor for hw0" in page.text
    assert {"/term", "/class/hw1/student?id=ann", "/class/hw1/mark/flip"} <= set(page.links)
    assert sum(link.startswith("/class/hw1/mark/flip/groups/") for link in page.links) == 1
    assert "Nothing handed in for hw0 and hw1" in term.text
    assert {"/class/hw0#e-flip", "/class/hw0/student?id=bob"} <= set(term.links)

    with open_class(own_server.folder) as classroom, classroom.book.transaction():
        publishing.set_hides_names(classroom.book, "hw0", True)
    assert assistant.get("/term").status_code == 403
    assert "hw0" not in Page(assistant.get("/class/hw1").text).text
    assert "nor for hw0" in teacher.get("/class/hw1").text
