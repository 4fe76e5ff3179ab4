"""Draws the examples' synthetic data. The files are committed, as numpy's streams may change."""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent


def seeds(rng, count):
    sprouted = rng.random(count) < 0.4
    sizes = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], count)
    sizes += np.where(sprouted[:, None], [6.5, 3.0], [5.0, 3.5])
    return pd.DataFrame(sizes.round(2), columns=["length", "width"]).assign(sprouted=1 * sprouted)


def glyphs(rng, patterns, count):
    labels = rng.integers(0, len(patterns), count)
    return {"X": np.uint8(patterns[labels] ^ (rng.random((count, 36)) < 0.2)), "y": labels}


def rentals(rng, count):
    days = np.sort(rng.choice(730, count, replace=False))
    dates = pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D")
    warmth = 12 - 10 * np.cos(2 * np.pi * days / 365) + rng.normal(0, 3, count)
    sky = rng.choice(["clear", "cloudy", "rain"], count, p=[0.5, 0.3, 0.2])
    rides = 420 - 0.7 * (warmth - 20) ** 2 + 90 * (dates.day_of_week > 4) - 140 * (sky == "rain")
    return pd.DataFrame(
        {
            "date": dates,
            "temperature": np.where(rng.random(count) < 0.05, np.nan, warmth.round(1)),
            "sky": sky,
            "rides": np.maximum(rides + rng.normal(0, 20, count), 0).astype(int),
        }
    )


def place(name):
    (path := HERE / name).parent.mkdir(exist_ok=True)
    return path


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    seeds(rng, 200).to_csv(place("estimators/course/01_seeds/data/seeds.csv"), index=False)
    patterns = rng.random((5, 36)) < 0.5
    for name in ("data/train.npz", "hidden/test.npz"):
        np.savez_compressed(
            place(f"vectorised/course/01_glyphs/{name}"), **glyphs(rng, patterns, 500)
        )
    for name, count in (("data/rentals.csv", 300), ("hidden/rentals.csv", 150)):
        rentals(rng, count).to_csv(place(f"dataframes/course/01_rentals/{name}"), index=False)
    rows = glyphs(rng, patterns, 500)
    np.savez_compressed(place("vectorised/course/01_glyphs/leaderboard/rows.npz"), **rows)
