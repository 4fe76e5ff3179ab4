"""Where to put the threshold.

One measurement serves as a score. The training rows choose the threshold that costs least, and
held-out rows judge it. Data: by default, Breast Cancer Wisconsin (Diagnostic), by Wolberg,
Mangasarian and Street (UCI, CC BY 4.0).
"""

import numpy as np

from grader.checks import as_array, as_number, as_parts

from ..datasets import load

DATA = "tumours"  # or the path of your own CSV: a header row, and the label last
POSITIVE = 1  # the label to detect; all others are negative
COLUMN = 0  # the measurement, counted from 0
MISS_COSTS = (1, 10)  # prices of a missed positive, where a false alarm costs 1
TEST_FRACTION = 0.17  # the share that is held out
CLAIM = 0.1  # "the error rate is at most this", which is tested at the 5% level
SEED = 0  # another seed holds out other rows


def run(student, figure):
    X, y, names = load(DATA)
    values, y = X[:, COLUMN], (y == POSITIVE).astype(int)
    split = as_parts(student.holdout_split(y, TEST_FRACTION, SEED), "train", "test")
    train, test = (as_array(part, dtype=int) for part in split)
    sign = 1 if values[train][y[train] == 1].mean() > values[train][y[train] == 0].mean() else -1
    scores = sign * values
    candidates = np.quantile(scores[train], np.linspace(0.02, 0.98, 33))
    calls = (scores >= candidates[:, None]).astype(int)
    costs, curve = figure.subplots(1, 2)
    precisions, recalls = as_array(student.pr_curve(y[test], scores[test]), shape=(2, None))
    curve.plot(recalls, precisions, color="0.6")
    for i, price in enumerate(MISS_COSTS):
        table = np.array([[0.0, 1.0], [price, 0.0]])
        bills = [student.cost_sensitive_error(y[train], row[train], table) for row in calls]
        best = as_array(bills).argmin()
        guesses, label = calls[best, test], f"a miss costs {price}"
        counts = as_array(student.confusion_counts(y[test], guesses), shape=(4,), dtype=int)
        precision, recall, f1 = as_array(student.precision_recall_f1(y[test], guesses), shape=(3,))
        yield (
            f"If {label}, the threshold is {sign * candidates[best]:.3g}. Of {len(test)} test "
            f"rows, {counts[2]} are missed and {counts[1]} are false alarms: precision "
            f"{precision:.2f}, recall {recall:.2f}, F1 {f1:.2f}."
        )
        # The statement of binomial_test goes up to 100 samples.
        wrong = np.random.default_rng(SEED).permutation(guesses != y[test])[:100]
        outcome = student.binomial_test(int(wrong.sum()), len(wrong), CLAIM, 0.05)
        chance, reject = map(as_number, as_parts(outcome, "p_value", "reject"))
        yield (
            f"Its {wrong.sum()} errors in {len(wrong)} {'refute' if reject else 'do not refute'} "
            f"an error rate of at most {CLAIM:.0%} (p = {chance:.2g})."
        )
        style = {"color": f"C{i}", "marker": "os^vD"[i % 5], "ms": 9, "label": label}
        costs.plot(sign * candidates, as_array(bills), markevery=[best], **style)
        curve.plot(recall, precision, ls="", **style)
    costs.set(title="Training rows", xlabel=f"threshold on {names[COLUMN]}", ylabel="mean cost")
    curve.set(title="Test rows: the P-R curve", xlabel="recall", ylabel="precision", ylim=(0, 1.05))
    costs.legend()
    curve.legend(loc="lower left")
