"""An assignment's terms as the fields of a form, and back."""

import dataclasses
from collections.abc import Iterable, Iterator, Sequence

from starlette.datastructures import FormData

from grader.classroom.assignments import Assignment, TypedTerms
from grader.classroom.times import show_time
from grader.errors import InputError
from grader.server.access import text_of
from grader.server.catalogue import Section

Fields = dict[str, str]
"""The fields that are filled in. A chosen exercise has `take.ID`, `points.ID` and `bonus.ID`."""

_LABELS = {
    "date": "The deadline's day",
    "time": "The deadline's time",
    "zone": "The time zone",
    "late_percent_per_day": "The percentage lost a day",
    "grace_minutes": "The minutes of grace",
    "attempt": "The attempt that counts",
    "teams": "Teams",
    "notebooks": "Notebooks",
}
_END_OF_DAY = "23:59"


def fields_of(assignment: Assignment, notebooks: bool) -> Fields:
    fields = {
        "late_percent_per_day": _exact(assignment.late_percent_per_day),
        "grace_minutes": _exact(assignment.grace_minutes),
        "attempt": assignment.attempt,
        "teams": "yes" if assignment.teams else "",
        "notebooks": "yes" if notebooks else "",
    }
    if assignment.due:
        fields |= zip(("date", "time", "zone"), show_time(assignment.due).split(), strict=True)
    for name, points in assignment.points.items():
        fields |= {f"take.{name}": "yes", f"points.{name}": _exact(points)}
        fields[f"bonus.{name}"] = "yes" if name in assignment.bonus else ""
    return _filled(fields)


def _exact(number: float) -> str:
    return repr(number).removesuffix(".0")


def _filled(fields: Fields) -> Fields:
    return {key: value for key, value in fields.items() if value}


def typed_in(form: FormData, sections: Sequence[Section]) -> Fields:
    fields = {key: text_of(form, key) for key in _LABELS}
    whole = (x for section in sections if form.get(f"all.{section.name}") for x in section.offers)
    for name in [*chosen(form), *(offer.id for offer in whole)]:
        fields[f"take.{name}"] = "yes"
        fields |= {key: text_of(form, key) for key in (f"points.{name}", f"bonus.{name}")}
    return _filled(fields)


def chosen(keys: Iterable[str]) -> list[str]:
    return [key.removeprefix("take.") for key in keys if key.startswith("take.")]


def with_terms(assignment: Assignment, fields: Fields, notebooks: bool | None) -> Assignment:
    """The assignment with the form's terms. `notebooks` is whether its release has them now."""
    if not (names := chosen(fields)):
        raise InputError("Choose at least one exercise.")
    names = [*dict.fromkeys([*(x for x in assignment.points if x in names), *names])]
    due = [fields.get("date"), fields.get("time", _END_OF_DAY), fields.get("zone", "")]
    typed = TypedTerms(
        {name: fields.get(f"points.{name}", "") for name in names},
        due=" ".join(filter(None, due)) if "date" in fields else "",
        late_percent_per_day=fields.get("late_percent_per_day", 0),
        grace_minutes=fields.get("grace_minutes", 0),
        attempt=fields.get("attempt", ""),
        bonus=[name for name in names if f"bonus.{name}" in fields],
        teams="teams" in fields,
    )
    return dataclasses.replace(
        typed.checked(assignment.name),
        course=assignment.course,
        install_from=assignment.install_from,
        leaderboard=assignment.leaderboard.intersection(names),
        notebooks=assignment.notebooks
        if ("notebooks" in fields) == notebooks
        else "notebooks" in fields,
    )


def merged(seen: Fields, typed: Fields, now: Fields) -> Fields:
    """Today's terms, with the changes that were typed into a form that showed `seen`."""
    if "date" not in typed:  # the form suggests a time and a zone, which nobody typed
        typed = {key: value for key, value in typed.items() if key not in ("time", "zone")}
    own = {key: typed.get(key, "") for key in _differing(seen, typed)}
    # An exercise that the other dropped may be ticked again, and then needs its points.
    return _filled({x: y for x, y in typed.items() if x.startswith("points.")} | now | own)


def changes(seen: Fields, now: Fields) -> Iterator[str]:
    """What differs between two states of the form, in sentences."""
    for key in _differing(seen, now):
        field, _, name = key.partition(".")
        if field == "take":
            yield f"{name} was {'added' if key in now else 'dropped'}."
        elif field == "bonus" and f"take.{name}" in now:
            yield f"{name} is {'now' if key in now else 'no longer'} a bonus."
        elif field == "points" and key in seen and key in now:
            yield f"The points of {name} went from {seen[key]} to {now[key]}."
        elif key in ("teams", "notebooks"):
            yield f"{_LABELS[key]} were switched {'on' if key in now else 'off'}."
        elif key in _LABELS:
            yield f"{_LABELS[key]} went from {seen.get(key, 'none')} to {now.get(key, 'none')}."


def _differing(one: Fields, other: Fields) -> list[str]:
    return [key for key in one | other if one.get(key) != other.get(key)]
