"""Renders the templates. Whatever goes into one is escaped, so users' text stays text."""

import functools
from pathlib import Path

import jinja2
from markupsafe import Markup

from grader.classroom.standings import show_score
from grader.classroom.times import show_time
from grader.reports.mathematics import prose
from grader.text import counted, listed

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, **values: object) -> str:
    return environment().get_template(template).render(values)


@functools.cache
def environment() -> jinja2.Environment:
    made = jinja2.Environment(
        loader=jinja2.FileSystemLoader(TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        auto_reload=False,
    )
    made.filters.update(score=show_score, time=show_time, prose=prose)
    style = Markup((TEMPLATES / "style.css").read_text(encoding="utf-8"))
    made.globals.update(counted=counted, listed=listed, style=style)
    return made
