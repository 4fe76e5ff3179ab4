from datetime import UTC, datetime

import pytest

from grader.classroom.assignments import Assignment, assignment_text, read_assignment
from grader.errors import InputError

CLEAN = """due = "2026-03-02 23:59 UTC"
late_percent_per_day = 10
attempt = "best"
[points]
gini = 1.5
"""


@pytest.fixture
def read(tmp_path):
    def run(old, new):
        assert old in CLEAN
        (tmp_path / "hw1.toml").write_bytes(CLEAN.replace(old, new).encode())
        return read_assignment(tmp_path / "hw1.toml")

    return run


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("due", "\ufeffdue"),
        ('"2026-03-02 23:59 UTC"', "2026-03-02T18:59:00-05:00"),
        ("= 10", '= "10 %"'),
        ("1.5", '"1.5"'),
        ("best", "Best"),
    ],
)
def test_it_reads_the_same_however_it_is_typed(read, old, new):
    due = datetime(2026, 3, 2, 23, 59, tzinfo=UTC)
    assert read(old, new) == Assignment("hw1", {"gini": 1.5}, None, due, 10, attempt="best")


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (" UTC", "", "needs its time zone"),
        ("2026-03-02", "03/02/2026", "could be swapped"),
        ("= 10", "= 110", "from 0 to 100"),
        ("1.5", "nan", "gini needs a number"),
        ("1.5", "true", "gini needs a number"),
        ("best", "first", '"latest" or "best"'),
        ("late_percent", "late_percnt", "late_percnt"),
        ("gini = 1.5", "", "lists no exercise"),
        ("[points]", 'bonus = ["gimi"]\n[points]', "'gimi', which is not under .* mean gini"),
        ("[points]", 'teams = "some"\n[points]', "teams is true or false"),
    ],
)
def test_what_is_unclear_is_named(read, old, new, cause):
    with pytest.raises(InputError, match=cause):
        read(old, new)


def test_all_terms_are_written_to_a_new_file_and_to_an_edited_one(tmp_path):
    path = tmp_path / "hw1.toml"
    terms = {"late_percent_per_day": 2.5, "attempt": "best", "teams": True}
    wanted = Assignment("hw1", {"gini": 2, "entropy": 3}, bonus=frozenset(["gini"]), **terms)
    assert (wanted.max_score, wanted.max_with_bonus) == (3, 5)
    for assignment in (wanted, Assignment("hw1", {"entropy": 3})):
        path.write_bytes(assignment_text(path, assignment))
        assert read_assignment(path) == assignment
    path.write_text(f"# Mine\n{CLEAN}")
    path.write_bytes(assignment_text(path, wanted))
    assert read_assignment(path) == wanted
    assert path.read_text().startswith("# Mine")
