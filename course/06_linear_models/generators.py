"""Fresh numbers for the questions on linear models."""

import numpy as np


def _apart(draw):
    """Whether the answer and the mistakes are all far enough apart to be told from each other."""
    return np.diff(np.sort([draw["answer"], *draw["mistakes"].values()])).min() > 0.01


def slope(rng):
    while True:
        x = int(rng.integers(4, 9)) + np.array([-3, -1, 1, 3])
        y = rng.integers(1, 16, 4)
        dx, dy = x - x.mean(), y - y.mean()
        if dx @ dy == 0:
            continue
        draw = {
            "x": ", ".join(map(str, x)),
            "y": ", ".join(map(str, y)),
            "answer": dx @ dy / (dx @ dx),
            "mistakes": {
                "through_origin": x @ y / (x @ x),
                "end_points": (y[-1] - y[0]) / (x[-1] - x[0]),
                "roles_swapped": dx @ dy / (dy @ dy),
            },
        }
        if _apart(draw):
            return draw


def soft_threshold(rng):
    while True:
        squares, lam = rng.integers(2, 10, 2).tolist()
        rho = -lam - int(rng.integers(3, 30))
        draw = {
            "squares": squares,
            "lam": lam,
            "rho": rho,
            "answer": (rho + lam) / squares,
            "mistakes": {
                "away_from_zero": (rho - lam) / squares,
                "sign_lost": -(rho + lam) / squares,
                "not_shrunk": rho / squares,
                "ridge": rho / (squares + lam),
            },
        }
        if _apart(draw):
            return draw


def perceptron_step(rng):
    while True:
        w, x, b = rng.integers(1, 7, 2), rng.integers(-4, 6, 2), int(rng.integers(-3, 4))
        score, length = int(w @ x + b), int(x @ x)
        draw = {
            "w": ", ".join(map(str, w)),
            "x": ", ".join(map(str, x)),
            "b": b,
            "answer": score - length - 1,
            "mistakes": {
                "no_update": score,
                "intercept_kept": score - length,
                "label_ignored": score + length + 1,
            },
        }
        if score > 0 and _apart(draw):
            return draw
