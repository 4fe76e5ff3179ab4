import re

import pytest

from grader.reports.examples import example_of
from grader.reports.mathematics import prose
from grader.submissions import Submission, Upload
from tests.reports.reading import Page


def signs(html):
    return Page(html).text.replace(" ", "").replace("\N{MINUS SIGN}", "-")


@pytest.mark.parametrize(
    ("text", "shown", "part"),
    [
        (r"$$\begin{aligned} a &= b \\[4pt] &= c \\ \end{aligned}$$", "a=b=c", "<mtable"),
        (
            "\\begin{align}\na &= b \\label{x} \\\\\n&= c \\nonumber\n\\end{align}",
            "a=b=c",
            "<mtable",
        ),
        ("$\\begin{split} a &= b\n\\\\ &= c \\end{split}$", "a=b=c", "<mtable"),
        (r"\[\begin{alignat}{2} a &= b \end{alignat}\]", "a=b", "<mtable"),
        (r"\begin{gather*} a \\ b \end{gather*}", "ab", "<mtable"),
        (r"$$a = b \\ c = d$$", "a=bc=d", "<br>"),
        (r"\(\arg\max_w f\)", "argmaxwf", ">arg</mo>"),
        (r"$\operatorname*{arg\,min}_w f$", "argminwf", "<msub><mo"),
        (r"$\log x$", "logx", 'rspace="0.17em"'),
        (r"$\frac{\cancel{x} y}{\cancelto{1}{x}}$", "xyx1", "updiagonalstrike"),
        (r"$\boxed{a}$", "a", 'notation="box"'),
        (r"$\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}$", "[1234]", "<mtable"),
        (r"$$\begin{cases} 1 & \text{if $x>0$} \\ 0 \end{cases}$$", "{1ifx>00", "<mi>x</mi>"),
        (r"$\mathbbm{1} = 95% + 1$", "\U0001d7d9=95%+1", "<math"),
        (r"$\begin{vmatrix} a \\ b \end{vmatrix}$", "|ab|", 'stretchy="true"'),
        (r"$\begin{array}{c|c} 1 & 2 \end{array}$", "12", 'columnlines="solid"><mn>1'),
        (r"$ x^2 $", "x2", "<msup>"),
    ],
)
def test_usual_latex_is_typeset(text, shown, part):
    html = prose(f"See {text}.")
    assert signs(html) == f"See{shown}." and part in html


@pytest.mark.parametrize(
    "text", ["for $5 or $6", "5 $ or 6 $.", r"\$a\$", "`$x$`", r"a \( b", "$^$", "$a\n\nb$"]
)
def test_what_is_no_formula_stays_as_it_is(text):
    assert prose(text) == text


def test_a_price_hides_no_formula_after_it():
    assert (
        signs(prose(r"It is $5, so $\alpha$ is small."))
        == "Itis$5,so\N{GREEK SMALL LETTER ALPHA}issmall."
    )


@pytest.mark.parametrize(
    "text",
    [
        r"$\text{</math><img src=x>}$",
        r"$\href{javascript:x}{y}$",
        r"$\def\a{\a\a}\a$",
        r'$\color{"><img src=x>}{y}$',
        r"$\text{&lt;img src=x&gt;}$",
    ],
)
def test_a_formula_brings_no_markup(text):
    page = Page(prose(text))
    assert "img" not in page.tags and page.attributes.isdisjoint({"src", "href"})


@pytest.mark.parametrize(
    ("line", "shown"),
    [
        ("log2(K)", "log2(K)"),
        ("phi(x) · phi(z)", "ϕ(x)·ϕ(z)"),
        ("∂/∂z e^z", "∂∂zez"),
        ("∇_z e^z", "∇zez"),
    ],
)
def test_a_derivation_is_shown_in_its_own_notation(course, line, shown):
    (row,) = derivation(course, f"s = {line}")
    assert signs(row.content).replace("⋅", "·") == f"s={shown}"


def test_an_environment_is_no_step_and_the_wrong_line_is_marked(course):
    lines = [
        r"\frac{d}{dz} \frac{1}{1 + e^{-z}} &= \frac{e^{-z}}{(1 + e^{-z})^2} \\",
        "&= s (1 + s)",
    ]
    rows = derivation(course, "\n".join([r"\begin{align}", *lines, r"\end{align}"]))
    assert [(row.style, "<mark>" in row.content) for row in rows] == [("", False), ("faulty", True)]
    assert not re.search("align|&amp;", "".join(row.content for row in rows))


def derivation(course, text):
    upload = Upload({"a.py": f'derive_sigmoid_grad = r"""\n{text}\n"""'.encode()})
    return example_of(Submission(upload, course.ids), course.exercise("derive_sigmoid_grad")).steps
