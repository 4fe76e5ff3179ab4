"""Takes in a roster: who is in the class, and which ids are one person's."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from grader.classroom.people import Directory, clash
from grader.errors import InputError
from grader.lms.people import OF_ONE_ASSIGNMENT, Id, Person, name_key, spelling
from grader.lms.rosters import Roster
from grader.text import counted, listed, some


@dataclass
class Enrolment:
    """What a roster did."""

    count: int
    dropped: list[str] = field(default_factory=list)
    joined: list[tuple[str, str]] = field(default_factory=list)
    """A student, and the one whom they are now."""
    parted: list[tuple[str, str]] = field(default_factory=list)
    renamed: list[Person] = field(default_factory=list)
    """The people who may be newcomers with the id of another."""
    questions: list[str] = field(default_factory=list)
    """What the instructor has to confirm before this takes effect."""


def enrol(directory: Directory, roster: Roster) -> tuple[Enrolment, dict[Person, int]]:
    """Make this the roster, in a transaction that a refusal or a question rolls back.

    It also returns each person's record. Dropped students keep their work and their grades.
    """
    return _Enroller(directory, roster).run()


class _Enroller:
    def __init__(self, directory: Directory, roster: Roster) -> None:
        self._directory, self._roster, self._lines = directory, roster, roster.lines
        self._names = Counter(name_key(person.name) for person in self._lines)
        self._hits = self._look_up()
        self._done = Enrolment(len(self._lines))

    def _look_up(self) -> dict[Person, dict[Id, list[int]]]:
        return {x: {own: self._directory.with_id(own) for own in x.ids} for x in self._lines}

    def run(self) -> tuple[Enrolment, dict[Person, int]]:
        directory = self._directory
        before = [item for item in directory.students if item.enrolled]
        for person in self._lines:
            self._drop_guesses(person)
        if [person for person in self._lines if self._correct_ids(person)]:
            self._hits = self._look_up()
        if faults := list(filter(None, map(self._contradiction, self._lines))):
            more = f" So do {counted(len(faults) - 3, 'more row')}." if len(faults) > 3 else ""
            raise InputError(
                f"{self._roster.table.path} contradicts what the class knows. "
                f"{' '.join(faults[:3])}{more} "
                "Mend the ids, or leave out a column of running numbers."
            )
        self._part_rows()
        found = {x: self._join(x) for x in self._lines if self._records(x)}
        self._match_names(found)
        # An anonymous worksheet does not say who is in the class.
        is_anonymous = self._roster.layout and not any(x.name or x.ids[1:] for x in self._lines)
        for person in self._lines:
            self._record(person, found[person], enrols=not is_anonymous)
        for record in list(directory.records.values()):
            if record.by_name and len(directory.with_name(record.name)) > 1:
                directory.part(record.key)
        if not is_anonymous:
            self._drop([item.key for item in before], found)
        return self._done, found

    def _records(self, person: Person) -> list[int]:
        return list(dict.fromkeys(key for keys in self._hits[person].values() for key in keys))

    def _owners(self, person: Person) -> list[int]:
        return list(dict.fromkeys(self._directory.records[x].owner for x in self._records(person)))

    def _drop_guesses(self, person: Person) -> None:
        """Confirm or undo, by this row's ids, each join that was made by a name alone."""
        directory, keys = self._directory, self._records(person)
        for key in [key for key in keys if directory.records[key].by_name]:
            owner, others = directory.owner(key), [x for x in directory.group(key) if x != key]
            if any(x in keys and not directory.records[x].by_name for x in others):
                directory.update(key, by_name=False)
            elif (
                any(directory.records[x].owner != owner.key for x in keys)
                or clash(directory.scoped(person.ids), directory.ids_of(others))
                or self._names[name_key(person.name)] > 1
            ):
                directory.part(key)

    def _correct_ids(self, person: Person) -> bool:
        """If the main id and the name agree, take over a further id that a classmate had."""
        directory, (main, *further) = self._directory, self._hits[person].items()
        name, count = spelling(person.name), len(self._done.questions)
        if not (name and main[1] and spelling((owner := directory.owner(main[1][0])).name) == name):
            return False
        for own, key in ((own, key) for own, keys in further for key in keys):
            other = directory.owner(key)
            is_known = own in (x for x, _ in directory.ids_of([key]))
            if is_known and other.enrolled and spelling(other.name) not in ("", name):
                self._done.questions.append(
                    f"Line {self._lines[person]} takes {own.value}, and the work that came under "
                    f"it, from {self._shown(other.key)} to {self._shown(owner.key)}."
                )
                directory.move_id(own, key, main[1][0])
        return len(self._done.questions) > count

    def _clash(self, one: int, other: int) -> tuple[str, str] | None:
        return clash(*(self._directory.ids_of(self._directory.group(x)) for x in (one, other)))

    def _contradiction(self, person: Person) -> str | None:
        directory, line = self._directory, f"Line {self._lines[person]}"
        owners = self._owners(person)
        for position, key in enumerate(owners):
            for other in owners[position + 1 :]:
                # One person's e-mail may change. An LMS vouches for that, or a row with both.
                names = {spelling(directory.records[x].name) for x in (key, other)}
                if (pair := self._clash(key, other)) and not (
                    (self._roster.system and len(names) == 1)
                    or set(pair) <= {own.value for own in person.ids}
                ):
                    both = listed(self._shown(x) for x in (key, other))
                    return f"{line} makes one student of {both}, who are {listed(pair)}."
        # An LMS never numbers its people anew, and its downloads spell names in their own way.
        for own, keys in () if self._roster.system else self._hits[person].items():
            if not keys:
                continue
            # A name may change, but not into that of a classmate who has another such id.
            for other in set(directory.others_named(person.name, keys[0])) - set(owners):
                theirs = directory.ids_of(directory.group(other))
                wanted = [
                    x
                    for x in directory.ids_of(keys)
                    if x[0].value.casefold() == own.value.casefold()
                ]
                kinds = {(x.namespace, scope) for x, scope in wanted}
                has_another = any((x.namespace, scope) in kinds for x, scope in theirs)
                if has_another and self._names[name_key(person.name)] == 1:
                    known = directory.owner(keys[0]).name
                    return f"{line} gives {own.value} to {person.name}, and that is {known}."
        return None

    def _part_rows(self) -> None:
        """Separate students who now have two rows, though an earlier roster joined them."""
        directory, claims = self._directory, defaultdict(list)
        for person in self._lines:
            for owner in self._owners(person):
                claims[owner].append(person)
        for owner, people in claims.items():
            shown = directory.records[owner].id
            people.sort(key=lambda x: (x.ids[0].value != shown, owner not in self._records(x)))
            for person in people[1:]:
                shared = set(self._records(people[0]))
                for own, keys in self._hits[person].items():
                    for key in [x for x in keys if x in shared or x == owner]:
                        directory.remove_id(key, own.value)
                        keys.remove(key)
                for key in self._records(person):
                    if directory.records[key].owner == owner:
                        directory.part(key)
                self._done.parted.append((person.name or person.ids[0].value, shown))
                lines = f"Lines {self._lines[people[0]]} and {self._lines[person]}"
                self._done.questions.append(f"{lines} make two students of {self._shown(owner)}.")

    def _join(self, person: Person) -> int:
        """Join the records that the person's ids find, and return that of their first id."""
        directory = self._directory
        # Sign-in links, and the files that students were sent, bear the id of the last roster.
        kept, *others = sorted(self._owners(person), key=self._precedence)
        for other in others:
            own, theirs = directory.book.work_of(kept), directory.book.work_of(other)
            # An LMS knows which ids are one person's. A typed roster may have mistakes.
            both = listed(map(self._shown, (kept, other)))
            if pair := self._clash(kept, other):
                self._done.questions.append(
                    f"Line {self._lines[person]} makes one student of {both}, "
                    f"who are {listed(pair)}."
                )
            elif own and theirs and (own & theirs or not self._roster.system):
                self._done.questions.append(
                    f"Line {self._lines[person]} makes one student of {both}, who both have work."
                )
            self._done.joined.append((directory.records[other].id, directory.records[kept].id))
            directory.join(other, kept)
        if not others and self._seems_another(person, kept):
            self._done.renamed.append(person)
            self._done.questions.append(
                f"Line {self._lines[person]} gives the work of {self._shown(kept)} to "
                f"{person.name or person.ids[-1].value}."
            )
        return self._records(person)[0]

    def _precedence(self, key: int) -> tuple[bool, bool]:
        ids = self._directory.ids_of(self._directory.group(key))
        is_fleeting = all(own.namespace in OF_ONE_ASSIGNMENT for own, _ in ids)
        return not self._directory.records[key].enrolled, is_fleeting

    def _seems_another(self, person: Person, key: int) -> bool:
        """Whether the row seems to be a newcomer who was given an old running number."""
        directory, student = self._directory, self._directory.records[key]
        if not student.status or any(
            x.namespace != "id" for x, y in self._hits[person].items() if y
        ):
            return False
        words = [set(name_key(name).split()) for name in (student.name, person.name)]
        if all(words):
            return words[0].isdisjoint(words[1]) and bool(directory.book.work_of(key))
        differs = clash(directory.scoped(person.ids), directory.ids_of(directory.group(key)))
        return bool(differs and directory.book.work_of(key))

    def _match_names(self, found: dict[Person, int]) -> None:
        directory = self._directory
        revealed = {x for x, key in found.items() if x.name and self._is_anonymous(key)}
        known = {person: key for person, key in found.items() if person not in revealed}
        named = directory.by_name(list(self._lines), known)
        for person in self._lines:
            if person not in found:
                has_namesake = self._names[name_key(person.name)] > 1
                found[person] = directory.add(person, named.get(person), has_namesake)
            elif person in revealed and person in named:
                directory.join(found[person], named[person], by_name=True)

    def _is_anonymous(self, key: int) -> bool:
        return not self._directory.owner(key).name and self._precedence(key)[1]

    def _record(self, person: Person, key: int, enrols: bool) -> None:
        directory = self._directory
        for own, keys in self._hits[person].items():
            # Each id stays with the record that it found, so that a join can be taken apart.
            directory.add_id(keys[0] if keys else key, own)
        if person.name:
            for record in dict.fromkeys([key, directory.records[key].owner]):
                directory.set_name(record, person.name)
        if enrols:
            directory.update(directory.records[key].owner, status="enrolled")

    def _drop(self, before: list[int], found: dict[Person, int]) -> None:
        directory = self._directory
        listed_now = {directory.records[key].owner for key in found.values()}
        dropped = [key for key in before if directory.records[key].owner not in listed_now]
        for key in dropped:
            directory.update(key, status="dropped")
        self._done.dropped = [directory.records[key].id for key in dropped]
        if 2 * len(dropped) > len(before):
            self._done.questions.append(
                f"It drops {len(dropped)} of the {len(before)} students on the roster: "
                f"{some(self._done.dropped, 10)}."
            )

    def _shown(self, key: int) -> str:
        student = self._directory.records[key]
        return student.id if student.name in ("", student.id) else f"{student.id} ({student.name})"


def add_student(directory: Directory, shown: str, name: str) -> None:
    """Add a student to the roster. If there was none, the known students are enrolled too."""
    if known := directory.with_id(own := Id("id", shown)):
        if (student := directory.owner(known[0])).status != "dropped":
            raise InputError(f"The class has {student.id} already.")
        directory.update(student.key, status="enrolled")
        return
    has_roster = any(student.enrolled for student in directory.students)
    directory.add_id(key := directory.add(Person((own,), name)), own)
    for student in [directory.records[key]] if has_roster else directory.students:
        directory.update(student.key, status="enrolled")
