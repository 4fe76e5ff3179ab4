import ast
import importlib
from pathlib import Path

import pytest


@pytest.fixture
def mutate(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "tools")
    return importlib.import_module("mutate")


def test_a_mutant_keeps_its_name_when_other_lines_change(mutate):
    before = "def f(x):\n    return abs(x - 1)"
    after = "def f(x):\n    x = 2 * x\n    return abs(x - 1)"
    found = mutate.mutants(before)
    assert found["return abs(x {- => +} 1)"] == "def f(x):\n    return abs(x + 1)"
    assert found.keys() < mutate.mutants(after).keys()
    assert len({ast.dump(ast.parse(text)) for text in [before, *found.values()]}) == len(found) + 1


def test_a_survivor_fails_the_run_unless_it_is_recorded_as_equivalent(mutate, monkeypatch, capsys):
    name = "residuals = {predictions - y => y - predictions}"
    for label, status in [("equivalent", 0), ("tolerated", 1), ("unknown", 1)]:
        records = {"mean_squared_error": [{label: [name]}]}
        monkeypatch.setattr(mutate, "read_survivors", records.copy)
        assert mutate.main(["mean_squared_error"]) == status
        assert (name in capsys.readouterr().out) == (label == "unknown")
