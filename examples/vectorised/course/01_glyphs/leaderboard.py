import numpy as np

from grader.checks import as_array, measure

ROWS = dict(np.load("leaderboard/rows.npz"))


@measure("accuracy", best="highest")
def classify(student, rng):
    return np.mean(as_array(student.classify(ROWS["X"]), shape=ROWS["y"].shape) == ROWS["y"])
