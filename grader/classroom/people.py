"""Tells which student an id or a name means."""

import dataclasses
import difflib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from grader.classroom.gradebook import Gradebook
from grader.classroom.records import Student
from grader.errors import InputError
from grader.lms.people import OF_ONE_ASSIGNMENT, Id, Person, name_key, spelling
from grader.text import listed

_NOT_TYPED_IN = (*OF_ONE_ASSIGNMENT, "brightspace")
"""The namespaces whose ids never appear as a folder's name or in a column of ids."""


class Directory:
    """A class's records of people, with their ids. `assignment` is the one that ids are of."""

    def __init__(self, book: Gradebook, assignment: str = "") -> None:
        self.book, self.assignment = book, assignment
        self.records: dict[int, Student] = {}
        self._groups: dict[int, set[int]] = defaultdict(set)
        self._named: dict[str, set[int]] = defaultdict(set)
        self._spelt: dict[str, set[int]] = defaultdict(set)
        self._shown: dict[str, set[int]] = defaultdict(set)
        self._ids: dict[int, dict[tuple[Id, str], int]] = defaultdict(dict)
        """For each record, the row of each of its ids, with the assignment that the id is of."""
        self._holders: dict[str, set[int]] = defaultdict(set)
        for record in book.records():
            self._index(record)
        for row, namespace, scope, value, key in book.db.execute("SELECT * FROM ids"):
            self._ids[key][Id(namespace, value), scope] = row
            self._holders[value.casefold()].add(key)

    @property
    def students(self) -> list[Student]:
        return [x for x in self.records.values() if x.key == x.owner and x.status != "team"]

    def owner(self, key: int) -> Student:
        return self.records[self.records[key].owner]

    def group(self, key: int) -> list[int]:
        """All the records of that person."""
        return sorted(self._groups[self.records[key].owner])

    def ids_of(self, keys: Iterable[int]) -> list[tuple[Id, str]]:
        return [item for key in keys for item in self._ids[key]]

    def scoped(self, ids: Iterable[Id]) -> list[tuple[Id, str]]:
        return [(x, self.assignment if x.namespace in OF_ONE_ASSIGNMENT else "") for x in ids]

    def with_id(self, wanted: Id) -> list[int]:
        """The records that hold it. Its own namespace and letter case come first."""
        ((_, scope),) = asked = self.scoped([wanted])
        ranked = defaultdict(set)
        for key in self._holders.get(wanted.value.casefold(), ()):
            for own, own_scope in self._ids[key]:
                if own.value.casefold() != wanted.value.casefold() or own_scope != scope:
                    continue
                kinds = {own.namespace, wanted.namespace}
                is_open = "id" in kinds and kinds.isdisjoint(_NOT_TYPED_IN)
                if len(kinds) == 1 or (is_open and not clash(asked, self.ids_of([key]))):
                    ranked[len(kinds), own.value != wanted.value].add(key)
        if not ranked and wanted.namespace == "id":
            return sorted(self._owners(self._shown.get(wanted.value.casefold(), ())))
        return sorted(ranked[min(ranked)]) if ranked else []

    def with_name(self, name: str) -> list[int]:
        return self._owners(self._named.get(name_key(name), ())) if name else []

    def others_named(self, name: str, key: int) -> list[int]:
        """The classmates who have this name, if that student has another."""
        known = spelling(self.owner(key).name)
        if not known or spelling(name) in ("", known):
            return []
        return self._owners(self._spelt.get(spelling(name), ()))

    def _owners(self, keys: Iterable[int]) -> list[int]:
        return sorted(x for x in keys if (r := self.records[x]).owner == x and r.status != "team")

    def meant_by(self, text: str) -> Student:
        """The student whom an instructor means by an id or a name."""
        text = unicodedata.normalize("NFC", text)
        shown = self._owners(self._shown.get(text.casefold(), ()))
        holders = {self.records[key].owner for key in self._holders.get(text.casefold(), ())}
        exact = [key for key in shown if self.records[key].id == text]
        if len(found := exact or shown or self._owners(holders) or self.with_name(text)) == 1:
            return self.records[found[0]]
        if found:
            ids = listed(self.records[key].id for key in found)
            raise InputError(f"{text!r} could be {ids}. Give one of these ids.")
        nearest = difflib.get_close_matches(text, [item.id for item in self.students], n=1)
        advice = f"Did you mean {nearest[0]}?" if nearest else "grades.csv has the ids."
        raise InputError(f"There is no student {text!r}. {advice}")

    def by_id(self, people: Sequence[Person]) -> dict[Person, int]:
        """The record of each one that an id identifies."""
        found = {}
        for person in people:
            hits = ((own, self.with_id(own)) for own in person.ids)
            own, keys = next((hit for hit in hits if hit[1]), (person.ids[0], []))
            keys = [key for key in keys if self.owner(key).id == own.value] or keys
            if len(owners := {self.owner(key).id for key in keys}) > 1:
                raise InputError(
                    f"{own.value} is an id of both {listed(sorted(owners))}. "
                    "Name the work by an id that only one of them has."
                )
            if keys:
                found[person] = keys[0]
        # `Ann` is `ann`, unless both are here.
        spelt = {(key, own.value) for person, key in found.items() for own, _ in self._ids[key]}
        exact = {key for person, key in found.items() if (key, person.ids[0].value) in spelt}
        return {
            person: key
            for person, key in found.items()
            if key not in exact or len(person.ids) > 1 or (key, person.ids[0].value) in spelt
        }

    def by_name(self, people: Sequence[Person], known: dict[Person, int]) -> dict[Person, int]:
        """Match the people who are not `known` by name, where no id can tell and the name is
        unique.
        """
        taken = {self.records[key].owner for key in known.values()}
        namesakes = Counter(name_key(person.name) for person in people)
        found = {}
        for person in people:
            if person in known or not person.name or namesakes[name_key(person.name)] > 1:
                continue
            keys = self.with_name(person.name) or self._in_brightspace_name(person)
            ids = self.scoped(person.ids)
            keys = [key for key in keys if not clash(ids, self.ids_of(self.group(key)))]
            if (
                len(keys) == 1
                and keys[0] not in taken
                and (person.goes_by_name or self.goes_by_name(keys[0]))
            ):
                found[person] = keys[0]
                taken.add(keys[0])
        return found

    def _in_brightspace_name(self, person: Person) -> list[int]:
        """Sites differ: the last name may come first, and a login may stand beside the name."""
        if person.ids[0].namespace != "brightspace":
            return []
        first, *rest = words = person.name.replace(",", " ").split()
        holders = (key for word in words for key in self.with_id(Id("login", word.strip("()#"))))
        owners = sorted({self.records[key].owner for key in holders})
        return self.with_name(" ".join([*rest, first])) or owners

    def goes_by_name(self, key: int) -> bool:
        """Whether the student has no id by which anybody else would know them."""
        student = self.records[key]
        return not student.name or name_key(student.id.split(" (")[0]) == name_key(student.name)

    def admit(self, people: Iterable[Person]) -> dict[Person, int]:
        """The record under which each person's work goes. Somebody new gets a new record."""
        distinct = list(dict.fromkeys(people))
        found = self.by_id(distinct)
        for person, key in found.items():
            # A roster's running numbers may happen to be the LMS's ids of other students.
            is_new_id = person.ids[0] not in (own for own, _ in self._ids[key])
            if is_new_id and (others := self.others_named(person.name, key)):
                raise InputError(
                    f"The download gives the id {person.ids[0].value} to "
                    f"{self.records[others[0]].name}, and the roster to {self.owner(key).name}. "
                    "Use your LMS's grade sheet as the roster."
                )
        teams = [person for person in distinct if person.ids[0].namespace == "team"]
        named = self.by_name([person for person in distinct if person not in teams], found)
        namesakes = Counter(person.name for person in distinct)
        for person in distinct:
            if person not in found:
                found[person] = self.add(person, named.get(person), namesakes[person.name] > 1)
            self.add_id(found[person], person.ids[0])
            if person.name and not self.records[found[person]].name:
                self.set_name(found[person], person.name)
        return found

    def add(self, person: Person, owner: int | None = None, has_namesake: bool = False) -> int:
        """Add a record with no id yet. An `owner` is a student that only the name has matched."""
        key = self.book.insert("students", "", "", "", 0, False)
        shown = self._free_id(key, person, has_namesake) if owner is None else person.name
        self.save(
            Student(key, shown, person.name, "", owner or key, owner is not None), is_new=True
        )
        return key

    def part(self, key: int) -> None:
        """Make a record a student of its own again."""
        record = self.records[key]
        ids = tuple(own for own, _ in self._ids[key])
        shown = self._free_id(key, Person(ids, record.name)) if ids else record.id
        self.update(key, id=shown, owner=key, by_name=False, status="")

    def join(self, key: int, owner: int, *, by_name: bool = False) -> None:
        for other in self.group(key):
            is_guess = self.records[other].by_name if other != key else by_name
            self.update(other, owner=owner, by_name=is_guess, status="")

    def set_name(self, key: int, name: str) -> None:
        """A participant who was anonymous is called by their name from now on."""
        record, shown = self.records[key], self.records[key].id
        numbers = [
            x for x, _ in self._ids[key] if x.namespace == "participant" and x.value == shown
        ]
        if numbers and not record.name:
            shown = self._free_id(key, Person((numbers[0],), name))
        self.update(key, id=shown, name=name)

    def _free_id(self, key: int, person: Person, has_namesake: bool = False) -> str:
        main = person.ids[0]
        is_named = person.goes_by_name and person.name not in ("", main.value)
        plain, mark = (person.name, main.value) if is_named else (main.value, main.namespace)
        for shown in [plain][has_namesake and is_named :] + [f"{plain} ({mark})"]:
            others = self._owners(self._shown.get(shown.casefold(), ()))
            if not any(other != key and self.records[other].id == shown for other in others):
                return shown
        return f"{plain} ({key})"

    def add_id(self, key: int, own: Id) -> None:
        (entry,) = self.scoped([own])
        if entry not in self._ids[key] and (entry[1] or own.namespace not in OF_ONE_ASSIGNMENT):
            self._ids[key][entry] = self.book.insert("ids", own.namespace, entry[1], own.value, key)
            self._holders[own.value.casefold()].add(key)

    def remove_id(self, key: int, value: str) -> None:
        for entry in [x for x in self._ids[key] if x[0].value.casefold() == value.casefold()]:
            if entry[1] in ("", self.assignment):
                self.book.write("ids", self._ids[key].pop(entry))

    def move_id(self, own: Id, source: int, target: int) -> None:
        """With the work that came under it, and the decisions on that."""
        self.remove_id(source, own.value)
        self.add_id(target, own)
        self.book.move_work(own.value, source, target)

    def update(self, key: int, **changes: Any) -> None:
        self.save(dataclasses.replace(self.records[key], **changes))

    def save(self, record: Student, *, is_new: bool = False) -> None:
        if not is_new and (old := self.records[record.key]) == record:
            return
        for index in [] if is_new else self._indexes(old):
            index.discard(record.key)
        self._index(record)
        self.book.save_student(record)

    def _index(self, record: Student) -> None:
        self.records[record.key] = record
        for index in self._indexes(record):
            index.add(record.key)

    def _indexes(self, record: Student) -> list[set[int]]:
        named = self._named[name_key(record.name or record.id)]
        spelt = self._spelt[spelling(record.name)]
        return [self._groups[record.owner], named, spelt, self._shown[record.id.casefold()]]


def clash(one: list[tuple[Id, str]], other: list[tuple[Id, str]]) -> tuple[str, str] | None:
    """Two ids of one namespace, if the lists share none there. They are then of two people."""
    for own, scope in one:
        mine, theirs = (
            {
                x.value.casefold(): x.value
                for x, where in ids
                if (x.namespace, where) == (own.namespace, scope)
            }
            for ids in (one, other)
        )
        if own.namespace != "id" and theirs and mine.keys().isdisjoint(theirs):
            return own.value, min(theirs.values())
    return None
