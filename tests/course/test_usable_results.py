"""A right result passes in another type or container only if the statement can still use it."""

import contextlib
import doctest
import functools
import json
import shutil

import numpy as np
import pytest

from grader.checks.failures import Failure
from grader.checks.hidden import HiddenChecks
from grader.course import load_course
from grader.course.modules import import_reference
from grader.sandbox.values import pack, unpack

EXERCISES = [exercise for exercise in load_course().exercises if exercise.kind == "code"]


def is_number(value):
    return isinstance(value, int | float)


def is_array(value, kinds="biufc"):
    return isinstance(value, np.ndarray) and value.dtype.kind in kinds and value.size > 0


def is_whole(value):
    return isinstance(value, int) or is_array(value, "biu")


def is_vector(value):
    return is_array(value, "biufcU") and value.ndim == 1


def is_truth(value):
    return isinstance(value, bool) or is_array(value, "b")


def cast(kind):
    return lambda value: value.astype(kind) if isinstance(value, np.ndarray) else kind(value)


RECASTS = {
    "floats": (is_whole, cast(float)),
    "booleans": (lambda x: is_whole(x) and np.isin(x, (0, 1)).all(), cast(bool)),
    "integers": (is_truth, cast(int)),
    "unsigned": (lambda x: is_array(x, "i") and x.min() >= 0, cast(np.uint64)),
    "objects": (lambda x: is_array(x, "iuU"), cast(object)),
    "0-d": (is_number, np.array),
    "1x1": (is_number, lambda x: np.array([[x]]).view(np.matrix)),
    "lists": (lambda x: is_array(x, "biufcU"), np.ndarray.tolist),
    "tuples": (is_vector, lambda x: tuple(x.tolist())),
    "matrix": (lambda x: is_array(x) and x.ndim == 2, lambda x: x.view(np.matrix)),
    "row": (is_vector, lambda x: x[None].view(np.matrix)),
    "column": (is_vector, lambda x: x[:, None].view(np.matrix)),
    "array": (lambda x: isinstance(x, list | tuple) and all(map(is_number, x)), np.array),
    "packed": (
        lambda x: isinstance(x, tuple) and all(map(is_number, x)),
        lambda x: np.array([x]).view(np.matrix),
    ),
}


def recast(value, name, part=None):
    """With all that the recast suits changed: in the whole, or in one part of a tuple."""
    suits, change = RECASTS[name]
    if part is not None:
        return tuple(recast(x, name) if i == part else x for i, x in enumerate(value))
    if suits(value):
        return change(value)
    if isinstance(value, dict):
        return {key: recast(item, name) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(recast(item, name) for item in value)
    return value


# What the words of each statement rule out, whether or not its example shows it.
INDEX = {"floats", "booleans"}
MATRICES = {"row", "column"}
INDICES = MATRICES | {"floats", "objects", "tuples"}
REFUSED = {
    **dict.fromkeys(["holdout_split", "kfold_split", "undersample", "oversample"], INDICES),
    **dict.fromkeys(["bootstrap_split", "ecoc_decode"], INDICES | INDEX),
    **dict.fromkeys(["id3", "cart", "c45", "pre_prune", "post_prune"], INDEX),
    **dict.fromkeys(["kkt_violations", "min_risk_decision"], INDEX),
    **dict.fromkeys(["regression_tree", "oblique_tree"], INDEX),
    **dict.fromkeys(["cost_complexity_prune", "pessimistic_prune"], INDEX),
    "random_forest": INDICES | INDEX,
    "gradient_boosting": INDEX | {"array"},
    "tan": {"floats"},
    **dict.fromkeys(["best_stump", "adaboost"], INDEX | {"array"}),
    **dict.fromkeys(["svd", "symmetric_eigen", "simulated_annealing", "perceptron"], MATRICES),
    **dict.fromkeys(["kmeans", "threshold_moving", "xor_network", "cascade_correlation"], MATRICES),
    **dict.fromkeys(["oblique_split", "svr", "kernel_logistic"], {"row"}),
    # Labels may be strings, and a matrix of strings arrives as an array with two axes.
    **dict.fromkeys(["knn_predict", "one_vs_one", "one_vs_rest", "tree_predict"], MATRICES),
    **dict.fromkeys(["multinomial_nb", "categorical_nb", "gaussian_nb", "nb_predict"], MATRICES),
    **dict.fromkeys(["majority_vote", "NearestNeighborsClassifier"], MATRICES),
}


@pytest.fixture(scope="module")
def checks(course):
    with contextlib.closing(HiddenChecks(course, b"usable")) as hidden:
        yield hidden


def passes(plan, alter):
    """None if `alter` changes no result."""
    cases = [(batch, case) for batch in plan.batches for case in batch.public + batch.hidden[-4:]]
    results = [(batch, case, pack(alter(case.want))) for batch, case in cases]
    if not (changed := [item for item in results if item[2] != item[1].packed_want]):
        return None
    try:
        for batch, case, data in changed:
            batch.assert_correct(unpack(data), case)
    except Failure:
        return False
    return True


def leaves(value):
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, dict):
        value = list(value.items())
    return [x for item in value for x in leaves(item)] if type(value) in (list, tuple) else [value]


def example_values(module, name, alter):
    """What the statement's example shows, apart from its brackets."""
    function = getattr(module, name)
    names = {**vars(module), name: lambda *args: alter(function(*args))}
    shown = []
    for example in doctest.DocTestParser().get_examples(function.__doc__):
        if example.want:
            shown.append(eval(example.source, names))
        else:
            exec(example.source, names)
    return leaves(shown)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise.id)
def test_a_recast_passes_just_where_the_statement_can_use_it(course, checks, exercise):
    plan = checks.plan(course.exercise(exercise.id))
    module = import_reference(course, course.exercise(exercise.id).chapter)
    shown = example_values(module, exercise.id, lambda value: value)
    want = plan.batches[0].public[0].want
    refused = set()
    for name in RECASTS:
        for part in [None, *range(len(want) if isinstance(want, tuple) else 0)]:
            alter = functools.partial(recast, name=name, part=part)
            if verdict := passes(plan, alter):
                assert example_values(module, exercise.id, alter) == shown, (name, part)
            elif verdict is not None:
                refused.add(name)
    # These two put an np.matrix for a number or a tuple, which no exercise allows.
    assert refused - {"1x1", "packed"} == REFUSED.get(exercise.id, set())


SPOILT = {
    "holdout_split": ("[rows * 1.0 for rows in result]", "train holds floats"),
    "kfold_split": ("[rows.astype(object) for rows in result]", "dtype=int"),
    "mean_squared_error": ("np.matrix(result)", ".item()"),
    "min_risk_decision": ("result * 1.0", "result[0] is a float"),
    "best_stump": ("np.array(result)", "feature is a float"),
    "svd": ("tuple(map(np.matrix, result))", "result[1] is an np.matrix"),
}


def test_a_release_refuses_what_the_course_does_and_says_why(mlkata, solution, tmp_path):
    only = ",".join(SPOILT)
    text = solution(f"{only},weighted_error")
    for name, (change, _) in SPOILT.items():
        text = text.replace(f"def {name}(", f"def _{name}(")
        text += f"\ndef {name}(*args):\n    result = _{name}(*args)\n    return {change}\n"
    assert mlkata("release", "hw1", "--only", only, "--class-dir", "class").returncode == 0
    shutil.unpack_archive(tmp_path / "class/releases/hw1.zip", tmp_path)
    release = tmp_path / "hw1"
    (release / "work.py").write_text(text, encoding="utf-8")
    (tmp_path / "work.py").write_text(text, encoding="utf-8")
    for done in (
        mlkata("check", "work.py", "--json", cwd=release),
        mlkata("check", "work.py", "--only", only, "--json"),
    ):
        results = json.loads(done.stdout)["results"]
        assert [item["status"] for item in results] == ["failed"] * len(SPOILT)
        for item in results:
            assert SPOILT[item["id"]][1] in item["message"].splitlines()[0]
