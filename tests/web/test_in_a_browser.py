"""The page in Chromium."""

import shutil
import zipfile

import pytest
from playwright.sync_api import expect

from tests.programs import eventually
from tests.web.served import GAP, SCRIPT, Served


@pytest.fixture
def visit(browser):
    """Opens a tab. No page may fail, or ask anything of another address."""
    context, addresses, requests, errors = browser.new_context(), set(), [], []
    context.on("request", lambda request: requests.append(request.url))
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("dialog", lambda dialog: dialog.accept())

    def tab(web, route=""):
        addresses.add(f"{web.address}/")
        page = context.new_page()
        page.goto(f"{web.link}#/{route}")
        return page

    yield tab
    context.close()
    assert not errors
    assert all(url.startswith((*addresses, "data:")) for url in requests)


def editor(page):
    return page.get_by_role("textbox", name="Your answer")


def write(page, text):
    """In place of the gap, which is selected at first."""
    expect(editor(page)).to_be_focused()
    page.keyboard.insert_text(text)


def check(page):
    page.keyboard.press("Control+Enter")
    return page.get_by_role("region", name="Verdict")


def test_a_learner_goes_from_the_map_to_a_pass_and_a_project(web, visit):
    page = visit(web)
    page.get_by_role("link", name="Start").click()
    expect(page.locator(".katex").last).to_be_visible()
    expect(page.locator(".lesson")).to_contain_text(SCRIPT)
    (figure,) = page.locator(".lesson img").all()
    assert figure.evaluate("image => image.decode().then(() => image.naturalWidth)") == 90
    assert page.locator('[href^="javascript"]').count() == 0
    page.locator("section", has_text="Twice").get_by_role("link", name="double").click()
    write(page, f"print('{SCRIPT}'); return 2 * x")
    expect(check(page)).to_contain_text("Passed")
    expect(page.get_by_role("figure", name="Printed")).to_contain_text(SCRIPT)
    page.get_by_text("Scratch pad", exact=True).click()
    page.get_by_role("button", name="Run Ctrl").click()
    expect(page.get_by_label("Output")).to_contain_text("42")

    page.keyboard.press("Control+.")
    expect(page.locator(".workbench h2")).to_have_text("totals")
    write(page, "return x")
    expect(check(page).locator(".expected mark")).to_have_text(["1.0", "4.0"])
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Check")).to_be_focused()

    page.get_by_role("link", name="Project: Doubling").click()
    page.get_by_role("button", name="Run the project").click()
    expect(page.get_by_text("Twice 4 is 8.")).to_be_visible()
    expect(page.get_by_role("img", name="Doubling")).to_be_visible()
    assert page.evaluate("window.hacked") is None


def test_a_derivation_is_marked_as_it_is_typed_and_a_question_is_a_form(web, visit):
    page = visit(web, "logistic/derive_sigmoid_grad")
    write(page, "d/dz 1/(1 + e^-z)\n= e^-z/(1 + e^-z)")
    expect(page.get_by_role("img", name="Does not follow")).to_be_visible()
    page.get_by_role("button", name="^2").click()
    expect(page.get_by_role("img", name="Follows")).to_have_count(2)
    page.goto(f"{web.address}/#/quiz/convex")
    for option in ("Hinge", "Logistic"):
        page.get_by_label(option).check()
    expect(check(page)).to_contain_text("Passed")


def test_two_tabs_and_the_disk_keep_in_step(web, visit):
    one, other = visit(web, "sums/double"), visit(web, "sums/double")
    expect(editor(other)).to_contain_text(GAP)
    write(one, "return 1\n")
    expect(editor(other)).to_contain_text("return 1")
    one.keyboard.insert_text("    # still on the new line")
    eventually(lambda: "return 1\n    # still" in web.sums.read_text())

    one.route("**/api", lambda route: route.abort())
    one.keyboard.insert_text(", mine")
    web.sums.write_text(web.sums.read_text().replace("return 1", "return 2"))
    expect(editor(other)).to_contain_text("return 2")
    one.unroute("**/api")
    one.get_by_role("button", name="Keep mine").click()
    expect(editor(other)).to_contain_text("new line, mine")
    assert "return 2" in web.copies()[0]


def test_an_edit_outlasts_a_reload_and_a_stopped_server(home, visit, tmp_path):
    with Served(shutil.copytree(home / "fresh", tmp_path / "work")) as web:
        page = visit(web, "sums/double")
        write(page, "return 5")
        page.reload()
        expect(editor(page)).to_contain_text("return 5")
        eventually(lambda: "return 5" in web.sums.read_text())
        expect(page.get_by_text("Saved in")).to_be_visible()
        web.stop()
        write(page, " + 6")
        expect(page.get_by_text("This browser keeps your text.")).to_be_visible()
        page.close()
        web.start()
        visit(web)
        eventually(lambda: "return 5 + 6" in web.sums.read_text())


def test_the_zip_has_what_was_typed_a_moment_ago(release, visit, tmp_path):
    with release(tmp_path, "hw3") as web:
        page = visit(web, "sums/double")
        write(page, "return x * 2")
        page.get_by_role("link", name="Hand in").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Check and download").click()
        assert download.value.suggested_filename == "hw3-submission.zip"
        with zipfile.ZipFile(download.value.path()) as archive:
            assert b"return x * 2" in archive.read("01_sums/sums.py")
