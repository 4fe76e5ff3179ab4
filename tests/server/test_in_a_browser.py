import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

import grader

OWN_SCRIPTS = {x.read_text() for x in Path(grader.__file__).parent.glob("*/templates/*.js")}
MARKUP = "<img src=x onerror=alert(1)>"
WORK = f'''def flip(x):
    raise ValueError("</pre>{MARKUP}")

derive_sigmoid_grad = r"""
d/dz 1/(1 + e^-z)
= e^-z / (1 + e^-z)^2
= s (1 - s)
"""
'''


@pytest.fixture
def phone(browser, server):
    """Opens a page as a new visitor. Each page that loads must fit, and keep text as text."""
    contexts, requests = [], []

    def visit(url):
        contexts.append(browser.new_context(viewport={"width": 360, "height": 740}))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert all(url.startswith(f"{server.address}/") for url in requests)


def arrive(page, heading):
    expect(page.locator("h1")).to_contain_text(heading)
    page.wait_for_load_state()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert page.locator("img").count() == 0
    assert set(page.locator("script").all_text_contents()) <= OWN_SCRIPTS
    assert page.evaluate(
        "[...document.querySelectorAll('input:not([type=hidden]), select, textarea')]"
        ".every(field => field.labels.length || field.ariaLabel)"
    )


def tab_to(page, target):
    for _ in range(300):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"The keyboard does not reach {target}.")


def press(page, role, name):
    tab_to(page, page.get_by_role(role, name=name).first)
    page.keyboard.press("Enter")


def test_work_is_handed_in_marked_and_published_by_keyboard_on_a_phone(server, phone):
    person = server.student(MARKUP)
    student = phone(server.address)
    arrive(student, "Sign in")
    student.get_by_label("Your link").fill(person.link)
    student.keyboard.press("Enter")
    arrive(student, "Assignments")
    press(student, "link", "hw0")
    arrive(student, "hw0")
    file = {"name": f"{MARKUP}.py", "mimeType": "text/plain", "buffer": WORK.encode()}
    student.get_by_label("files, notebooks and documents").set_input_files(file)
    press(student, "button", "Hand in")
    expect(student.get_by_role("heading", name="Public cases:")).to_be_visible()
    expect(student.locator("main")).to_contain_text(f"</pre>{MARKUP}")
    arrive(student, "attempt 1")

    server.wait_for_grading("hw0")
    teacher = phone(server.instructor.link)
    assert "token" not in teacher.url
    for link, heading in [
        ("Students", "Students"),
        ("Assignments", "Assignments"),
        ("hw0", "the class"),
        ("Review", "waiting for review"),
        ("Grading", "grading"),
        ("hw0", "the class"),
        (re.compile(f"^{re.escape(MARKUP)}"), MARKUP),
    ]:
        press(teacher, "link", link)
        arrive(teacher, heading)
    assert teacher.locator(".steps tr:has(math)").count() == 3
    tab_to(teacher, teacher.get_by_role("group", name="flip").get_by_label("Score"))
    teacher.keyboard.type("1.5")
    teacher.keyboard.press("Tab")
    teacher.keyboard.insert_text(f"</textarea>{MARKUP}")
    press(teacher, "button", "Save")
    expect(teacher.get_by_role("status")).to_contain_text("moved from 2 to 3.5 in hw0.")
    arrive(teacher, MARKUP)
    press(teacher, "link", "Set-up")
    arrive(teacher, "set-up")
    press(teacher, "button", "Publish grades")
    arrive(teacher, "published")
    press(teacher, "link", "See the class")
    press(teacher, "link", "Set-up")
    expect(teacher.get_by_role("button", name="Withdraw grades")).to_be_visible()

    press(student, "link", "Assignments")
    arrive(student, "Assignments")
    press(student, "link", "Your grade and feedback")
    arrive(student, "feedback")
    server.instructor.post("/class/hw0/state", change="withdraw")
    expect(student.locator("main")).to_contain_text("1.5 of 4, set by your instructor")
    expect(student.locator(".comment")).to_have_text(f"</textarea>{MARKUP}")
    press(student, "button", "Sign out")
    arrive(student, "Sign in")
