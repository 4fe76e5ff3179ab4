"""Fresh numbers for the hand calculations."""

import itertools

import numpy as np


def apart(answer, mistakes):
    """Whether a tolerance of 0.01 tells all these numbers from each other."""
    pairs = itertools.combinations([answer, *mistakes.values()], 2)
    return all(abs(a - b) > 0.03 for a, b in pairs)


def written(numbers):
    return ", ".join(map(str, numbers))


def column_norm(rng):
    while True:
        A = rng.integers(-9, 10, (2, 3))
        answer = int(np.abs(A).sum(axis=0).max())
        mistakes = {
            "row_norm": int(np.abs(A).sum(axis=1).max()),
            "largest_entry": int(np.abs(A).max()),
            "signs_kept": int(A.sum(axis=0).max()),
        }
        if apart(answer, mistakes):
            rows = {"first": written(A[0]), "second": written(A[1])}
            return {**rows, "answer": answer, "mistakes": mistakes}


def rayleigh_step(rng):
    while True:
        a, b, d = rng.integers(1, 7, 3).tolist()
        A, v = np.array([[a, b], [b, d]]), np.array([a, b])
        answer = float(v @ A @ v / (v @ v))
        mistakes = {
            "not_divided": float(v @ A @ v),
            "divided_by_length": float(v @ A @ v / np.linalg.norm(v)),
            "no_step": a,
            "ratio_of_lengths": float(np.linalg.norm(A @ v) / np.linalg.norm(v)),
        }
        if apart(answer, mistakes):
            return {"a": a, "b": b, "d": d, "answer": answer, "mistakes": mistakes}


def low_rank_error(rng):
    while True:
        s = np.sort(rng.choice(np.arange(1, 16), 5, replace=False))[::-1]
        answer = float(np.linalg.norm(s[2:]))
        mistakes = {
            "plain_sum": int(s[2:].sum()),
            "no_root": int(s[2:] @ s[2:]),
            "part_kept": float(np.linalg.norm(s[:2])),
            "spectral": int(s[2]),
        }
        if apart(answer, mistakes):
            return {"values": written(s), "answer": answer, "mistakes": mistakes}
