"""How many samples does it take?

A hidden conjunction labels samples that are drawn at random. The learner is shown one positive
sample to begin with, and keeps every hypothesis that fits. The data is synthetic.
"""

import itertools

import numpy as np

from grader.checks import as_integer, as_number

VALUES = ("abc", "abc", "ab", "ab")  # for each of up to 4 attributes, 2 to 9 letters as its values
RULE = "a*b*"  # the hidden conjunction: a letter or * for each attribute
EPSILON, DELTA = 0.05, 0.05  # the error allowed (0.01 to 0.5), and the risk (0.001 to 0.5)
RUNS = 20  # how many training sets of each size are drawn
UNSEEN_AFTER = 8  # on the right, the learner is trained on this many random samples
WORLDS = 100  # and scored on this many random labellings of the rest


def run(student, figure):
    rng = np.random.default_rng(0)
    points = np.array(list(itertools.product(*VALUES)))
    if len(RULE) != len(VALUES) or not (truth := labels(RULE, points)).any():
        yield "RULE needs, for each attribute in VALUES, one of its letters or a *."
        return
    size = as_integer(student.hypothesis_space_size(np.array([len(v) for v in VALUES])))
    enough = as_integer(student.pac_sample_size(size, EPSILON, DELTA, True))
    yield f"For {size} hypotheses and an error of {EPSILON:.0%}, PAC asks for {enough} samples."

    def learn(drawn):
        """Return the points seen, and the labels that each surviving hypothesis gives to all."""
        seen = np.unique([truth.argmax(), *drawn])
        survivors = sorted(student.version_space(points[seen], truth[seen]))
        return seen, np.array([labels(hypothesis, points) for hypothesis in survivors])

    sizes = np.unique(np.geomspace(1, enough, 9).round().astype(int))
    streams = rng.integers(len(points), size=(RUNS, enough))
    worst = np.array(
        [[(learn(drawn[:m])[1] != truth).mean(axis=1).max() for m in sizes] for drawn in streams]
    )
    failed = (worst > EPSILON).sum(axis=0)
    for m, count in list(zip(sizes, failed, strict=True))[::-2][::-1]:
        yield f"With {m:3} drawn, a hypothesis with more error fits in {count} of {RUNS} runs."
    left, right = figure.subplots(1, 2)
    left.semilogx(sizes, worst.T, color="C0", alpha=0.25)
    left.semilogx(sizes, worst.mean(axis=0), "ko-", label="mean of the runs")
    left.axhline(EPSILON, color="C1", ls="--", label="the error allowed")
    left.axvline(enough, color="C2", ls=":", label="enough, by the PAC bound")
    left.set(title="The worst hypothesis that fits", xlabel="random samples", ylabel="true error")
    left.legend()

    seen, guesses = learn(rng.integers(len(points), size=UNSEEN_AFTER))
    chances, p = np.full(len(guesses), 1 / len(guesses)), np.full(len(points), 1 / len(points))
    worlds = rng.integers(0, 2, (WORLDS, len(points)))
    worlds[:, seen] = truth[seen]
    real, *others = (
        as_number(student.off_training_error(guesses, chances, world, p, seen))
        for world in [truth, *worlds]
    )
    half = (1 - p[seen].sum()) / 2
    yield f"Off its training set, a random survivor has an error of {real:.2f} under the rule."
    yield f"Under random labels it averages {np.mean(others):.2f}; a tossed coin has {half:.2f}."
    right.hist(others, bins=10, color="0.7", label="random labels")
    right.axvline(real, color="C0", lw=2, label="the hidden rule")
    right.axvline(half, color="k", ls="--", label="a tossed coin")
    right.set(title="No free lunch", xlabel="error off the training set", ylabel="labellings")
    right.legend(loc="upper left", bbox_to_anchor=(1, 1))


def labels(hypothesis, points):
    demands = np.array(list(hypothesis))
    return ((points == demands) | (demands == "*")).all(axis=1).astype(int)
