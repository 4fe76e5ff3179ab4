import csv
import json

import pytest


@pytest.fixture
def grade(mlkata):
    """Runs `grade --json`. Returns the students by id, and what was said beside the JSON."""

    def run(*args, **options):
        done = mlkata("grade", *args, "--json", "--jobs", 1, **options)
        assert done.returncode == 0, done.stderr
        return {item["student"]: item for item in json.loads(done.stdout)["students"]}, done.stderr

    return run


@pytest.fixture(scope="session")
def read_csv():
    def read(path):
        with path.open(encoding="utf-8-sig", newline="") as file:
            return {row["student"]: row for row in csv.DictReader(file)}

    return read
