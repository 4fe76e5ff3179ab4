import re

import pypdfium2
import pytest

from grader.reports.exports import WRITERS

NAMES = ["<img src=x onerror=alert(1)>", "w" * 200, "=1+1, Jr", "طالب ٣"]
CHAIN = (
    'derive_sigmoid_grad = r"""\nd/dz 1/(1 + e^-z)\n= ' + "e^-z / (1 + e^-z)^2 + " * 9 + '7001\n"""'
)
RAISING = f"def entropy(y):\n    raise OSError('<script>alert(1)</script>{'x' * 300}')\n"
SUM = r"\frac{a}{b} + W_{ij} x^2 + " * 12
COMMENT = (
    rf"${SUM * 2} 5552$ <i> $$\frac{{{SUM} 7003}}{{2}}$$ and"
    rf"\begin{{aligned}} 7004 &= \cancel{{x}} \\ &= \left({SUM} 7005\right) \end{{aligned}}"
)


@pytest.fixture
def pages(graded, adjust, solution):
    work = solution("svd") + RAISING + CHAIN
    # Two pairs of identical files: what the whole class has is no evidence of copying.
    files = {f"{name}/a.py": f"{work}\n# {k // 2}" for k, name in enumerate(NAMES)}
    points = {"entropy": 1, "svd": 1, "derive_sigmoid_grad": 1}
    for number in range(16):
        graded({f"{NAMES[2]}/a.py": ""}, {"svd": 8000 + number}, name=f"homework{number}")
    others = {"<b>scan.pdf": "%PDF", "Zoë/a.py": solution(points)}
    classroom, assignment = graded(files | others, points)
    adjust(NAMES[2], "", comment=COMMENT)
    for kind in ("feedback", "similarity"):
        WRITERS[kind](classroom, assignment, out := classroom.folder / "reports/hw1")
    found = {path.stem: path for path in out.parent.rglob("*.html")}
    return {"commented" if "Jr" in name else name: path for name, path in found.items()}


def test_every_page_fits_a_phone_keeps_text_as_text_and_needs_no_network(browser, pages):
    page, requests, typeset = browser.new_page(viewport={"width": 360, "height": 740}), [], 0
    page.on("request", lambda request: requests.append(request.url))
    for name, path in pages.items():
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        assert page.locator("img, script:not(main > :last-child)").count() == 0
        if name in ("class", "term", "similarity"):
            assert all(student in page.inner_text("main") for student in NAMES)
        if name != "similarity" and page.locator("mfrac").count():
            above, below = (x.bounding_box() for x in page.locator("mfrac > *").all()[:2])
            typeset += above["y"] < below["y"]
    assert (len(pages), len(requests), typeset) == (9, 9, 6)


def test_the_table_sorts_and_filters(browser, pages):
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.goto(pages["class"].as_uri())
    assert all(page.locator(x).bounding_box()["y"] < 300 for x in ("#teach", "#help"))

    def column(number):
        cells = page.locator(f".students tbody tr:visible > :nth-child({number})")
        return [text.split()[0] for text in cells.all_inner_texts()]

    for order in (["1", "1", "1", "1", "3"], ["3", "1", "1", "1", "1"]):
        page.get_by_role("button", name="Grade").click()
        assert column(2) == [*order, "pending"]
    page.get_by_label("Show").select_option(label="Low score")
    assert column(2) == ["1"] * 4
    page.get_by_label("Show").select_option(label="Everyone")
    page.get_by_label("Find").fill("ZOE")
    assert column(1) == ["Zoë"]
    page.locator("#help").get_by_text(NAMES[2]).click()
    assert page.locator("tr:target").is_visible()
    page.locator("#teach .cause").first.click()
    assert page.locator("details[open] :target").is_visible()


def test_pages_print_whole_even_from_dark_mode(browser, pages):
    page = browser.new_page(color_scheme="dark")
    wanted = {
        "class": ["7001", "raiseOSError", "Zoë"],
        "commented": ["7001", "5552", "7003", "7004", "7005", 'derive_sigmoid_grad=r"""'],
        "term": ["8000", "8015", "Zoë", "Needshelp"],
    }
    colours = {}
    for name, parts in wanted.items():
        page.goto(pages[name].as_uri())
        sheets = pypdfium2.PdfDocument(page.pdf())
        # Only what is inside the margins, where a printer can put it.
        texts = (x.get_textpage().get_text_bounded(30, 0, x.get_width() - 30) for x in sheets)
        text = re.sub(r"\s", "", "".join(texts))
        assert [part for part in parts if part not in text] == [], name
        picture = sheets[0].render().to_pil().convert("RGB")
        colours[name] = {colour: count for count, colour in picture.getcolors(2**24)}
        assert max(colours[name], key=colours[name].get) == (255, 255, 255)
    histogram, wrong = (0x2F, 0x5F, 0xB3), (0xB3, 0x26, 0x1E)
    assert colours["class"][histogram] > 300 and colours["class"][wrong] > 600
