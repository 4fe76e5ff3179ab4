"""The instructor's page on the whole term."""

import statistics
from typing import Any

from grader.reports import concerns
from grader.reports.class_page import chapters_of, help_values
from grader.reports.links import Links, labels
from grader.reports.student_rows import term_rows
from grader.reports.term import Term, percent

_WORST = 7


def term_page_values(term: Term, links: Links) -> dict[str, Any]:
    """What templates/term.html is rendered with."""
    names = labels((student.id, student.name) for student in term.students)
    found, totals = {}, []
    for index, student in enumerate(term.students):
        if student.status == "dropped":
            continue
        if own := concerns.over_the_term(record := term.record_of(student)):
            found[index] = own
        if (share := percent(*concerns.total(record))) is not None:
            totals.append(share)
    costly = [item for item in term.tallies if item[1].cost]
    worst = sorted(costly, key=lambda item: -item[1].cost)[:_WORST]
    order = concerns.neediest_first(found, len(names))
    return help_values(found, order, names, lambda x: f"#s{term.students[x].key}") | {
        "term": term,
        "links": links,
        "median": round(statistics.median(totals)) if totals else None,
        "worst": [(x, tally, chapters_of(x.course).get(tally.exercise, "")) for x, tally in worst],
        "rows": term_rows(term, order, names, found, links),
    }
