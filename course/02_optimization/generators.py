"""Fresh numbers for the chapter's questions."""

import math


def momentum_steps(rng):
    start, rate = int(rng.integers(4, 21)), float(rng.choice([0.1, 0.2, 0.3]))
    beta = float(rng.choice([0.6, 0.7, 0.8, 0.9]))
    first_mean = (1 - beta) * 2 * start
    first = start - rate * first_mean
    fresh = (1 - beta) * 2 * first
    plain = start * (1 - 2 * rate)
    return {
        "start": start,
        "rate": rate,
        "beta": beta,
        "answer": first - rate * (beta * first_mean + fresh),
        "mistakes": {
            "no_momentum": plain * (1 - 2 * rate),
            "memory_lost": first - rate * fresh,
            "one_step": first,
        },
    }


def dual_bound(rng):
    cost, demand = int(rng.choice([1, 2, 4, 5])), int(rng.integers(3, 10))
    # Below the best price, so that the bound is not the optimum itself.
    price = int(rng.integers(2, 2 * cost * demand - 1))
    lowest = price**2 / (4 * cost)
    return {
        "cost": cost,
        "demand": demand,
        "price": price,
        "answer": price * demand - lowest,
        "mistakes": {
            "constraint_kept": cost * demand**2,
            "sign_reversed": -price * demand - lowest,
            "constant_dropped": -lowest,
        },
    }


def kkt_multiplier(rng):
    cost, wall = int(rng.integers(2, 10)), int(rng.integers(1, 10))
    distance = int(rng.integers(3, 9))
    return {
        "cost": cost,
        "wall": wall,
        "centre": wall + distance,
        "answer": 2 * cost * distance,
        "mistakes": {
            "inactive": 0,
            "negative": -2 * cost * distance,
            "least_value": cost * distance**2,
        },
    }


def annealing_chance(rng):
    current, rise = int(rng.integers(5, 30)), int(rng.integers(1, 5))
    temperature = rise + int(rng.integers(1, 5))
    return {
        "current": current,
        "proposal": current + rise,
        "temperature": temperature,
        "answer": math.exp(-rise / temperature),
        "mistakes": {"sign_reversed": 1, "upside_down": math.exp(-temperature / rise)},
    }
