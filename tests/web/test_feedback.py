"""Verdicts, the scratch pad and help."""

import numpy as np

from grader.results import Evidence
from grader.sandbox.values import pack
from grader.web.differences import side_by_side
from tests.web.served import GAP


def marked(side):
    return [text for text, differs in side["spans"] if differs]


def test_a_failing_case_can_be_run_again(web):
    web.fill("totals", "return x + 0")
    evidence = web.ask("check", id="totals")["evidence"]
    assert (marked(evidence["want"]), marked(evidence["got"])) == (["1.0", "4.0"], ["0.0", "3.0"])
    ran = web.ask("run", id="totals", code=evidence["replay"])
    assert ran == {"printed": "array([1., 0., 3.])\n", "raised": ""}


def test_both_sides_of_a_large_result_show_its_first_difference():
    want = {"w": np.arange(600.0).reshape(100, 6), "n": 3}
    got = {"w": want["w"] + 1e-9, "n": 3}
    got["w"][70, 2] = -1
    sides = side_by_side(Evidence("", "", (), pack(got), pack(want), 1e-6, ""))
    assert list(map(marked, sides)) == [["-1.0"], ["422.0"]]
    assert all("… 69 before" in "".join(text for text, _ in x["spans"]) for x in sides)


def test_a_class_is_marked_in_parts(web):
    web.fill("Scale", "return x * self.factor")
    parts = web.ask("check", id="Scale")["parts"]
    assert [(part["name"], part["score"]) for part in parts] == [("up", 1), ("down", 0)]


def test_the_scratch_pad_says_what_went_wrong_and_stops_a_loop(web):
    def raised(code):
        return web.ask("run", id="double", code=code)["raised"]

    web.fill("double", "return 1 / x")
    assert "return 1 / x\nScratch pad, line 2" in raised("x = 0\ndouble(x)")
    assert "SyntaxError" in raised("double(")
    assert raised(f"open({str(web.sums)!r}, 'w').write('')")
    assert "def double" in web.sums.read_text()
    assert "still running" in raised("while True: pass")
    web.fill("double", "return (x")
    assert "was never closed" in raised("double(1)")


def test_each_line_of_a_derivation_has_its_own_standing(web):
    text = "d/dz 1/(1 + e^-z)\n= e^-z/(1 + e^-z)^2\n= s (1 + s)\n= 3 +* )\nu = 2 z\nthat is all"
    rows = web.ask("preview", id="derive_sigmoid_grad", text=text)["rows"]
    assert [row["standing"] for row in rows] == ["follows", "follows", "false", "unsure", "", ""]


def test_hints_the_solution_and_a_reset(web):
    web.ask("hint", id="double")
    assert web.fill("double", "return 7")["hints"] == ["Try 2*x*1."]
    assert web.ask("solution", id="double")["text"].endswith("return x + x")
    assert "stub again" in web.ask("reset", id="double", draw=False)["message"]
    assert web.ask("open", id="double")["text"].endswith(GAP)
    assert "return 7" in web.copies()[0]


def test_a_fresh_draw_has_its_own_statement_and_solution(web):
    before = web.enter("area", "12")
    web.ask("reset", id="area", draw=True)
    after = web.ask("open", id="area")
    assert (after["text"], after["can_draw"]) == ("", True)
    assert after["statement"] != before["statement"]
    web.enter("area", web.ask("solution", id="area")["text"])
    assert web.ask("check", id="area")["status"] == "passed"
