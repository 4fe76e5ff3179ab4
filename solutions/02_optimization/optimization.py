# mlkata:8b29d8bae60b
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


# Polar coordinates (r, theta) map to the point (x, y). Work out the determinant of the map's
# Jacobian, which says how it stretches areas.
# Symbols:
#   r: positive
#   theta: real
# Abbreviations:
#   x = r cos(theta)
#   y = r sin(theta)
#   J = [[∂x/∂r, ∂x/∂theta], [∂y/∂r, ∂y/∂theta]]
# Start from: det(J)
# End with: an expression in r alone.
derive_jacobian = r"""
det(J)
= det([[cos(theta), -r sin(theta)], [sin(theta), r cos(theta)]])  # a row for each output
= r cos(theta)^2 + r sin(theta)^2  # one diagonal's product less the other's: two minus signs cancel
= r  # the squares of cosine and sine add up to one
"""


# Find the Hessian of the quadratic f. A need not be symmetric. The Hessian is the Jacobian of the
# gradient, so find the gradient first.
# Symbols:
#   n: a count
#   x: a column of n, each real
#   A: n by n, each entry real
#   b: a column of n, each real
# Abbreviations:
#   f(x) = 1/2 x^T A x + b^T x
# Start from: ∇_x^2 f
# End with: an expression in A alone, with no derivative left.
derive_hessian = r"""
∇f = 1/2 (A x + A^T x) + b  # the product rule gives a term for each factor that varies
∇^2 f = ∇(1/2 (A + A^T) x + b)  # the Hessian is the Jacobian of the gradient
= 1/2 (A + A^T)  # the Jacobian of a linear map is its matrix, and a constant adds nothing
"""


# Near the current point, a step p changes the loss by about g^T p, where g is the gradient. That
# estimate holds only nearby, so q adds a penalty on the step's length. Find the step that makes q
# smallest: it is the step of gradient descent.
# Symbols:
#   n: a count
#   g: the gradient (a column of n, each real)
#   p: the step (a column of n, each real)
#   eta: the learning rate (positive)
# Abbreviations:
#   q(p) = g^T p + ||p||^2/(2 eta)
# Start from: ∇_p q = 0
# End with: p alone on one side, and on the other an expression in g and eta alone, with no
# derivative left.
derive_descent_direction = r"""
∇_p q = 0  # the function is a convex bowl, so it is lowest where it is flat
g + p/eta = 0  # a squared length has twice the vector as its gradient, and the twos cancel
p = -eta g  # move the gradient across, and multiply by the rate
"""


# Find the point of the plane a^T x = b that is nearest to the origin, with the Lagrangian L.
# Symbols:
#   n: a count
#   x: a column of n, each real
#   a: the plane's normal (a column of n, each real)
#   b: real
#   lambda: the multiplier (real)
# Abbreviations:
#   L(x, lambda) = 1/2 ||x||^2 + lambda (a^T x - b)
# Start from: ∇_x L = 0; a^T x = b
# End with: x alone on one side, and on the other an expression in a and b alone, with no
# derivative left.
derive_lagrange_multiplier = r"""
∇_x L = x + lambda a = 0  # differentiate the two terms one at a time
x = -lambda a  # so the nearest point lies along the normal
-lambda a^T a = b  # put that into the constraint
lambda = -b/(a^T a)  # a squared length is a positive number, so we may divide by it
x = b a/(a^T a)  # put the multiplier back in
"""


# We want the point x that is nearest to p among those with a^T x <= b. L is the Lagrangian of
# that problem. Find the dual function: the least value of L over all x, allowed or not, for a
# fixed multiplier. L is convex, so it is least where its gradient is zero. Use that to eliminate
# x, and collect like terms. In the result, write a squared length as a dot product, such as a^T
# a.
# Symbols:
#   n: a count
#   x: a column of n, each real
#   p: the point to stay near (a column of n, each real)
#   a: the normal of the allowed region's wall (a column of n, each real)
#   b: real
#   lambda: the multiplier (positive)
# Abbreviations:
#   L(x, lambda) = 1/2 ||x - p||^2 + lambda (a^T x - b)
# Facts:
#   ∇_x L = 0
# Start from: 1/2 ||x - p||^2 + lambda (a^T x - b)
# End with: an expression in lambda, a, b and p alone, with no norm, a at most 3 times and lambda
# at most 3 times.
derive_dual_function = r"""
∇_x L = x - p + lambda a = 0  # differentiate the two terms one at a time
x = p - lambda a  # the higher the price, the further the point is pushed back along the normal
L = 1/2 ||-lambda a||^2 + lambda (a^T (p - lambda a) - b)  # put that point into both terms
= 1/2 lambda^2 a^T a + lambda (a^T p - b) - lambda^2 a^T a  # multiply out
# A half less a whole leaves a parabola that opens downwards:
= lambda (a^T p - b) - 1/2 lambda^2 a^T a
"""


# Question quiz_descent_diverges
# Gradient descent on a convex quadratic gives the losses 5, 9, 17, 33 and 65, and one coordinate
# changes its sign at every step. Finite differences confirm the gradient. What should you do?
#
# - (a) Take more steps, since the loss has to rise before it can fall.
# - (b) Raise the rate, to get out of a local minimum.
# - (c) Lower the rate.
# - (d) Lower the tolerance at which the descent stops.
#
# Set `quiz_descent_diverges` to one letter, in quotes.
quiz_descent_diverges = "c"


# Question quiz_momentum_steps, draw 0000000000f0ff72
# Minimise $f(x) = x^2$ with momentum: $m \leftarrow \beta m + (1 - \beta) f'(x)$, and then
# $x \leftarrow x - \eta m$. Start at x = 18 and m = 0, with β = 0.8 and η = 0.2, and
# make no correction for the start. What is x after two steps?
#
# Set `quiz_momentum_steps` to the number, to within 0.005, or to code that works it out.
quiz_momentum_steps = 14.0832


# Question quiz_dual_bound, draw 000000000050cb8e
# Minimise 5·x² subject to x ≥ 7. What lower bound on the optimum does the multiplier
# λ = 36 give? That is, what is the value of the dual function $D(\lambda)$ there?
#
# Set `quiz_dual_bound` to the number, to within 0.01, or to code that works it out.
quiz_dual_bound = 187.2


# Question quiz_weak_duality
# In a minimisation that may not be convex, you have a feasible point that costs 12, and
# multipliers $\lambda \ge 0$ with $D(\lambda) = 10$. What do you know about the least possible
# cost?
#
# - (a) It is at most 10.
# - (b) It is from 10 to 12.
# - (c) It is exactly 10, by strong duality.
# - (d) Only that it is at most 12, since the dual needs convexity.
#
# Set `quiz_weak_duality` to one letter, in quotes.
quiz_weak_duality = "b"


# Question quiz_kkt_multiplier, draw 0000000000359c98
# Minimise 8·(x − 12)² subject to x − 6 ≤ 0. Which multiplier λ meets the KKT
# conditions?
#
# Set `quiz_kkt_multiplier` to the number, to within 0.01, or to code that works it out.
quiz_kkt_multiplier = 96


# Question quiz_kkt_negative_price
# A convex problem has one constraint, $c(x) \le 0$. You guess that it is active, and solve
# $\nabla f + \lambda \nabla c = 0$ together with $c(x) = 0$. You find $\lambda = -3$. What
# follows?
#
# - (a) The guess was wrong: the cost falls as you move off the wall, into the allowed region.
# - (b) This point is the optimum, since the sign of a multiplier is only a matter of convention.
# - (c) The problem has no feasible point.
# - (d) The duality gap is 3.
#
# Set `quiz_kkt_negative_price` to one letter, in quotes.
quiz_kkt_negative_price = "a"


# Question quiz_annealing_chance, draw 000000000076e8fb
# Simulated annealing stands at a point of cost 26, at the temperature 6. With what
# probability, from 0 to 1, does it accept a proposal of cost 29?
#
# Set `quiz_annealing_chance` to the number, to within 0.002, or to code that works it out.
quiz_annealing_chance = 0.6065306597126334


# Question quiz_search_method
# You must choose which of 60 sensors to switch on. A simulator gives the cost of any choice in a
# millisecond, and a sensor cannot be partly on. Which method suits the task?
#
# - (a) Newton's method, as it needs the fewest steps.
# - (b) Adam, with the gradient from finite differences.
# - (c) Trying every choice.
# - (d) A genetic algorithm.
#
# Set `quiz_search_method` to one letter, in quotes.
quiz_search_method = "d"
