"""Optimization in plain loops and lists, written from the statements alone."""

import math

import numpy as np


def jacobian(f, x, h):
    columns = []
    for j in range(len(x)):
        up, down = x.copy(), x.copy()
        up[j] += h
        down[j] -= h
        columns.append((f(up) - f(down)) / (2 * h))
    return [list(row) for row in zip(*columns, strict=True)]


def hessian(f, x, h):
    n = len(x)
    H = [[0.0] * n for _ in range(n)]
    steps = h * np.eye(n)
    for i, a in enumerate(steps):
        H[i][i] = (f(x + a) - 2 * f(x) + f(x - a)) / h**2
        for j, b in enumerate(steps[:i]):
            mixed = f(x + a + b) + f(x - a - b) - f(x + a) - f(x - a) - f(x + b) - f(x - b)
            H[i][j] = H[j][i] = (mixed + 2 * f(x)) / (2 * h * h)
    return H


def gradient_descent(gradient, x0, rate, max_steps, tol):
    x = x0.copy()
    path = [x.tolist()]
    while len(path) <= max_steps and math.hypot(*gradient(x)) >= tol:
        x -= rate * gradient(x)
        path.append(x.tolist())
    return path


def bisection_line_search(gradient, x, direction):
    def slope(t):
        return sum(gradient(x + t * direction) * direction)

    if slope(0) >= 0:
        return 0
    low, high = 0, 1000
    while high - low > 1e-5:
        middle = (low + high) / 2
        if slope(middle) < 0:
            low = middle
        else:
            high = middle
    return (low + high) / 2


def newton_minimize(gradient, curvature, x0, max_steps, tol):
    path = [x0]
    for _ in range(max_steps):
        g = gradient(path[-1])
        if sum(v * v for v in g) < tol**2:
            break
        path.append(path[-1] - np.linalg.inv(curvature(path[-1])) @ g)
    return path


def lagrange_quadratic(Q, c, A, b):
    inverse = np.linalg.inv(Q)
    multipliers = -np.linalg.inv(A @ inverse @ A.T) @ (b + A @ inverse @ c)
    x = -inverse @ (c + A.T @ multipliers)
    return [list(x), list(multipliers)]


def simulated_annealing(f, x0, radius, temperatures, seed):
    rng = np.random.default_rng(seed)
    current = best = x0
    path = [x0]
    for T in temperatures:
        luck = 1 - rng.random()
        proposal = np.array([v + radius * (1 - 2 * rng.random()) for v in current])
        rise = f(proposal) - f(current)
        if rise <= -T * math.log(luck):
            current = proposal
        if f(current) <= f(best):
            best = current
        path.append(current)
    return best, path


def genetic_minimize(f, population, generations, crossover_rate, mutation_rate, seed):
    rng = np.random.default_rng(seed)
    rows = population.tolist()
    p, n = population.shape

    def pick(costs):
        i, j = rng.choice(p, 2, replace=False)
        return rows[i] if costs[i] < costs[j] else rows[j]

    for _ in range(generations):
        costs = list(f(np.array(rows)))
        children = []
        while len(children) < p - 1:
            first, second = pick(costs), pick(costs)
            child = first
            if rng.random() < crossover_rate:
                cut = rng.integers(1, n)
                child = first[:cut] + second[cut:]
            children.append([1 - bit if rng.random() < mutation_rate else bit for bit in child])
        elite = min(reversed(range(p)), key=costs.__getitem__)
        rows = [*children, rows[elite]]
    return rows


def adam_minimize(gradient, x0, rate, beta1, beta2, eps, steps):
    point = [float(value) for value in x0]
    first, second = [0.0] * len(point), [0.0] * len(point)
    path = [tuple(point)]
    decay1 = decay2 = 1.0
    for _ in range(steps):
        decay1 *= beta1
        decay2 *= beta2
        for j, slope in enumerate(gradient(np.array(point))):
            first[j] += (1 - beta1) * (slope - first[j])
            second[j] += (1 - beta2) * (slope * slope - second[j])
            size = (second[j] / (1 - decay2)) ** 0.5
            point[j] -= rate * first[j] / (1 - decay1) / (size + eps)
        path.append(tuple(point))
    return np.array(path)
