"""Drives a site's page: by its screen, or by the requests that the screen would make."""

import base64

from playwright.sync_api import expect

from grader.classroom.bundles import zipped


class Visitor:
    def __init__(self, context, url):
        self.page, self.url = context.new_page(), url
        self.page.goto(url)

    def call(self, op, **fields):
        self.page.wait_for_function("globalThis.mlkata")
        return self.page.evaluate("request => mlkata.call(request)", {"op": op, **fields})

    def save(self, name, text):
        stored = self.call("save", id=name, base=self.text(name), text=text)
        assert not (stored.get("error") or stored.get("conflict") or stored.get("held")), stored

    def text(self, name):
        return self.call("open", id=name)["text"]

    def check(self, name, text):
        self.save(name, text)
        return self.call("check", id=name)

    def bring(self, files):
        content = zipped((name, text.encode()) for name, text in files.items())
        return self.call("import", zip=base64.b64encode(content).decode(), may_replace=[])

    @property
    def editor(self):
        return self.page.locator(".cm-content").first

    def turn_to(self, chapter, name):
        self.page.goto(f"{self.url}#/{chapter}/{name}")
        expect(self.page.locator(".workbench h2").first).to_have_text(name)

    def type(self, text):
        self.editor.click()
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)

    def press_check(self, status):
        self.page.keyboard.press("Control+Enter")
        expect(verdict := self.page.locator(f".verdict.{status}")).to_be_visible()
        return verdict

    def download(self, path):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Download work").click()
        download.value.save_as(path)
        return path
