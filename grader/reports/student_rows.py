"""The tables of students, as HTML.

A template would be too slow for a large class. Many cells repeat, so each distinct one is made
once. Every text goes through `escape`.
"""

import functools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape

from markupsafe import Markup

from grader.classroom.standings import show_score
from grader.reports import concerns
from grader.reports.concerns import Concerns
from grader.reports.links import Links
from grader.reports.overview import Group, Overview
from grader.reports.term import Term, TermColumn, TermEntry, percent

_DROPPED = "<small>no longer on the roster</small>"


def class_rows(
    summary: Overview,
    column: TermColumn,
    order: Iterable[int],
    names: Sequence[str],
    found: Mapping[int, Concerns],
    places: Mapping[Group, str],
) -> Iterator[Markup]:
    """`names` are HTML, and `places` the ids of the page's elements."""
    losses = {
        group: f'<a href="#{escape(place)}"><code>{escape(group.exercise)}</code>'
        f"{'' if group.kind == 'unexplained' else f' {escape(group.title)}'}</a>"
        for group, place in places.items()
    }

    @functools.cache
    def cells(entry: TermEntry) -> tuple[str, str]:
        share = column.percent(entry)
        below = "" if share is None else f"<small>{share}%</small>"
        is_early = entry.grade == "missing" and not entry.is_overdue
        note = "not due yet" if is_early else entry.notes
        return f"{_grade_cell(entry)}>{entry.grade}{below}", note and _small(note)

    for index in order:
        row = summary.rows[index]
        grade, note = cells(column.entries[row.key])
        shown = _small(row.student) if row.name and row.name != row.student else ""
        lost = " ".join([losses[group] for group in summary.groups_by_row[index]])
        if row.status == "dropped":
            note = (row.notes and note) + _DROPPED
        yield Markup(
            f'<tr id="s{row.key}"><td class="name">{names[index]}{shown}{grade}'
            f'{_help_cell(found.get(index, ()))}<td class="losses">{lost}{note}</tr>\n'
        )


def term_rows(
    term: Term,
    order: Iterable[int],
    names: Sequence[str],
    found: Mapping[int, Concerns],
    links: Links,
) -> Iterator[Markup]:
    @functools.cache
    def cell(position: int, entry: TermEntry) -> tuple[str, str]:
        """What stands before and after its link's address."""
        share = term.columns[position].percent(entry)
        is_low = entry.is_overdue or (share is not None and share < concerns.LOW)
        word = "\N{EN DASH}" if entry.grade == "missing" and not is_low else entry.grade
        title = f' title="{escape(entry.notes)}"' if entry.notes else ""
        return f'{_grade_cell(entry, is_low)}{title}><a href="', f'">{word}</a>'

    for index in order:
        student = term.students[index]
        record = term.record_of(student)
        shown = _small(student.id) if names[index] != student.id else ""
        shown += _DROPPED if student.status == "dropped" else ""
        cells = [
            links.grade(column.name, student.key, student.id).join(cell(position, entry))
            for position, (column, entry) in enumerate(record)
        ]
        is_pending = "pending" in [entry.grade for _, entry in record]
        cells.append(_total_cell(*concerns.total(record), is_pending))
        cells.append(_trend_cell(concerns.trend(concerns.percents(record))))
        if left := term.slip_days_left.get(student.key):
            days = sum(entry.slip_days for _, entry in record)
            cells.append(f'<td class="number" data-sort="{days}">{days}{_small(f"{left} left")}')
        yield Markup(
            f'<tr id="s{student.key}"><td class="name">{escape(names[index])}{shown}'
            f"{''.join(cells)}{_help_cell(found.get(index, ()))}</tr>\n"
        )


def tags(found: Concerns) -> Markup:
    return Markup(" ".join(f'<span class="tag {x.kind}">{escape(x.text)}</span>' for x in found))


def _grade_cell(entry: TermEntry, is_low: bool = False) -> str:
    """The cell's opening tag, without its closing `>`."""
    style = " low" if is_low else " review" if entry.grade == "pending" else ""
    value = -1 if entry.is_overdue else "" if entry.score is None else entry.score
    return f'<td class="number{style}" data-sort="{value}"'


@functools.lru_cache(maxsize=4096)
def _total_cell(score: float, most: float, is_pending: bool) -> str:
    if (share := percent(score, most)) is None:
        return f'<td class="number" data-sort="">{show_score(score) if score else ""}'
    points = f"{show_score(score)} of {show_score(most)}{' so far' if is_pending else ''}"
    return f'<td class="number" data-sort="{score / most:.6f}"><b>{share}%</b>{_small(points)}'


def _trend_cell(change: int | None) -> str:
    if change is None:
        return '<td class="number" data-sort="">'
    sign = "↗ +" if change > 0 else "↘ \N{MINUS SIGN}" if change else ""
    return f'<td class="number" data-sort="{change}">{sign}{abs(change)}'


@functools.lru_cache(maxsize=4096)
def _help_cell(found: Concerns) -> str:
    return f'<td data-sort="{concerns.weight(found)}">{tags(found)}'


def _small(text: str) -> str:
    return f"<small>{escape(text)}</small>"
