import json
import sys
from pathlib import Path

import pytest


@pytest.mark.skipif(sys.platform != "linux", reason="grading needs the sandbox")
def test_the_example_class_gets_its_right_grades(mlkata):
    done = mlkata("grade", Path(__file__).parents[2] / "examples/class", "--json")
    attempted = {
        row["student"]: {
            item["id"]: (item["status"], item["score"] / item["max_score"])
            for item in row["results"]
            if item["status"] != "todo"
        }
        for row in json.loads(done.stdout)["students"]
    }
    assert list(attempted.pop("student001").values()) == [("passed", 1)] * 8
    assert list(attempted.pop("student006").values()) == [("review", 0)] * 8
    assert attempted == {
        "student002": {"entropy": ("failed", 0), "info_gain": ("passed", 1), "gini": ("passed", 1)},
        "student003": {
            "adaboost_alpha": ("failed", 0),
            "derive_adaboost_alpha": ("failed", 0.5),
            "derive_sigmoid_grad": ("failed", 0),
        },
        "student004": {
            "entropy": ("timeout", 0),
            "gini": ("failed", 0),
            "sigmoid_grad": ("passed", 1),
        },
        "student005": {"entropy": ("failed", 0), "gini": ("error", 0), "svd": ("failed", 0)},
    }
