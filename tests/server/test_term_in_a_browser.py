"""An instructor and two assistants run a homework in Chromium, from setting it to a regrade."""

import pytest
from playwright.sync_api import expect

from tests.server.marking_class import NAMES, work

DERIVATION = b'''
derive_sigmoid_grad = r"""
d/dz 1/(1 + e^-z)
= e^-z / (1 + e^-z)^2
= s (1 + s)
"""
'''


@pytest.fixture
def visit(browser, graded_server):
    """Opens a link as a new visitor. No page may load anything from elsewhere, or fail."""
    contexts, requests, errors = [], [], []

    def new_page(link, width=1200):
        contexts.append(browser.new_context(viewport={"width": width, "height": 800}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", errors.append)
        page.goto(link)
        return page

    yield new_page
    for context in contexts:
        context.close()
    assert all(url.startswith(f"{graded_server.address}/") for url in requests)
    assert errors == []


def arrive(page, heading):
    expect(page.locator("h1")).to_contain_text(heading)
    page.wait_for_load_state()
    assert page.title() != "ran"
    assert page.locator("main [onerror], main [onload], main svg, [href^=javascript]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def follow(page, link, heading):
    page.get_by_role("link", name=link).first.click()
    arrive(page, heading)


def press(page, button, heading):
    with page.expect_navigation():
        page.get_by_role("button", name=button).first.click()
    arrive(page, heading)


def save(page, key="Enter"):
    with page.expect_navigation():
        page.keyboard.press(key)
    expect(page.get_by_role("status").first).to_contain_text("Saved.")
    arrive(page, "")


def add_assistant(teacher, name):
    follow(teacher, "Staff", "Staff")
    teacher.get_by_label("Name").fill(name)
    press(teacher, "Add and make a link", name)
    return teacher.locator("pre").inner_text()


def set_homework(teacher):
    follow(teacher, "New assignment", "New assignment")
    teacher.get_by_label("Name", exact=True).fill("hw2")
    for exercise in ("flip", "why", "derive_sigmoid_grad"):
        teacher.get_by_label("Filter").fill(exercise)
        teacher.get_by_label(exercise, exact=True).check()
    teacher.get_by_label("derive_sigmoid_grad is a bonus").check()
    press(teacher, "Save as a draft", "set-up")
    press(teacher, "Release", "set-up")
    expect(teacher.locator("main")).to_contain_text("It is released.")
    press(teacher, "Hide names", "set-up")


def hand_in(server):
    people = {key: server.sign_in_as(key) for key in NAMES}
    for key, files in work().items():
        files |= {"signs.py": files["signs.py"] + DERIVATION} if key == "cy" else {}
        sent = [("files", item) for item in files.items()]
        assert people[key].post("/work/hw2", sent).status_code == 200
    server.wait_for_grading("hw2")
    return people


def test_a_homework_is_set_marked_by_two_published_and_regraded(graded_server, visit):
    teacher = visit(graded_server.instructor.link)
    set_homework(teacher)
    kim, lee = visit(add_assistant(teacher, "Kim")), visit(add_assistant(teacher, "Lee"), 360)
    people = hand_in(graded_server)

    for marker in (kim, lee):
        marker.goto(f"{graded_server.address}/class/hw2/mark")
        arrive(marker, "mark by question")
    follow(kim, "Mark 6 of why", "why: Answer")
    follow(lee, "Mark 6 of why", "why: Answer")
    assert kim.url != lee.url
    kim.keyboard.type("nGives no $x$")
    kim.keyboard.press("Tab")
    kim.keyboard.type("-1")
    expect(kim.locator("output")).to_have_text("3 of 4")
    save(kim)
    lee.reload()
    for marker in (lee, kim, lee, kim, lee):
        arrive(marker, "why: Answer")
        marker.keyboard.press("1")
        expect(marker.locator("output")).to_have_text("3 of 4")
        save(marker)
    arrive(lee, "hw2: why")
    expect(lee.get_by_role("row").filter(has_text="by Kim")).to_have_count(3)
    expect(lee.get_by_role("row").filter(has_text="by Lee")).to_have_count(3)
    lee.get_by_role("form", name="Item 1").get_by_label("Points").fill("-2")
    press(lee, "Save", "hw2: why")
    expect(lee.get_by_role("status")).to_contain_text("6 grades moved")

    follow(kim, "Mark", "mark by question")
    follow(kim, "derive_sigmoid_grad", "hw2: derive_sigmoid_grad")
    follow(kim, "Go through the wrong ones", "Answer")
    assert kim.locator(".steps tr:has(math)").count() == 3
    follow(kim, "Mark", "mark by question")
    follow(kim, "flip", "hw2: flip")
    follow(kim, "Flipped sign", "3 answers alike")
    kim.keyboard.type("s3")
    kim.keyboard.press("Escape")
    kim.keyboard.type("cOnly the sign.")
    save(kim, "Control+Enter")

    teacher.goto(f"{graded_server.address}/class/hw2/setup")
    press(teacher, "Publish grades", "published")
    student = visit(people["di"].link, 360)
    follow(student, "Your grade and feedback", "feedback")
    expect(student.locator("main")).to_contain_text("6 of 8")
    student.get_by_text("Ask for a regrade of why").click()
    student.get_by_role("textbox").fill("It is on page 2. <img src=x onerror=alert(1)>")
    press(student, "Send the request", "feedback")
    expect(student.get_by_role("status")).to_have_text("It waits for a reply.")

    follow(kim, "Requests", "regrade requests")
    follow(kim, "why: Answer", "why: Answer")
    expect(kim.get_by_role("img")).to_have_count(2)
    kim.keyboard.type("1rSo it is.")
    save(kim, "Control+Enter")
    student.reload()
    arrive(student, "feedback")
    expect(student.locator("main")).to_contain_text("So it is.")
    expect(student.locator("main")).to_contain_text("8 of 8")

    follow(teacher, "History", "History")
    expect(teacher.locator("main")).to_contain_text("Replied on why of di")
    grades = graded_server.grades("hw2")
    assert grades == {"ada": "5", "bo": "5", "cy": "5", "di": "8", "ed": "6", "flo": "6"}
