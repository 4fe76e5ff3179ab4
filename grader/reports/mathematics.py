"""Typesets LaTeX as MathML, which browsers draw with no script, font or network."""

import functools
import html
import re
import unicodedata
from collections.abc import Callable
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from grader.reports import formula_layout

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_LONGEST = 2_000
_FORMULA = re.compile(
    rf"""\\[\\$] | `[^`\n]*`  # neither an escaped sign nor code opens one
    | \$\$ (?P<display>.{{1,{_LONGEST}}}?) \$\$
    | \\\[ (?P<bracketed>(?:\\[^[]|[^\\])+?) \\\]
    | (?P<environment>\\begin\{{(?P<name>[A-Za-z]+\*?)\}} .{{1,{_LONGEST}}}? \\end\{{(?P=name)\}})
    | \\\( (?P<inline>(?:\\[^(]|[^\\])+?) \\\)
    # Prices are told from a formula by their spaces, unless it has a command or a script.
    | \$ (?= [^$]*[\\^_] | \S[^$]*(?<=\S)\$ ) (?P<dollars>(?:\\.|[^$\\\n]|\n(?!\n))+?) \$ (?!\d)
    """,
    re.DOTALL | re.VERBOSE,
)
_ENVIRONMENTS = {
    "align*": "align|aligned|alignat|alignedat|flalign|split|eqnarray",
    "matrix": "gather|gathered|multline|equation|displaymath",
    "cases": "dcases",
}
"""Those that the library lays out, each with the others that mean the same."""
_FENCES = {"p": "()", "b": "[]", "v": "||", "B": (r"\{", r"\}"), "V": (r"\|", r"\|")}
_REWRITTEN: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (r"(\\begin\{align(?:ed)?at\*?\})\{\d+\}", r"\1"),
    *((rf"\\(begin|end)\{{(?:{x})\*?\}}", rf"\\\1{{{y}}}") for y, x in _ENVIRONMENTS.items()),
    (r"\\\\\[[-\d. ]+[a-z]{2}\]", r"\\\\"),
    (r"\\\\\s*(?=\\end\{)|\\label\{[^{}]*\}|\\no(?:number|tag)\b", ""),
    (r"(?=\\tag\b)", r"\\qquad"),
    (r"\\begin\{([pbBvV])matrix\}", lambda x: rf"\left{_FENCES[x[1]][0]}\begin{{matrix}}"),
    (r"\\end\{([pbBvV])matrix\}", lambda x: rf"\end{{matrix}}\right{_FENCES[x[1]][1]}"),
    (r"\\operatorname\*", r"\\operatorname"),
    (r"(\\operatorname\{[a-z]+)(?:\\[,;: ]| )+", "\\1\u2009"),
    (r"\\mathrm\{([A-Za-z]+)\}", r"\\text{\1}"),
    (r"\\math(?:bbm|ds)\b", r"\\mathbb"),
    (r"(?<!\\)%", r"\\%"),
]
"""Common LaTeX that the library misreads."""
_CANCEL_TO = r"\newcommand{\cancelto}[2]{\overset{#1}{\cancel{#2}}}"
_ATTRIBUTES = {"accent", "displaystyle", "fence", "form", "linethickness", "mathvariant"}
_ATTRIBUTES |= {"lspace", "rspace", "stretchy", "width", "minsize", "maxsize", "movablelimits"}
_ATTRIBUTES |= {"columnalign", "columnlines", "rowlines", "notation", "mathcolor"}
_THIN = "0.17em"
_OPENING = frozenset("([{,=<>≤≥≈")
"""After these, a minus is the sign of what follows."""


def prose(text: str) -> Markup:
    """Text in which what stands in LaTeX's delimiters, or in an environment, is typeset."""
    parts, done = [], 0
    for found in _FORMULA.finditer(text):
        display = found["display"] or found["bracketed"] or found["environment"]
        latex = display or found["inline"] or found["dollars"]
        if not latex or not (typeset := mathml(latex, bool(display))):
            continue
        before, done = text[done : found.start()], found.end()
        if display:  # it makes its own lines
            before, done = before.removesuffix("\n"), done + text.startswith("\n", done)
            typeset = Markup('<span class="display">{}</span>').format(typeset)
        parts += [before, typeset]
    return Markup().join([*parts, text[done:]])


@functools.lru_cache(maxsize=4096)
def mathml(latex: str, is_large: bool = False) -> Markup | None:
    """The formula as MathML, or None if it is none. A line may break between its chunks."""
    from latex2mathml.converter import convert_to_element

    if len(latex) > _LONGEST or re.search(r"\\(def|(re)?new|Declare)", latex):
        return None  # macros can expand without end
    display, style = ("block", ' displaystyle="true"') if is_large else ("inline", "")

    def written(chunk: formula_layout.Chunk) -> str:
        content = "".join(map(_written, chunk.parts))
        return f'<math{style} style="--ems: {chunk.ems}">{content}</math>'

    try:
        _mend(root := convert_to_element(_rewritten(latex), display=display))
        lines = ["<wbr>".join(map(written, line)) for line in formula_layout.lines_of(root)]
    except Exception:  # the library's errors have no common base
        return None
    return Markup(f'<span class="formula" dir="ltr">{"<br>".join(lines)}</span>')


def _rewritten(latex: str) -> str:
    for pattern, replacement in _REWRITTEN:
        latex = re.sub(pattern, replacement, latex)

    def outside_the_text(text: re.Match[str]) -> str:
        return re.sub(r"(?<!\\)\$(.+?)\$", r"}\1\\text{", text[0])

    latex = re.sub(r"\\text\{[^{}]*\}", outside_the_text, latex)
    return _CANCEL_TO + latex if r"\cancelto" in latex else latex


def _mend(parent: "Element") -> None:
    """Fix what the library leaves to the browser, and no browser does."""
    for element in list(parent):
        element.text = html.unescape(element.text or "")
        if element.tag == "mi" and element.text == "&":
            parent.remove(element)
        elif element.tag == "mi" and re.fullmatch(r"\\[A-Za-z]+", element.text):
            element.text = element.text[1:]  # such as \arg, or an author's own \tr
        elif element.tag in ("mi", "mn") and (variant := element.get("mathvariant")):
            element.text = "".join(_styled(char, variant) for char in element.text)
        elif element.tag == "mtable":
            _rule_cells(element)
        _mend(element)
    if parent.tag not in formula_layout.ROWS:
        return
    for before, element, after in zip([None, *parent], parent, [*parent[1:], None], strict=False):
        if element.text == "\N{MINUS SIGN}" and before is not None and before.text in _OPENING:
            element.set("form", "prefix")
        name = element[0] if element.tag.startswith(("msub", "msup", "munder")) else element
        if name.tag in ("mi", "mo") and re.fullmatch(r"[A-Za-z][A-Za-z\s]+", name.text or ""):
            follows = before is not None and before.tag != "mo"
            has_bracket = after is None or next(after.itertext(), "") in ("(", "[")
            name.tag = "mo"
            name.set("lspace", _THIN if follows else "0")
            name.set("rspace", "0" if has_bracket else _THIN)


def _rule_cells(table: "Element") -> None:
    """Copy an array's lines to its rows and cells, where a style sheet can draw them."""
    for name, groups in (("rowlines", [table]), ("columnlines", list(table))):
        lines = table.get(name, "").split()
        for group in groups:
            for item, line in zip(group[:-1], lines, strict=False):
                item.set(name, line)


def _styled(char: str, variant: str) -> str:
    """Unicode's own sign for a bold or double-struck letter, if it has one."""
    name = re.sub("LATIN |GREEK |LETTER ", "", unicodedata.name(char, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {variant.replace('-italic', ' italic')} {name}")
    except KeyError:
        return char


def _written(element: "Element") -> str:
    """Serialise an element. The library's own writer lets through links, and markup in text."""
    tag = element.tag if re.fullmatch(r"m[a-z]+", element.tag) else "mrow"
    attributes = "".join(
        f' {name}="{escape(value)}"'
        for name, value in element.attrib.items()
        if name in _ATTRIBUTES
    )
    return (
        f"<{tag}{attributes}>{escape(element.text or '')}{''.join(map(_written, element))}</{tag}>"
    )
