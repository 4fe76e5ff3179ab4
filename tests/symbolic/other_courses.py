"""Declarations of the homework that other courses set."""

import tomllib
from pathlib import Path

_FILE = Path(__file__).parents[1] / "data/derivations_of_other_courses.toml"
OTHER_COURSES = tomllib.loads(_FILE.read_text("utf-8"))
