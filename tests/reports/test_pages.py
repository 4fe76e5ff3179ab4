import re
from html.parser import HTMLParser

import pytest

from grader.reports.exports import WRITERS
from grader.reports.mathematics import prose


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)
        self.text = " ".join(self.text.split())

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.attributes.update(name for name, _ in attrs)

    def handle_data(self, data):
        self.text += data + " "


def test_the_pages_tell_what_went_wrong_and_keep_text_as_text(graded, adjust, solution):
    chain = (
        'derive_sigmoid_grad = r"""\nd/dz 1/(1 + e^-z)\n= e^-z / (1 + e^-z)^2 # <img src=x>\n"""'
    )
    natural = solution("entropy").replace("np.log2", "np.log")
    files = {
        "student001.py": natural,
        "student002.py": natural + "# again\n",
        "student003.py": "def entropy(labels):\n    return 0.123 * len(labels) ** 2\n",
        "student004.py": "def entropy(y):\n    return len(y) * len(y) * 0.123\n",
        "student005.pdf": "%PDF",
        "<img src=x>/a.py": f"def entropy(y):\n    raise OSError('<script>x</script>')\n{chain}\n",
    }
    classroom, assignment = graded(files, {"entropy": 1, "derive_sigmoid_grad": 2})
    summary = adjust("student001", "entropy", comment=r"Use $\log_2 p$, for $5 or $6. <script>")
    out = classroom.folder / "reports/hw1"
    for write in WRITERS.values():
        write(classroom, assignment, out)
    pages = {path.stem: Page(path.read_text("utf-8")) for path in out.rglob("*.html")}

    assert len(pages) == 8 and all(re.fullmatch(r"[\w ]+", name) for name in pages)
    for page in pages.values():
        assert page.tags.isdisjoint({"script", "img", "link"})
        assert page.attributes.isdisjoint({"src", "href"})
    assert "entropy natural log 2 students" in pages["class"].text
    assert "mfrac" in pages["class"].tags and "0.123 * len(labels)" in pages["class"].text
    assert "student005.pdf is no .py file" in pages["class"].text
    assert ["student003", "student004"] in [g.students for g in summary.unexplained.values()]
    assert "msub" in pages["student001"].tags and "for $5 or $6." in pages["student001"].text
    assert "Pending" in pages["student005"].text
    (odd,) = (page for name, page in pages.items() if "img" in name)
    assert "mfrac" in odd.tags and "<script>x</script>" in odd.text
    assert (out / "work/student001/attempt 1/student001.py").read_text("utf-8") == natural


def test_a_manual_total_leaves_nothing_pending_on_any_page(graded, adjust):
    classroom, assignment = graded({"student001.pdf": "%PDF"}, {"entropy": 1})
    assert adjust("student001", "", score=1).statuses["entropy"]["review"] == 0
    WRITERS["feedback"](classroom, assignment, classroom.folder)
    page = Page((classroom.folder / "feedback/student001.html").read_text("utf-8"))
    assert "pending" not in page.text.lower()


@pytest.mark.parametrize(
    "text",
    [r"$\text{</math><img src=x>}$", r"$\href{javascript:x}{y}$", r"$\def\a{\a\a}\a$", "$^$"],
)
def test_a_formula_brings_no_markup(text):
    page = Page(prose(text))
    assert "img" not in page.tags and page.attributes.isdisjoint({"src", "href"})
