"""Optimization: numerical derivatives, descent methods, constraints and random search."""

from collections.abc import Callable

import numpy as np


def jacobian(f: Callable[[np.ndarray], np.ndarray], x: np.ndarray, h: float) -> np.ndarray:
    """Return the (m, n) Jacobian of f at x, by central differences with the step h.

    f maps an array of shape (n,) to one of shape (m,). x is a float array of shape (n,), and h is
    from 1e-5 to 0.1. With e_j the j-th unit vector, column j of the result is

        (f(x + h e_j) - f(x - h e_j)) / (2h),

    so that entry (i, j) is close to ∂f_i/∂x_j. Leave x as it is.

    >>> def f(x):
    ...     return np.array([x[0] * x[1], x[0] ** 2, 5 * x[1]])
    >>> np.round(jacobian(f, np.array([2.0, 3.0]), 1e-5), 4).tolist()
    [[3.0, 2.0], [4.0, 0.0], [0.0, 5.0]]
    """
    shifts = h * np.eye(len(x))
    columns = [(f(x + shift) - f(x - shift)) / (2 * h) for shift in shifts]
    return np.column_stack(columns)


def hessian(f: Callable[[np.ndarray], float], x: np.ndarray, h: float) -> np.ndarray:
    """Return the (n, n) Hessian of f at x, by central differences with the step h.

    f is smooth and maps an array of shape (n,) to a number. x is a float array of shape (n,), and
    h is from 0.001 to 0.01. With a = h e_i and b = h e_j, entry (i, j) is

        (f(x + a + b) - f(x + a - b) - f(x - a + b) + f(x - a - b)) / (4h²),

    which is close to ∂²f/∂x_i∂x_j. The tolerance is 1e-4, so any other central formula serves as
    well; one-sided differences do not. Leave x as it is.

    >>> def f(x):
    ...     return x[0] ** 3 + x[0] * x[1] ** 2
    >>> np.round(hessian(f, np.array([1.0, 2.0]), 0.001), 3).tolist()
    [[6.0, 4.0], [4.0, 2.0]]
    """
    n = len(x)
    shifts = h * np.eye(n)
    H = np.zeros((n, n))
    for i in range(n):
        for j in range(i, n):
            a, b = shifts[i], shifts[j]
            difference = f(x + a + b) - f(x + a - b) - f(x - a + b) + f(x - a - b)
            # The order of the two derivatives makes no difference.
            H[i, j] = H[j, i] = difference / (4 * h**2)
    return H


def gradient_descent(
    gradient: Callable[[np.ndarray], np.ndarray],
    x0: np.ndarray,
    rate: float,
    max_steps: int,
    tol: float,
) -> np.ndarray:
    """Descend from x0 by steps x ← x - rate * gradient(x), and return the whole path.

    x0 is a float array of shape (n,), and gradient maps such an array to another. rate > 0,
    max_steps >= 0 and tol > 0. Before each step, stop if the Euclidean length of the gradient at
    the current point is below tol. Take at most max_steps steps.

    The result has a row for each point visited, x0 first: shape (t + 1, n) after t steps.

    >>> np.asarray(gradient_descent(lambda x: 2 * x, np.array([8.0, -4.0]), 0.25, 10, 5.0)).tolist()
    [[8.0, -4.0], [4.0, -2.0], [2.0, -1.0]]
    """
    x = x0
    path = [x]
    for _ in range(max_steps):
        g = gradient(x)
        if np.linalg.norm(g) < tol:
            break
        x = x - rate * g
        path.append(x)
    return np.array(path)


def adam_minimize(
    gradient: Callable[[np.ndarray], np.ndarray],
    x0: np.ndarray,
    rate: float,
    beta1: float,
    beta2: float,
    eps: float,
    steps: int,
) -> np.ndarray:
    """Descend from x0 by Adam, and return the whole path, x0 first: shape (steps + 1, n).

    x0 is a float array of shape (n,), and gradient maps such an array to another. rate > 0,
    0 <= beta1 < 1, 0 <= beta2 < 1, eps > 0 and steps >= 0. Never stop early.

    The running means m (the momentum) and v start as zeros. In step t = 1, 2, ..., steps, with
    g the gradient at the current point x, and all arithmetic entry by entry:

        m ← beta1 m + (1 - beta1) g
        v ← beta2 v + (1 - beta2) g²
        x ← x - rate * m_hat / (sqrt(v_hat) + eps)

    Here m_hat = m / (1 - beta1^t) and v_hat = v / (1 - beta2^t) come from the new m and v. They
    serve this step only: the next one goes on from m and v. Leave x0 as it is.

    >>> path = adam_minimize(lambda x: 2 * x, np.array([1.0, -100.0]), 0.5, 0.9, 0.999, 1e-8, 2)
    >>> np.round(path, 3).tolist()
    [[1.0, -100.0], [0.5, -99.5], [0.034, -99.0]]
    """
    x = x0
    m = v = np.zeros(len(x0))
    path = [x]
    for t in range(1, steps + 1):
        g = gradient(x)
        m = beta1 * m + (1 - beta1) * g
        v = beta2 * v + (1 - beta2) * g**2
        # The weights of the t gradients so far add up to 1 - beta^t, so divide by that.
        m_hat = m / (1 - beta1**t)
        v_hat = v / (1 - beta2**t)
        x = x - rate * m_hat / (np.sqrt(v_hat) + eps)
        path.append(x)
    return np.array(path)


def bisection_line_search(
    gradient: Callable[[np.ndarray], np.ndarray], x: np.ndarray, direction: np.ndarray
) -> float:
    """Return the step t >= 0 that minimises f(x + t * direction), given only f's gradient.

    f is smooth and strictly convex. x and direction are float arrays of shape (n,), and direction
    can have any length but 0. The slope along the line is gradient(x + t * direction) · direction.

    If the slope at t = 0 is not negative, the answer is 0. Otherwise it is where the slope is 0,
    somewhere below 1000: find an interval on which the slope changes sign, and keep halving it.
    t must be right within 1e-5, however gentle the slope is.

    >>> t = bisection_line_search(lambda x: 2 * x, np.array([3.0, 2.0]), np.array([-1.0, -1.0]))
    >>> round(float(t), 3)
    2.5
    """

    def slope(t: float) -> float:
        return float(gradient(x + t * direction) @ direction)

    if slope(0.0) >= 0:
        return 0.0
    low, high = 0.0, 1.0
    while slope(high) < 0:
        low, high = high, 2 * high
    # From here on f falls at low and does not at high, so the minimum stays between them.
    while high - low > 1e-6:
        middle = (low + high) / 2
        if slope(middle) < 0:
            low = middle
        else:
            high = middle
    return (low + high) / 2


def newton_minimize(
    gradient: Callable[[np.ndarray], np.ndarray],
    curvature: Callable[[np.ndarray], np.ndarray],
    x0: np.ndarray,
    max_steps: int,
    tol: float,
) -> np.ndarray:
    """Descend from x0 by full Newton steps x ← x - H⁻¹g, and return the whole path.

    At a point x of shape (n,), gradient(x) is g, of shape (n,), and curvature(x) is the Hessian
    H, of shape (n, n) and positive definite. max_steps >= 0 and tol > 0. Before each step, stop
    if the Euclidean length of g is below tol. Take at most max_steps steps.

    The result has a row for each point visited, x0 first: shape (t + 1, n) after t steps.

    >>> gradient, curvature = lambda x: np.exp(x) - 2, lambda x: np.diag(np.exp(x))
    >>> np.round(newton_minimize(gradient, curvature, np.array([0.0]), 10, 0.01), 4).tolist()
    [[0.0], [1.0], [0.7358], [0.694]]
    """
    x = x0
    path = [x]
    for _ in range(max_steps):
        g = gradient(x)
        if np.linalg.norm(g) < tol:
            break
        # Go to the lowest point of the quadratic that matches f's slope and curvature here.
        x = x - np.linalg.solve(curvature(x), g)
        path.append(x)
    return np.array(path)


def lagrange_quadratic(
    Q: np.ndarray, c: np.ndarray, A: np.ndarray, b: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Minimise ½ xᵀQx + cᵀx subject to Ax = b, and return (x, multipliers).

    Q is (n, n), symmetric and positive definite, and c is (n,). A is (m, n) with independent rows,
    1 <= m <= n, and b is (m,). x has shape (n,). The multipliers λ have shape (m,), and their sign
    is that of the Lagrangian L(x, λ) = ½ xᵀQx + cᵀx + λᵀ(Ax - b).

    >>> A, b = np.array([[1.0, 1.0]]), np.array([3.0])
    >>> x, multipliers = lagrange_quadratic(np.diag([2.0, 4.0]), np.zeros(2), A, b)
    >>> np.round(x, 4).tolist(), np.round(multipliers, 4).tolist()
    ([2.0, 1.0], [-4.0])
    """
    m, n = A.shape
    # Both gradients of L vanish: Qx + Aᵀλ = -c and Ax = b, one linear system in (x, λ).
    system = np.block([[Q, A.T], [A, np.zeros((m, m))]])
    solution = np.linalg.solve(system, np.concatenate([-c, b]))
    return solution[:n], solution[n:]


def simulated_annealing(
    f: Callable[[np.ndarray], float],
    x0: np.ndarray,
    radius: float,
    temperatures: np.ndarray,
    seed: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Search for a low point of f by simulated annealing, and return (best, path).

    f maps a float array of shape (n,), such as x0, to a number. Take one step for each of the
    t >= 1 temperatures, which are positive, in their order. In a step at temperature T:

    1. Propose a point: add to each coordinate of the current point its own uniform random number
       between -radius and radius.
    2. Let Δ be f(proposal) - f(current). Move there if Δ <= 0, and otherwise with probability
       exp(-Δ / T). If you do not move, stay where you are.

    path has shape (t + 1, n): x0, then the current point after each step, moved or not. best has
    shape (n,) and is any row of path with the lowest f. Draw from np.random.default_rng(seed), in
    any order: the check looks at where the path goes and how often it climbs.

    >>> def f(x):  # a shallow valley near 1 and a deep one near -1
    ...     return (x[0] ** 2 - 1) ** 2 + x[0] / 4
    >>> best, path = simulated_annealing(f, np.array([1.0]), 1.0, 2 * 0.995 ** np.arange(1000), 0)
    >>> round(float(best[0])), np.shape(path)
    (-1, (1001, 1))
    """
    rng = np.random.default_rng(seed)
    x, cost = x0, f(x0)
    best, best_cost = x, cost
    path = [x]
    for temperature in temperatures:
        proposal = x + rng.uniform(-radius, radius, len(x))
        proposal_cost = f(proposal)
        rise = proposal_cost - cost
        if rise <= 0 or rng.random() < np.exp(-rise / temperature):
            x, cost = proposal, proposal_cost
        if cost < best_cost:
            best, best_cost = x, cost
        path.append(x)
    return best, np.array(path)


def genetic_minimize(
    f: Callable[[np.ndarray], np.ndarray],
    population: np.ndarray,
    generations: int,
    crossover_rate: float,
    mutation_rate: float,
    seed: int,
) -> np.ndarray:
    """Breed bit strings towards a low cost, and return the last generation, of shape (p, n).

    population is a (p, n) integer array of 0 and 1, an individual a row, with p, n >= 2. f takes
    such an array and returns the cost of each row, so one call a generation is enough. Both rates
    are from 0 to 1. Replace the population `generations` times (perhaps 0), each time by an
    unchanged copy of one of its cheapest rows and p - 1 children, in any order. For each child:

    1. Selection: pick two parents, each as the cheaper of two rows drawn at random, with or
       without replacement.
    2. Crossover: with probability crossover_rate, draw a cut from 1 to n - 1, and take that many
       leading bits from the first parent and the rest from the second. Otherwise copy the first.
    3. Mutation: flip each bit, independently, with probability mutation_rate.

    Break ties as you like. Draw from np.random.default_rng(seed), in any order: the check looks
    at how often each thing happens, and at how low the cost gets.

    >>> start = np.ones((20, 8), dtype=int)
    >>> last = genetic_minimize(lambda rows: rows.sum(axis=1), start, 100, 0.9, 0.1, 0)
    >>> np.shape(last), int(np.sum(last, axis=1).min())
    ((20, 8), 0)
    """
    rng = np.random.default_rng(seed)
    p, n = population.shape
    for _ in range(generations):
        costs = f(population)
        elite = population[np.argmin(costs)]
        # Two tournaments for each child, all held at once.
        one, other = rng.integers(p, size=(2, 2, p - 1))
        first, second = population[np.where(costs[one] <= costs[other], one, other)]
        # A cut at n takes every bit from the first parent.
        crossed = rng.random(p - 1) < crossover_rate
        cuts = np.where(crossed, rng.integers(1, n, p - 1), n)
        children = np.where(np.arange(n) < cuts[:, None], first, second)
        flips = rng.random((p - 1, n)) < mutation_rate
        population = np.vstack([elite, np.where(flips, 1 - children, children)])
    return population
