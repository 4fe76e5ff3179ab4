"""Fresh numbers for the hand calculations on neural networks."""

import numpy as np


def _apart(draw, gap):
    """Whether the answer and every mistake can be told from each other."""
    return np.diff(np.sort([draw["answer"], *draw["mistakes"].values()])).min() > gap


def hidden_delta(rng):
    while True:
        a = int(rng.choice([1, 2, 3, 4, 6, 7, 8, 9])) / 10
        w1, w2 = rng.choice([-3, -2, 2, 3, 4], 2, replace=False).tolist()
        g1, g2 = (rng.choice([-4, -3, -2, -1, 1, 2, 3, 4], 2, replace=False) / 10).tolist()
        blame, slope, again = w1 * g1 + w2 * g2, a * (1 - a), 1 / (1 + np.exp(-a))
        mistakes = {
            "no_slope": blame,
            "no_weights": (g1 + g2) * slope,
            "sigmoid_applied_twice": float(blame * again * (1 - again)),
            "averaged_paths": blame * slope / 2,
        }
        draw = {"a": a, "w1": w1, "w2": w2, "g1": g1, "g2": g2}
        draw |= {"answer": blame * slope, "mistakes": mistakes}
        if _apart(draw, 0.003):
            return draw


def network_loss(rng):
    while True:
        scores = rng.choice(np.arange(-4, 7), 3, replace=False) / 2
        label = int(rng.integers(0, 3))
        p = np.exp(scores[label]) / np.exp(scores).sum()
        mistakes = {
            "probability": float(p),
            "in_bits": float(-np.log2(p)),
            "base_ten": float(-np.log10(p)),
            "no_minus": float(np.log(p)),
            "own_sigmoid": float(np.log1p(np.exp(-scores[label]))),
        }
        draw = dict(zip(["z0", "z1", "z2"], scores.tolist(), strict=True))
        draw |= {"label": label, "answer": float(-np.log(p)), "mistakes": mistakes}
        if _apart(draw, 0.03):
            return draw


def hopfield_energy(rng):
    while True:
        w12, w13, w23 = rng.choice([-5, -3, -1, 1, 3, 5], 3).tolist()
        x1, x2, x3 = rng.choice([-1, 1], 3).tolist()
        energy = -(w12 * x1 * x2 + w13 * x1 * x3 + w23 * x2 * x3)
        mistakes = {"no_minus": -energy, "pairs_twice": 2 * energy, "halved": energy / 2}
        draw = {"w12": w12, "w13": w13, "w23": w23, "x1": x1, "x2": x2, "x3": x3}
        draw |= {"answer": energy, "mistakes": mistakes}
        if _apart(draw, 0.4):
            return draw
