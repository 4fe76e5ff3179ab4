"""Frames, sparse matrices, tensors, models and large arrays, to an answer and back."""

import datetime

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from grader.checks import expect
from grader.checks.failures import Failure, show
from grader.sandbox.values import NotPlain, pack, unpack

TIMES = pd.to_datetime(["2026-01-01 10:00", None, "2026-07-01 12:30"])
FRAME = pd.DataFrame(
    {
        "n": [1, 2, 3],
        "x": [0.5, np.nan, 2.0],
        "word": ["a", None, "c"],
        "any": pd.Series([1, "b", (2, 3)], dtype=object),
        "size": pd.Categorical(["S", "L", None], ["S", "L"], ordered=True),
        "maybe": pd.array([1, None, 3], "Int64"),
        "flag": pd.array([True, None, False], "boolean"),
        "when": TIMES,
        "zoned": TIMES.tz_localize("Europe/Paris"),
        "utc": TIMES.tz_localize("UTC"),
        "month": TIMES.to_period("M"),
        "wait": TIMES - TIMES[0],
        "bin": pd.cut([1, 5, 9], 2),
    }
)


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.iloc[:0],
        FRAME.set_index(["word", "when"]),
        FRAME.groupby("size", observed=False)[["n", "x"]].agg(["mean", "max"]),
        pd.DataFrame(np.eye(2), ["r", "s"], ["a", "a"]),
        pd.DataFrame(),
    ],
)
def test_a_frame_comes_back_as_it_was(frame):
    back = unpack(pack(frame))
    pd.testing.assert_frame_equal(back, frame)
    expect(back, frame)


@pytest.mark.parametrize("column", FRAME)
def test_a_series_its_labels_and_its_items_come_back(column):
    series = FRAME[column].set_axis(pd.Index(FRAME[column]))
    pd.testing.assert_series_equal(unpack(pack(series)), series)
    assert unpack(pack(series.iloc[0])) == series.iloc[0]
    expect(unpack(pack(series.unique())), unpack(pack(series.unique())))


def test_dates_and_missing_values_cross():
    values = [datetime.date(2026, 1, 2), datetime.datetime(2026, 1, 2, 3), datetime.timedelta(1)]
    assert unpack(pack(values)) == values
    assert unpack(pack(pd.NaT)) is pd.NaT and np.isnan(unpack(pack(pd.NA)))
    expect(unpack(pack(TIMES.to_numpy()[0])), TIMES.to_numpy()[0].astype("M8[s]"))


@pytest.mark.filterwarnings("ignore")
def test_spoilt_bytes_give_a_table_or_a_refusal():
    rng = np.random.default_rng(0)
    good, refused = pack([FRAME, scipy.sparse.eye_array(3)]), 0
    for _ in range(500):
        data = bytearray(good)
        data[rng.integers(len(data))] = rng.integers(256)
        try:
            got = unpack(bytes(data))
        except NotPlain:
            refused += 1
            continue
        try:
            expect(got, unpack(good))
        except Failure:
            show(got)
    assert 0 < refused < 500


SMALL = pd.DataFrame({"a": [1, 10**7], "b": ["x", "y"], "c": [0.1, np.nan]}, index=["r", "s"])
SPARSE = scipy.sparse.csr_array(([1.0, 2.0], ([0, 9], [3, 10**6])), shape=(10, 10**7))


@pytest.mark.parametrize(
    ("got", "want", "words"),
    [
        (SMALL.drop(columns="b"), SMALL, "lacks the column 'b'. It has ['a', 'c']"),
        (SMALL.assign(d=1), SMALL, "has the column 'd', and should not"),
        (SMALL[["b", "a", "c"]], SMALL, "has its columns as ['b', 'a', 'c']"),
        (SMALL[:1], SMALL, "has 1 row, and should have 2"),
        (SMALL[::-1], SMALL, "right row labels, in another order"),
        (SMALL.reset_index(drop=True), SMALL, "result.index[0] is 0, and should be 'r'"),
        (SMALL.assign(a=[1, 10**7 + 1]), SMALL, "result.loc['s', 'a'] is 10000001"),
        (SMALL.assign(b=["x", None]), SMALL, "result.loc['s', 'b'] is nan, and should be 'y'"),
        (SMALL.assign(c=["0.1", None]), SMALL, "result.loc['r', 'c'] is '0.1'"),
        (SMALL.fillna(0), SMALL, "result.loc['s', 'c'] is 0.0, and should be nan"),
        (SMALL.to_numpy(), SMALL, "should be a DataFrame"),
        (SMALL[["a"]], SMALL["a"], "DataFrame({'a': [1, 10000000]}, index=['r', 's']), and should"),
        (SPARSE * 2, SPARSE, "result[0, 3] is 2.0, and should be 1.0"),
        (SPARSE * np.nan, SPARSE, "result[0, 3] is nan"),
        (SPARSE.T, SPARSE, "has shape (10000000, 10)"),
        (np.eye(2), scipy.sparse.eye(2), "should be a sparse matrix"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_difference_is_named_by_its_place(got, want, words):
    with pytest.raises(Failure) as caught:
        expect(unpack(pack(got)), unpack(pack(want)))
    assert words in str(caught.value)


class Tensor:
    """Like PyTorch's, it does not convert while it has a gradient."""

    def __init__(self, values, has_gradient=True):
        self.values, self.has_gradient = values, has_gradient

    def detach(self):
        return Tensor(self.values, False)

    def cpu(self):
        return self

    def __array__(self, dtype=None, copy=None):
        assert not self.has_gradient
        return np.array(self.values)


@pytest.mark.parametrize(
    ("got", "want"),
    [
        (SMALL.astype({"a": float, "b": "category", "c": "Float64"}), SMALL),
        (SMALL["c"].rename("other") + 1e-9, SMALL["c"]),
        (SMALL["a"], np.array([1, 10**7])),
        (SMALL.columns, ["a", "b", "c"]),
        (["a", "b", "c"], SMALL.columns),
        (scipy.sparse.lil_matrix(np.eye(2)), scipy.sparse.csc_array(np.eye(2))),
        (scipy.sparse.eye(2), np.eye(2)),
        (Tensor([1.0, 2.0]), np.array([1.0, 2.0])),
        (Tensor(3.0), 3.0),
    ],
)
def test_another_type_of_the_same_values_is_right(got, want):
    try:
        expect(unpack(pack(got)), unpack(pack(want)))
    except Failure as failure:
        pytest.fail(str(failure))


REFERENCE = '''import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score


def mean_by(frame, column):
    """The mean of `y` for each value of the column."""
    return frame.groupby(column)["y"].mean()


def fitted():
    """A linear model of `y` on `x` in data/train.csv."""
    rows = pd.read_csv("data/train.csv")
    return LinearRegression().fit(rows[["x"]], rows["y"])


def scaled_by(factor):
    """The function that multiplies by the factor."""
    return lambda x: factor * x


def score(model, X, y):
    """The mean score in three folds."""
    return cross_val_score(model, X, y, cv=3).mean()


def ask(oracle):
    """Its answers to 0, 1, ... up to its `limit`, in that order."""
    return [oracle.answer(n) for n in range(oracle.limit)]


def doubled(X):
    """Twice X."""
    return 2 * X
'''
CHECKS = """import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge

from grader.checks import as_array, award, expect, public

ROWS = pd.read_csv("hidden/test.csv")


def test_mean_by(student):
    student.mean_by.check([public(pd.DataFrame({"k": ["a", "b", "a"], "y": [1, 2, 4]}), "k")])


def test_fitted(student):
    predicted = as_array(student.fitted().predict(ROWS[["x"]]), shape=(len(ROWS),))
    error = np.abs(predicted - ROWS["y"]).mean()
    award(1.1 - error, f"The mean error on hidden rows is {error:.2f}.")


def test_scaled_by(student):
    expect(student.scaled_by(3)(np.arange(3)), np.array([0, 3, 6]))


def test_score(student, rng):
    X, y = rng.normal(size=(30, 2)), rng.normal(size=30)
    student.score.check([public(Ridge(), np.eye(9), np.arange(9)), (Ridge(alpha=9), X, y)])


class Oracle:
    def __init__(self):
        self.limit, self._asked = 3, 0

    def answer(self, n):
        self._asked += 1
        return n * self._asked


def test_ask(student):
    student.ask.check([Oracle()])


def test_doubled(student):
    student.doubled.check([np.arange(13_000_000.0)])
"""


@pytest.fixture(scope="module")
def trial(trial_of):
    return trial_of(
        {
            "course/course.toml": 'name = "tables"\npackages = ["pandas", "sklearn"]\n',
            "course/01_tables/lesson.md": "# Tables\n",
            "course/01_tables/checks.py": CHECKS,
            "course/01_tables/data/train.csv": "x,y\n0,1\n1,3\n2,5\n",
            "course/01_tables/hidden/test.csv": "x,y\n3,7\n4,9\n",
            "reference/tables.py": REFERENCE,
        }
    )


@pytest.mark.parametrize(
    ("name", "old", "new", "words"),
    [
        ("mean_by", '"].mean()', '"].median() + 1', "frame = DataFrame({'k': ['a', 'b', 'a'], 'y'"),
        ("mean_by", "return frame.", "frame['z'] = 1\n    return frame.", "changed its argument"),
        ("fitted", 'data/train.csv")', 'hidden/test.csv")', "FileNotFoundError"),
        ("fitted", "return LinearR", "LinearR", "hidden case"),
        ("scaled_by", "factor * x", "factor + x", "hidden case"),
        ("score", "cv=3", "cv=2", "model = Ridge()"),
        ("ask", "oracle.limit", "oracle._asked + 3", "AttributeError"),
        ("doubled", "2 * X", "X * 2 + (X == 12_999_999) * 99", "hidden case"),
    ],
)
def test_right_work_passes_and_wrong_work_is_told(trial, name, old, new, words):
    assert trial.verdict(name).status == "passed"
    wrong = trial.verdict(name, (old, new))
    assert (wrong.credit, wrong.status != "review", words in wrong.message) == (0, True, True)


def test_a_measure_earns_a_share_with_its_sentence(trial):
    assert trial.verdict("fitted").message == "The mean error on hidden rows is 0.00."
    half = trial.verdict("fitted", ('rows["y"])', 'rows["y"] + 0.6)'))
    assert (half.status, half.credit) == ("failed", 0.5)
    assert half.message == "The mean error on hidden rows is 0.60. That earns 50% of its points."


def test_a_release_carries_frames_and_models_and_its_data(trial, trial_of):
    release = trial_of(trial)
    for name in ("mean_by", "score"):
        assert release.verdict(name, text=trial.text()).status == "passed"
    wrong = release.verdict("score", ("cv=3", "cv=2"), text=trial.text())
    assert "model = <an object of type Ridge>" in wrong.message
    assert [path.name for path in release.folder.rglob("*.csv")] == ["train.csv"]
