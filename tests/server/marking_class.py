"""A class's work on code and on a written question, and forms as a browser sends them."""

import base64
import html
import io
import json
import re
from html.parser import HTMLParser

from PIL import Image

QUESTION = """[why]
kind = "written"
statement = 'Why is $-(-x) = x$?'
points = 4
answer = "It is the inverse of the inverse."
"""
NAMES = {
    "ada": "Ada Zebrowski",
    "bo": "Bo Yamamoto",
    "cy": "Cy Xavier",
    "di": "Di Wollstonecraft",
    "ed": "Ed Vasquez",
    "flo": "Flo Underhill",
}
RIGHT = "def flip(x):\n    return -x\n"
SCRIPT = "document.title = 'ran'"
SVG = (
    f'<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60" onload="{SCRIPT}">'
    f'<script>{SCRIPT}</script><circle cx="40" cy="30" r="25" fill="teal"/></svg>'
)


def picture(kind, pages=1):
    image, file = Image.new("RGB", (300, 200), "orange"), io.BytesIO()
    image.save(file, kind, save_all=pages > 1, append_images=[image] * (pages - 1))
    return file.getvalue()


def notebook():
    markup = f'<script>{SCRIPT}</script><img src=x onerror="{SCRIPT}">'
    data = {"text/html": markup, "image/svg+xml": SVG, "application/javascript": SCRIPT}
    output = {"output_type": "display_data", "metadata": {}, "data": data}
    code = {"cell_type": "code", "metadata": {}, "execution_count": 1, "outputs": [output]}
    pasted = {"a.png": {"image/png": base64.b64encode(picture("PNG")).decode()}}
    text = f"Twice $x \\mapsto -x$. {markup} [a](javascript:{SCRIPT}) ![a](attachment:a.png)"
    cells = [
        code | {"source": RIGHT},
        {"cell_type": "markdown", "metadata": {}, "source": text, "attachments": pasted},
    ]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells}).encode()


def work():
    """By student and file. Three forget the sign, each in their own way."""
    same = 'why = """It undoes itself."""\n'
    return {
        "ada": {"signs.py": f"def flip(x):\n    return x\n\n{same}".encode()},
        "bo": {"signs.py": f"def flip(x):\n    y = 1 * x\n    return y\n\n{same}".encode()},
        "cy": {"signs.py": b'def flip(x):\n    return x + 0\n\nwhy = "Since $x + (-x) = 0$."\n'},
        "di": {"signs.py": RIGHT.encode(), "Wollstonecraft/why.pdf": picture("PDF", 2)},
        "ed": {"signs.py": RIGHT.encode(), "why.svg": SVG.encode()},
        "flo": {"Underhill.ipynb": notebook()},
    }


class _Forms(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self._text_field = [], None

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        if tag == "form":
            self.forms.append({})
        elif tag == "textarea":
            self._text_field = given["name"]
            self.forms[-1][self._text_field] = ""
        elif tag == "input" and given.get("type") != "checkbox":
            self.forms[-1][given["name"]] = given.get("value", "")
        elif tag == "input" and "checked" in given:
            self.forms[-1].setdefault(given["name"], []).append(given["value"])

    def handle_data(self, data):
        if self._text_field:
            self.forms[-1][self._text_field] += data

    def handle_endtag(self, tag):
        self._text_field = None


def forms_with(field, response):
    """The page's forms that have the field, as they would be sent untouched."""
    (parser := _Forms()).feed(response.text)
    return [form for form in parser.forms if field in form]


def save(person, response, **typed):
    """Sends the marking form of a page. In a field's name, `_` stands for a space."""
    fields = {name.replace("_", " "): value for name, value in typed.items()}
    return person.post(response.url.path, **forms_with("seen", response)[0] | fields)


def link_to(text, response):
    return html.unescape(re.search(rf'<a href="([^"]+)"[^>]*>[^<]*{text}', response.text)[1])
