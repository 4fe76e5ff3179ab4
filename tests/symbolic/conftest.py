import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.fixture(scope="session")
def specs():
    """The bundled course's derivations, by id."""
    files = sorted(ROOT.glob("course/*/derivations.toml"))
    return {name: spec for f in files for name, spec in tomllib.loads(f.read_text("utf-8")).items()}
