"""Fresh numbers for the questions on neighbours."""

import numpy as np


def _apart(draw):
    """Whether the answer and the mistakes are all far enough apart to be told from each other."""
    return np.diff(np.sort([draw["answer"], *draw["mistakes"].values()])).min() > 0.01


def minkowski(rng):
    while True:
        a, b = rng.integers(-5, 10, (2, 3))
        gaps = np.abs(a - b)
        draw = {
            "a": ", ".join(map(str, a)),
            "b": ", ".join(map(str, b)),
            "answer": float(np.cbrt(np.sum(gaps**3))),
            "mistakes": {
                "signs_kept": float(np.cbrt(np.sum((a - b) ** 3))),
                "no_root": float(np.sum(gaps**3)),
                "square_root": float(np.sqrt(np.sum(gaps**3))),
                "euclidean": float(np.linalg.norm(gaps)),
            },
        }
        if _apart(draw):
            return draw


def scaled_query(rng):
    while True:
        low, middle, high, query = np.sort(rng.choice(np.arange(10, 90), 4, replace=False)).tolist()
        draw = {
            "values": f"{middle}, {high}, {low}",
            "query": query,
            "answer": (query - low) / (high - low),
            "mistakes": {
                "kept_in_range": 1.0,
                "divided_by_maximum": (query - low) / high,
                "not_shifted": query / (high - low),
            },
        }
        if _apart(draw):
            return draw


def lloyd_round(rng):
    while True:
        points = np.sort(rng.choice(30, 6, replace=False))
        left, right = points[0], points[3]
        if np.any(2 * points == left + right):
            continue
        members = points[2 * points > left + right]
        draw = {
            "points": ", ".join(map(str, points)),
            "left": int(left),
            "right": int(right),
            "answer": float(members.mean()),
            "mistakes": {
                "old_centre_counted": float(np.append(members, right).mean()),
                "divided_by_all": float(members.sum() / len(points)),
                "median": float(np.median(members)),
            },
        }
        if _apart(draw):
            return draw
