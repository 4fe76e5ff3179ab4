"""Turns Markdown into inert HTML, and finds the section of a lesson that teaches an exercise.

HTML in the text is shown as text. A formula stays LaTeX, in an element of the class `math`.
"""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.course.model import title_of
from grader.course.pictures import picture_at, picture_url
from grader.course.study_order import PLACED, placed_in
from grader.text import words

_STEM = 5
"""Words are compared by this many first letters, so that their endings do not matter."""


@dataclass(frozen=True)
class LessonSection:
    title: str
    text: str
    html: str
    placed: frozenset[str]
    """The exercises that the author has put here."""


def rendered(text: str, folder: Path | None = None) -> str:
    """`folder` has the pictures that the text may show."""
    return _MARKDOWN.render(text, {"folder": folder})


def rendered_line(text: str) -> str:
    return _MARKDOWN.renderInline(text, {"folder": None})


def sections(lesson: str, folder: Path) -> list[LessonSection]:
    """Split a lesson into its opening, and a section for each heading of the second level."""
    shared: dict[str, Any] = {"folder": folder}  # the parser adds the definitions of links
    tokens, lines = _MARKDOWN.parse(PLACED.sub("", lesson), shared), lesson.split("\n")
    starts = [at for at, x in enumerate(tokens) if (x.tag, x.nesting, x.level) == ("h2", 1, 0)]
    firsts = [0, *((tokens[at].map or [0])[0] for at in starts)]
    titles = [title_of(lesson), *(tokens[at + 1].content for at in starts)]
    found = []
    spans = zip([0, *starts], [*starts, None], firsts, [*firsts[1:], None], strict=True)
    for title, (start, stop, first, last) in zip(titles, spans, strict=True):
        text = "\n".join(lines[first:last])
        html = _MARKDOWN.renderer.render(tokens[start:stop], _MARKDOWN.options, shared)
        placed = frozenset(placed_in(text))
        found.append(LessonSection(title, text, html, placed))
    return found


def sections_teaching(
    lesson: Sequence[LessonSection], statements: Mapping[str, str]
) -> dict[str, int]:
    """For each id, the section that its author names, or else the one most like its statement."""
    words = [_words(f"{item.title} " * 3 + item.text) for item in lesson]
    spread = Counter(word for own in words for word in own)

    def weighed(counts: Counter[str]) -> dict[str, float]:
        known = (item for item in counts.items() if item[0] in spread)
        return {x: (1 + math.log(n)) * math.log(len(lesson) / spread[x]) for x, n in known}

    vectors, found = list(map(weighed, words)), {}
    for name, statement in statements.items():
        asked = weighed(_words(f"{name} " * 4 + statement))
        ranks = [
            (name in section.placed, _similarity(asked, vector))
            for section, vector in zip(lesson, vectors, strict=True)
        ]
        found[name] = ranks.index(max(ranks))
    return found


def _similarity(asked: Mapping[str, float], section: Mapping[str, float]) -> float:
    shared = sum(weight * section.get(word, 0) for word, weight in asked.items())
    return shared / math.sqrt(math.hypot(*section.values()) or 1)


def _words(text: str) -> Counter[str]:
    found = words(re.sub(r"\d", " ", text.lower()))
    return Counter(word[:_STEM] for word in found if len(word) > 2)


def _picture(_: object, tokens: Sequence[Token], at: int, __: object, shared: Any) -> str:
    """Render a picture as a data URL. One from outside the folder is shown as its description."""
    description, folder = escapeHtml(tokens[at].content), shared["folder"]
    if path := folder and picture_at(folder, str(tokens[at].attrs["src"])):
        return f'<img src="{picture_url(path)}" alt="{description}">'
    return f'<span class="quiet">[{description or "picture"}]</span>'


def _link(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    """Render a link. Only one to the web has a target."""
    if not re.match("https?://", address := str(tokens[at].attrs["href"])):
        return "<a>"
    return f'<a href="{escapeHtml(address)}" target="_blank" rel="noreferrer">'


def _formula(_: object, tokens: Sequence[Token], at: int, *__: object) -> str:
    latex = tokens[at].content.strip()
    if tokens[at].type == "math_inline":
        return f'<span class="math">{escapeHtml(latex)}</span>'
    # Formulas that share a line go below each other where the page is narrow.
    parts = re.split(r"(?<!\\)\\qquad\b", latex)
    parts = parts if all(map(_is_whole, parts)) else [latex]
    spans = "".join(f'<span class="math display">{escapeHtml(part)}</span>' for part in parts)
    return f'<span class="formulas">{spans}</span>'


def _is_whole(latex: str) -> bool:
    pairs = (("{", "}"), (r"\\begin\b", r"\\end\b"), (r"\\left\b", r"\\right\b"))
    return all(len(re.findall(x, latex)) == len(re.findall(y, latex)) for x, y in pairs)


_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
_MARKDOWN.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
_MARKDOWN.add_render_rule("image", _picture)
_MARKDOWN.add_render_rule("link_open", _link)
for _rule in ("math_inline", "math_inline_double", "math_block"):
    _MARKDOWN.add_render_rule(_rule, _formula)
