import shutil

import pytest
from playwright.sync_api import sync_playwright

from grader.reports.exports import WRITERS

NAMES = ["<img src=x onerror=alert(1)>", "w" * 200, "=1+1, Jr", "طالب ٣"]
CHAIN = (
    'derive_sigmoid_grad = r"""\nd/dz 1/(1 + e^-z)\n= ' + "e^-z / (1 + e^-z)^2 + " * 9 + '1\n"""'
)
RAISING = f"def entropy(y):\n    raise OSError('<script>alert(1)</script>{'x' * 300}')\n"


def write_pages(graded, adjust, solution):
    files = {f"{name}/a.py": solution("svd") + RAISING + CHAIN for name in NAMES}
    points = {"entropy": 1, "svd": 1, "derive_sigmoid_grad": 1}
    classroom, assignment = graded(files | {"<b>scan.pdf": "%PDF"}, points)
    comment = "$" + r"\frac{a}{b} + " * 40 + "1$ <i>"
    adjust(NAMES[0], "", comment=comment)
    for kind in ("feedback", "similarity"):
        WRITERS[kind](classroom, assignment, out := classroom.folder / "reports/hw1")
    return sorted(out.rglob("*.html"))


def test_every_page_fits_a_phone_keeps_text_as_text_and_needs_no_network(graded, adjust, solution):
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        pytest.skip("Chromium is not installed.")
    paths, requests, typeset = write_pages(graded, adjust, solution), [], 0
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 360, "height": 740})
        page.on("request", lambda request: requests.append(request.url))
        for path in paths:
            page.goto(path.as_uri())
            page.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")
            assert page.evaluate("document.documentElement.scrollWidth") <= 360, path.name
            assert page.locator("img, script").count() == 0
            if path.stem in ("class", "similarity"):
                assert all(name in page.inner_text("main") for name in NAMES)
            if page.locator("mfrac").count():
                above, below = (x.bounding_box() for x in page.locator("mfrac > *").all()[:2])
                typeset += above["y"] < below["y"]
    assert (len(paths), len(requests), typeset) == (7, 7, 5)
