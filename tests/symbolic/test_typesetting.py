"""A derivation is shown in the student's own notation, with the place marked where it breaks."""

import re

import pytest

from grader.reports.derivations import shown_rows
from grader.symbolic import typeset, typeset_rows


def squeezed(text):
    return re.sub(r" |\\,|\{+(?=\()|(?<=\))\}+", "", text)


@pytest.mark.parametrize(
    ("name", "line", "shown"),
    [
        ("max_entropy", "H <= log2(K)", r"H\le\operatorname{log}_{2}(K)"),
        ("polynomial_kernel", "phi(x) · phi(z)", r"\phi(x)\cdot\phi(z)"),
        ("ridge", "∂E/∂w = ∇_w E", r"\frac{\partial E}{\partial w}=\nabla_{w}E"),
        ("ridge", r"\hat w = (X^TX)^{-1}y", r"\hat{w}={(X^{T}X)}^{-1}y"),
        (
            "adaboost_alpha",
            r"e^-alpha = \frac12\sqrt{eps}",
            r"e^{-\alpha}=\frac{1}{2}\sqrt{\epsilon}",
        ),
        (
            "log_odds",
            "z = 1/2p + ln p/2 + (1 - p)/p^2",
            r"z=1/2p+\operatorname{ln}p/2+\frac{1-p}{p^{2}}",
        ),
        ("margin", "r = ||w||^2", r"r=\|w\|^{2}"),
        ("jacobian", "J = [[r, 0], [0, 1]]", r"J=\begin{bmatrix}r&0\\0&1\end{bmatrix}"),
    ],
)
def test_the_notation_is_the_students_own(specs, name, line, shown):
    (row,) = typeset_rows(specs[f"derive_{name}"], line)
    assert squeezed("".join(piece.text for piece in row.pieces)) == squeezed(shown)


def test_the_row_and_the_sign_that_fail_are_marked(specs):
    text = (
        "对 z 求导：\n\\begin{align}\ns' &= e^{-z} s^2 = s (1 + s) \\\\\n&= s + s^2\n\\end{align}"
    )
    rows = typeset_rows(specs["derive_sigmoid_grad"], text)
    assert [(row.number, row.is_faulty) for row in rows] == [(1, False), (3, True), (4, False)]
    assert "求导" in rows[0].pieces[-1].text
    assert [piece.is_faulty for piece in rows[1].pieces] == [False, False, False, True, False]
    assert typeset(specs["derive_sigmoid_grad"], text).count(r"\boxed") == 1


def test_what_was_passed_over_is_said_beside_its_row(specs):
    text = "s' = e^-z s^2 = s (1 - s)\nAt z = 0 it is largest."
    rows = typeset_rows(specs["derive_sigmoid_grad"], text)
    assert [row.passed_over for row in rows] == [(), ("a special case",)]


def test_a_students_text_stays_text(specs):
    spec = specs["derive_adaboost_alpha"]
    text = "alpha = \\href{x}{y} + \\def\\a{b}\n<script>alert(1)</script> & $\\text{<img src=x>}$"
    page = "".join(row.content for row in shown_rows(typeset_rows(spec, text)))
    assert "<script" not in page and "<img" not in page and "href=" not in page
    assert r"\href" not in typeset(spec, text) and r"\def" not in typeset(spec, text)
    assert typeset(spec, "x\n" * 10**5) == ""


def test_every_formula_of_the_worked_derivations_becomes_mathml(specs):
    for name, spec in specs.items():
        rows = typeset_rows(spec, spec["solution"])
        formulas = sum(piece.kind != "words" for row in rows for piece in row.pieces)
        page = "".join(row.content for row in shown_rows(rows))
        assert page.count('<span class="formula"') == formulas > 0, name
        assert "?" not in page and "\\" not in page, name
