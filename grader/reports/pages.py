"""Renders the templates. Whatever goes into one is escaped, so users' text stays text."""

import base64
import functools
import hashlib
import io
import re
from collections.abc import Iterator
from pathlib import Path

import jinja2
from markupsafe import Markup, escape

from grader.classroom.standings import show_points, show_score
from grader.classroom.times import show_time
from grader.reports.mathematics import prose
from grader.text import counted, listed

TEMPLATES = Path(__file__).with_name("templates")
_STYLE_SHEETS = ("style.css", "formulas.css", "print.css")


def render(template: str, **values: object) -> bytes:
    page = io.BytesIO()
    page.writelines(stream(template, **values))
    return page.getvalue()


def stream(template: str, **values: object) -> Iterator[bytes]:
    """Render piece by piece, for a page that grows with the class."""
    return map(str.encode, environment().get_template(template).generate(values))


@functools.cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    made.filters.update(score=show_score, time=show_time, prose=prose, code=_with_code)
    made.filters.update(python=_highlighted, points=show_points)
    style = Markup(
        "".join((TEMPLATES / name).read_text(encoding="utf-8") for name in _STYLE_SHEETS)
    )
    made.globals.update(counted=counted, listed=listed, style=style, script=_script)
    made.globals.update(script_policy=script_policy(TEMPLATES))
    return made


def script_policy(*folders: Path) -> str:
    """For a Content-Security-Policy: the scripts in these folders may run, and no other."""
    texts = (path.read_text("utf-8") for folder in folders for path in sorted(folder.glob("*.js")))
    digests = (base64.b64encode(hashlib.sha256(text.encode()).digest()).decode() for text in texts)
    return "script-src " + (" ".join(f"'sha256-{digest}'" for digest in digests) or "'none'")


@jinja2.pass_environment
def _script(templates: jinja2.Environment, name: str) -> Markup:
    assert templates.loader is not None
    return Markup(f"<script>{templates.loader.get_source(templates, name)[0]}</script>")


@functools.lru_cache(maxsize=256)
def _highlighted(code: str) -> Markup:
    from pygments import highlight
    from pygments.formatters.html import HtmlFormatter
    from pygments.lexers.python import PythonLexer

    spans = highlight(code, PythonLexer(), HtmlFormatter(nowrap=True))
    return Markup(f'<pre class="python">{spans}</pre>')


def _with_code(text: str) -> Markup:
    """Turn the judge's backticks into `<code>`."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
