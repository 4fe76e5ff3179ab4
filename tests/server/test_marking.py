import re

import pytest

from tests.server.marking_class import NAMES, RIGHT, forms_with, link_to, save

WHY, FLIP = "/class/hw1/mark/why", "/class/hw1/mark/flip"


@pytest.fixture
def kim(graded_server):
    return graded_server.member("Kim")


@pytest.fixture
def lee(graded_server):
    return graded_server.member("Lee")


def answer_of(student, person, path=WHY):
    return person.get(link_to(NAMES[student], person.get(path)))


def items(response):
    return re.findall(r'name="item" value="(\d+)"', response.text)


def test_changing_a_rubric_item_changes_all_who_have_it(graded_server, kim):
    save(kim, answer_of("di", kim), new_text="No reason", new_points="-1,5")
    page = answer_of("ed", kim)
    save(kim, page, item=items(page), new_text="Untidy", new_points="\u22120.5")
    assert "1 grade moved" in save(kim, answer_of("flo", kim)).text

    def grades():
        return [graded_server.grades()[student] for student in ("di", "ed", "flo")]

    assert grades() == ["6.5", "6", "8"]
    first = forms_with("was text", kim.get(WHY))[0]
    assert "2 grades moved" in kim.post(WHY, **first | {"points": "-4"}).text
    assert grades() == ["4", "4", "8"]
    stale = kim.post(WHY, **first | {"points": "-1"})
    assert (stale.status_code, "Somebody has changed" in stale.text) == (409, True)

    delete = forms_with("was text", kim.get(WHY))[0] | {"delete": "yes"}
    assert "from the marks of 2 students" in kim.post(WHY, **delete).text
    assert grades() == ["4", "4", "8"]
    deleted = kim.post(WHY, **delete, confirmed="yes")
    assert grades() == ["8", "7.5", "8"]
    kim.post("/history/undo", change=re.search(r'name="change" value="(\d+)"', deleted.text)[1])
    assert grades() == ["4", "4", "8"]


def test_answers_that_are_alike_are_marked_in_one_action(graded_server, kim):
    same = kim.get(link_to("The same answer", kim.get(WHY)))
    assert [name for name in NAMES if NAMES[name] in same.text] == ["ada", "bo"]
    save(kim, same, start="1")
    wrong = kim.get(link_to("Flipped sign", kim.get(FLIP)))
    assert len(ticked := forms_with("seen", wrong)[0]["answer"]) == 3
    save(kim, wrong, answer=ticked[1:], new_text="Only the sign", new_points="2.5")
    save(kim, answer_of("cy", kim))
    assert [graded_server.grades()[name] for name in ("ada", "bo", "cy")] == ["1", "3.5", "6.5"]
    assert forms_with("seen", kim.get(wrong.url))[0]["answer"] == ticked[:1]
    assert "Marked flip of bo and cy" in (history := kim.get("/history").text)
    assert "Kim" in history


def test_two_markers_never_overwrite_each_other_unawares(graded_server, kim, lee):
    assert kim.get(f"{WHY}/next").url.path != lee.get(f"{WHY}/next").url.path
    group = lee.get(link_to("The same answer", lee.get(WHY)))
    kims, lees = answer_of("bo", kim), answer_of("bo", lee)
    assert "also open for Kim" in lees.text
    save(kim, kims, start="1")
    assert save(lee, group, start="2").status_code == 409
    refused = save(lee, lees, start="3", comment="Typed with care")
    assert refused.status_code == 409
    assert "Kim has set" in refused.text
    assert [graded_server.grades()[name] for name in ("ada", "bo")] == ["pending", "1"]
    save(lee, refused)
    assert graded_server.grades()["bo"] == "3"
    assert "Typed with care" in answer_of("bo", kim).text
    change = re.search(r'name="change" value="(\d+)"', lee.get("/history").text)[1]
    assert kim.post("/history/undo", change=change).status_code == 403


def test_a_mark_is_for_the_attempt_that_was_shown(graded_server, kim):
    page = answer_of("cy", kim)
    files = {"files": ("signs.py", f'{RIGHT}why = "Another text."\n'.encode())}
    graded_server.sign_in_as("cy").post("/work/hw1", files)
    graded_server.wait_for_grading()
    refused = save(kim, page, start="0")
    assert (refused.status_code, "Another text." in refused.text) == (409, True)
    assert graded_server.grades()["cy"] == "pending"


def test_a_mark_that_cannot_be_meant_is_refused_and_keeps_what_was_typed(graded_server, kim):
    page = answer_of("cy", kim)
    for typed, cause in [
        ({"start": "5"}, "from 0 to 4"),
        ({"start": "nan"}, "is no number"),
        ({"start": "", "new_text": "Vague", "new_points": "-1"}, "no score to add the items to"),
        ({"new_text": "Vague", "new_points": "1"}, "add points to full marks"),
        ({"new_text": "Vague", "new_points": "-9"}, "is worth -4 to 4"),
        ({"new_points": "-1"}, "needs a text"),
        ({"new_text": "x" * 2001}, "at most 2,000 characters"),
    ]:
        refused = save(kim, page, comment="Typed with care", **typed)
        assert (refused.status_code, cause in refused.text) == (400, True), cause
        assert forms_with("seen", refused)[0]["comment"] == "Typed with care"
    assert items(kim.get(WHY)) == []
    assert graded_server.grades()["cy"] == "pending"
    assert save(kim, page, new_text="x" * 2000).status_code == 200


def test_no_page_that_an_assistant_can_reach_gives_a_hidden_name(graded_server, kim):
    teacher = graded_server.instructor
    save(teacher, answer_of("ada", teacher), start="2")
    teacher.post("/class/hw1/state", change="publish", confirmed="yes")
    graded_server.sign_in_as("ada").post("/work/hw1/requests", exercise="why", text="Again, please")
    teacher.post("/class/hw1/state", change="hide names")
    telling = re.compile("|".join([*(x.split()[1] for x in NAMES.values()), r"\b(ada|flo)\b"]))
    assert telling.search(teacher.get("/class/hw1").text)
    waiting, seen = ["/", "/class/hw1/student?id=ada"], {}
    while waiting:
        if (path := waiting.pop()) not in seen:
            seen[path] = response = kim.get(path)
            shown = re.sub(r'"data:[^"]*"', "", response.text) if "/files/" not in path else ""
            assert not telling.search(shown + str(response.headers)), path
            waiting += re.findall(r'href="(/[^"#]*)', shown)
    assert sum("/files/" in path for path in seen) >= 8
    assert "Again, please" in seen["/class/hw1/requests"].text


def test_a_regrade_request_is_queued_and_answered(graded_server, kim, lee):
    teacher, di, ed = graded_server.instructor, *map(graded_server.sign_in_as, ("di", "ed"))

    def ask(exercise="why", text="See page 2"):
        return di.post("/work/hw1/requests", exercise=exercise, text=text)

    save(kim, answer_of("di", kim), start="1")
    assert ask().status_code == 404
    teacher.post("/class/hw1/state", change="publish", confirmed="yes")
    assert [ask().status_code, ask().status_code] == [200, 200]
    for refused in (ask(text="And more"), ask("gini"), ask("flip", ""), ask("flip", "x" * 5001)):
        assert (refused.status_code, "Nothing was sent" in refused.text) == (400, True)
    assert "See page 2" not in ed.get("/work/hw1/feedback").text
    queue = kim.get("/class/hw1/requests")
    assert queue.text.count("See page 2") == 1

    kims, lees = (person.get(link_to(NAMES["di"], queue)) for person in (kim, lee))
    assert "No request is open" in save(kim, kims, start="3", reply_1="I had missed it.").text
    late = save(lee, lees, reply_1="It stands.")
    assert (late.status_code, "Kim has replied" in late.text) == (409, True)
    feedback = di.get("/work/hw1/feedback").text
    assert "I had missed it." in feedback
    assert "7 of 8" in feedback
    assert ask(text="x" * 5000).status_code == 200
    teacher.post("/class/hw1/state", change="close requests")
    assert "takes no more" in ask("flip").text


def test_a_removed_assistant_stays_out_and_their_marks_stay(graded_server, kim):
    teacher = graded_server.instructor
    save(kim, answer_of("di", kim), start="1")
    save(kim, answer_of("ed", kim), start="1")
    teacher.post("/staff/removal", **forms_with("member", teacher.get("/staff"))[0])
    change = re.search(r'name="change" value="(\d+)"', teacher.get("/history").text)[1]
    teacher.post("/history/undo", change=change)
    assert kim.get(WHY).status_code == 401
    assert [graded_server.grades()[name] for name in ("di", "ed")] == ["5", "pending"]
    assert "by Kim" in teacher.get(WHY).text


def test_publishing_before_the_deadline_asks_first(graded_server):
    teacher, di = graded_server.instructor, graded_server.sign_in_as("di")
    teacher.set_terms("hw1", date="2099-03-02", time="23:59", zone="UTC")
    assert "deadline has not passed" in teacher.post("/class/hw1/state", change="publish").text
    assert di.get("/work/hw1/feedback").status_code == 404
    teacher.post("/class/hw1/state", change="close")
    teacher.post("/class/hw1/state", change="publish")
    assert di.get("/work/hw1/feedback").status_code == 200
