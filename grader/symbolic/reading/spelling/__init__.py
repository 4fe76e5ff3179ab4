"""Rewrites every spelling into the one alphabet that the lexer knows."""

import re

from grader.symbolic.reading.spelling.alphabet import BREAK, CHARACTERS, JOINT
from grader.symbolic.reading.spelling.code import from_code
from grader.symbolic.reading.spelling.latex import from_latex
from grader.symbolic.reading.spelling.markup import without_markup
from grader.symbolic.reading.spelling.unicode import from_unicode

__all__ = ["JOINT", "legible", "normalize", "without_markup"]

_OPERAND = r"(?:[^<>=,()]|\([^<>=()]*\)){1,200}"
# `<a, b>`, but not the two inequalities `p<1, m>0`.
_ANGLES = re.compile(
    rf"(?<![\w)])<(?! )({_OPERAND},{_OPERAND})(?<![- ])>(?!=)"
    rf"|<({_OPERAND},{_OPERAND})>(?= *(?:$|[)^]| =))"
)
# `1[u_i = -1]`, with any kind of bracket.
_INDICATOR = re.compile(
    rf"(?<![\w.^/])[1I]{JOINT}*_?[\[({{]\(?"
    rf"((?:[\w {JOINT}]|_\{{\w\}})+[=<>!]=?[-+\w {JOINT}]+)\)?[\])}}]"
)
_LEGIBLE = str.maketrans({"⌹": "\\frac", "⍠": "\\binom", JOINT: "", BREAK: ""})


def legible(text: str) -> str:
    """Text in the common spelling, without the signs that only the reader knows."""
    return text.translate(_LEGIBLE)


def normalize(line: str) -> str:
    if not line.isascii():
        line = from_unicode(line)
    line = from_latex(line) if "\\" in line else re.sub(r"~(?= ?\d)", "≈", line)
    line = re.sub(
        r"&&|&(?=[\s\u200b]*(?:[-+=<>;]|$))|(?:^|(?<=[=;]))\s*&|&(?=\s*[A-Za-z\u200b]{3})",
        " ",
        line.translate(CHARACTERS),
    )
    line = from_code(re.sub(r"(?<=\d)\{,\}(?=\d{3}(?!\d))", "", line))
    line = _INDICATOR.sub(r" ifelse(\1, 1, 0)", line)
    if "<" in line:
        line = _ANGLES.sub(lambda m: f"⟨{m[1] or m[2]}⟩", line)
    line = re.sub(r"(?<=[)\]])\^(?:\{\+\}|\+(?= |$|[)}]))", "_+", line)
    line = re.sub(r"(_\w|_\{\w\})?\^[{(]\(([ijk])\) ?[})]", r"_{\2}\1", line)  # x_j^{(i)}
    line = re.sub(r"\b([A-Za-z])bar\b", r"\1_bar", line)
    line = re.sub(f"arg[ {JOINT}]*(?=min|max)", "arg", line)
    line = re.sub(
        rf"_({JOINT}*[-+]{JOINT}*(?:∞|oo|inf(?:inity|ty)?|\d+)|oo|inf(?=\^))", r"_{\1}", line
    )
    line = re.sub(f"Δ[ {JOINT}]+(?=\\w)", "Δ", line)
    line = re.sub(r"(sum|prod|[∑∏ΣΠ])_(\w ?= ?\d)(?=\^)", r"\1_{\2}", line)
    line = re.sub(r"\^\*(?!\*)|\^\{\*\}|(?<=\w)\*(?= =)", f"_star{JOINT}", line)
    return re.sub(f"{JOINT}+(?=[_'}}])|(?<=[_{{]){JOINT}+", "", line)
