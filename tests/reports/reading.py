"""Reads a page as a browser with no script would."""

from html.parser import HTMLParser
from pathlib import Path

_INLINE = ("span", "a", "code")


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.links, self.ids = set(), set(), [], set()
        self.text, self.scripts = "", 0
        self.feed(html.read_text("utf-8") if isinstance(html, Path) else str(html))
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)
        self.links += [value for name, value in attrs if name == "href"]
        self.ids.update(value for name, value in attrs if name == "id")
        self.scripts += tag == "script"
        self.handle_endtag(tag)

    def handle_endtag(self, tag):
        self.text += "" if tag in _INLINE else " "

    def handle_data(self, data):
        if self.cdata_elem is None:
            self.text += data
