"""Support vector machines: margins, kernels, the dual problem and its solver.

Samples are rows, and class labels y are -1 or 1. K (n, n) is the kernel matrix of the
training samples. A classifier's decision value at training sample i is

    f_i = sum_j alpha[j] y[j] K[i, j] + b.

Return new arrays, and leave the arguments as they are.
"""

import numpy as np


def margins(w: np.ndarray, b: float, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The functional and the geometric margin of each sample.

    The hyperplane is w . x + b = 0, with w (d,) not zero. X is (n, d) and y is (n,). The
    functional margin is y (w . x + b). The geometric margin is the Euclidean distance from
    the hyperplane, negative for a sample on the wrong side.

    Return (functional, geometric), each of shape (n,).

    >>> X, y = np.array([[1.0, 2.0], [2.0, 0.0]]), np.array([1, -1])
    >>> [np.asarray(m).tolist() for m in margins(np.array([3.0, 4.0]), -1.0, X, y)]
    [[10.0, -5.0], [2.0, -1.0]]
    """
    functional = y * (X @ w + b)
    return functional, functional / np.linalg.norm(w)


def surrogate_loss(z: np.ndarray, name: str) -> np.ndarray:
    """The loss of each functional margin in z (n,), where |z| <= 30. Return shape (n,).

    name is one of:

        "zero_one"       1 where z <= 0, else 0
        "absolute"       the distance of z from 1
        "squared"        the square of that distance
        "hinge"          how far z falls short of 1, and 0 where it does not
        "squared_hinge"  the square of the hinge loss
        "log"            ln(1 + exp(-z))
        "exponential"    exp(-z)

    >>> np.asarray(surrogate_loss(np.array([-1.0, 0.5, 3.0]), "hinge")).tolist()
    [2.0, 0.5, 0.0]
    """
    hinge = np.maximum(0.0, 1 - z)
    losses = {
        "zero_one": (z <= 0).astype(float),
        "absolute": np.abs(1 - z),
        "squared": (1 - z) ** 2,
        "hinge": hinge,
        "squared_hinge": hinge**2,
        "log": np.logaddexp(0, -z),
        "exponential": np.exp(-z),
    }
    return losses[name]


def kernel_matrix(A: np.ndarray, B: np.ndarray, kernel: tuple) -> np.ndarray:
    """The kernel's value for every row a of A (m, d) and row b of B (n, d): shape (m, n).

    kernel is one of these tuples:

        ("linear",)                     a . b
        ("polynomial", degree, offset)  (a . b + offset)^degree, for an integer degree >= 1
        ("gaussian", sigma)             exp(-||a - b||^2 / (2 sigma^2)), for sigma > 0

    >>> A, B = np.array([[1.0, 2.0]]), np.array([[1.0, 0.0], [1.0, 1.0]])
    >>> np.asarray(kernel_matrix(A, B, ("polynomial", 2, 1.0))).tolist()
    [[4.0, 16.0]]
    """
    products = A @ B.T
    if kernel[0] == "linear":
        return products
    if kernel[0] == "polynomial":
        _, degree, offset = kernel
        return (products + offset) ** degree
    _, sigma = kernel
    # ||a - b||^2 = a . a - 2 a . b + b . b, which needs no array of shape (m, n, d).
    squared_distances = (A**2).sum(axis=1)[:, None] - 2 * products + (B**2).sum(axis=1)
    return np.exp(-squared_distances / (2 * sigma**2))


def satisfies_mercer(K: np.ndarray) -> bool:
    """Whether the square matrix K could be a kernel matrix: symmetric, positive semidefinite.

    Allow for rounding: K[i, j] and K[j, i] may differ by up to 1e-8, and an eigenvalue
    counts as negative only below -1e-8. Every input is far from both limits.

    >>> satisfies_mercer(np.array([[1.0, -1.0], [-1.0, 1.0]]))
    True
    >>> satisfies_mercer(np.array([[1.0, 2.0], [2.0, 1.0]]))
    False
    """
    symmetric = np.abs(K - K.T).max() <= 1e-8
    return bool(symmetric and np.linalg.eigvalsh(K).min() >= -1e-8)


def dual_objective(alpha: np.ndarray, y: np.ndarray, K: np.ndarray) -> float:
    """The value that the dual problem maximises, for any alpha (n,), feasible or not:

        sum_i alpha[i] - 1/2 sum_i sum_j alpha[i] alpha[j] y[i] y[j] K[i, j]

    >>> dual_objective(np.array([1.0, 0.5]), np.array([1, -1]), np.array([[2.0, 1], [1, 4]]))
    0.5
    """
    signed = alpha * y
    return float(alpha.sum() - signed @ K @ signed / 2)


def kkt_violations(
    alpha: np.ndarray, b: float, y: np.ndarray, K: np.ndarray, C: float, tol: float
) -> list[int]:
    """The indices of the samples that break the KKT conditions by more than tol > 0, ascending.

    With the margin m = y[i] f_i, the conditions for sample i are:

        alpha[i] = 0      needs  m >= 1
        0 < alpha[i] < C  needs  m = 1
        alpha[i] = C      needs  m <= 1

    Each alpha[i] is exactly 0, exactly C, or well between the two. A margin that misses by
    exactly tol is no violation. The list holds integers, not floats, and may be empty.

    >>> K = np.array([[1.0, -1.0], [-1.0, 1.0]])
    >>> kkt_violations(np.array([0.0, 1.0]), 0.5, np.array([1, -1]), K, 2.0, 0.01)
    [1]
    """
    margin = y * (K @ (alpha * y) + b)
    should_grow = (margin < 1 - tol) & (alpha < C)
    should_shrink = (margin > 1 + tol) & (alpha > 0)
    return np.flatnonzero(should_grow | should_shrink).tolist()


def smo_bounds(alpha_i: float, alpha_j: float, y_i: int, y_j: int, C: float) -> tuple[float, float]:
    """The lowest and the highest value (L, H) that an SMO step may give alpha_j.

    Both multipliers are in [0, C] and must stay there, while y_i alpha_i + y_j alpha_j keeps
    its value.

    >>> smo_bounds(0.25, 0.5, 1, -1, 1.0)
    (0.25, 1.0)
    """
    if y_i == y_j:  # the sum stays as it is
        total = alpha_i + alpha_j
        return max(0.0, total - C), min(C, total)
    difference = alpha_j - alpha_i  # the difference stays as it is
    return max(0.0, difference), min(C, C + difference)


def smo_step(
    alpha: np.ndarray, b: float, i: int, j: int, y: np.ndarray, K: np.ndarray, C: float
) -> tuple[np.ndarray, float]:
    """Maximise the dual over alpha[i] and alpha[j] alone (i != j), and renew the bias.

    Let E_k = f_k - y[k] before the step, eta = K[i, i] + K[j, j] - 2 K[i, j], and (L, H) be
    from `smo_bounds`. If L = H, return alpha and b unchanged. Otherwise:

    1. alpha[j] grows by y[j] (E_i - E_j) / eta, and is clipped to [L, H]. If eta is 0 (at
       most 1e-12), it goes to H if y[j] (E_i - E_j) > 0, and otherwise to L.
    2. alpha[i] changes so that y[i] alpha[i] + y[j] alpha[j] keeps its value.
    3. With the new alpha, let b_i be the bias that makes f_i = y[i], and b_j the one that
       makes f_j = y[j]. The new bias is b_i if 0 < alpha[i] < C, else b_j if
       0 < alpha[j] < C, else their mean.

    Return the new (alpha, b), with alpha of shape (n,).

    >>> K = np.array([[9.0, 3.0], [3.0, 1.0]])
    >>> alpha, b = smo_step(np.zeros(2), 0.0, 0, 1, np.array([1, -1]), K, 1.0)
    >>> np.asarray(alpha).tolist(), float(b)
    ([0.5, 0.5], -2.0)
    """
    low, high = smo_bounds(alpha[i], alpha[j], y[i], y[j], C)
    new = alpha.astype(float)
    if low == high:
        return new, b

    def error(k: int, multipliers: np.ndarray) -> float:
        return K[k] @ (multipliers * y) + b - y[k]

    # Along the constraint the dual is a parabola in alpha[j]: this slope, curvature -eta.
    slope = y[j] * (error(i, alpha) - error(j, alpha))
    eta = K[i, i] + K[j, j] - 2 * K[i, j]
    if eta > 1e-12:
        new[j] = min(max(alpha[j] + slope / eta, low), high)
    else:  # a straight line, which is highest at an end
        new[j] = high if slope > 0 else low
    new[i] = alpha[i] + y[i] * y[j] * (alpha[j] - new[j])

    # A multiplier strictly inside the box puts its sample on the margin, which fixes b.
    b_i, b_j = b - error(i, new), b - error(j, new)
    if 0 < new[i] < C:
        return new, float(b_i)
    if 0 < new[j] < C:
        return new, float(b_j)
    return new, float(b_i + b_j) / 2


def smo(K: np.ndarray, y: np.ndarray, C: float) -> tuple[np.ndarray, float]:
    """Train a soft-margin SVM by sequential minimal optimisation.

    Maximise `dual_objective` subject to 0 <= alpha[i] <= C and sum_i alpha[i] y[i] = 0.
    K is positive semidefinite and may be singular; samples may repeat, even with opposite
    labels. Both classes occur, and C > 0.

    Return (alpha, b), with alpha of shape (n,). Choose the pairs as you like, but go on until
    no sample breaks the KKT conditions by more than 0.001. Any answer is right that meets
    them within 0.01, and the constraints within 1e-6. If no multiplier ends strictly inside
    the box, the bias left by the last `smo_step` need not meet them. Rounding can leave a
    multiplier a hair away from 0 or C: within 1e-9, count it as on the bound.

    >>> X, y = np.array([[3.0, 3.0], [4.0, 3.0], [1.0, 1.0]]), np.array([1, 1, -1])
    >>> alpha, b = smo(X @ X.T, y, 10.0)
    >>> np.round(alpha, 2).tolist(), round(float(b), 1)
    ([0.25, 0.0, 0.25], -2.0)
    """
    alpha = np.zeros(len(y))
    while True:
        # The bias that would put each sample exactly on its margin. By the KKT conditions it
        # is a floor for b where y alpha can still rise, and a ceiling where it can still fall.
        wanted = y - K @ (alpha * y)
        below_C, above_0 = alpha < C - 1e-10, alpha > 1e-10
        floors = np.where(np.where(y > 0, below_C, above_0), wanted, -np.inf)
        ceilings = np.where(np.where(y > 0, above_0, below_C), wanted, np.inf)
        i, j = int(floors.argmax()), int(ceilings.argmin())
        b = float(floors[i] + ceilings[j]) / 2
        if floors[i] - ceilings[j] <= 1e-3:  # one bias suits every sample
            return alpha.clip(0, C), b
        before = alpha
        alpha, _ = smo_step(alpha, b, i, j, y, K, C)  # the pair that disagrees the most
        if np.array_equal(alpha, before):  # a faulty step, which would be repeated for ever
            raise RuntimeError("A step on this pair moves nothing.")


def svm_decision(
    alpha: np.ndarray, b: float, X_train: np.ndarray, y: np.ndarray, X: np.ndarray, kernel: tuple
) -> np.ndarray:
    """A trained SVM's decision values f(x), not their signs, for the rows of X (m, d).

    alpha (n,) and b come from training on X_train (n, d) and y (n,). kernel is a tuple as in
    `kernel_matrix`. Return shape (m,).

    >>> X_train, y, X = np.array([[3.0], [1.0]]), np.array([1, -1]), np.array([[0.0], [2.5]])
    >>> np.asarray(svm_decision(np.array([0.5, 0.5]), -2.0, X_train, y, X, ("linear",))).tolist()
    [-2.0, 0.5]
    """
    return kernel_matrix(X, X_train, kernel) @ (alpha * y) + b


def svr(K: np.ndarray, y: np.ndarray, C: float, epsilon: float) -> tuple[np.ndarray, float]:
    """Train support vector regression on the real targets y (n,), where n >= 2.

    The fitted values are f = K @ beta + b. K is positive semidefinite and may be singular,
    C > 0 and epsilon >= 0. Subject to -C <= beta[i] <= C and sum(beta) = 0, maximise

        y . beta - epsilon * sum_i |beta[i]| - 1/2 beta . K beta.

    At the optimum, with the right b, each residual r = y[i] - f[i] meets its KKT condition:

        beta[i] = 0        needs  |r| <= epsilon
        0 < |beta[i]| < C  needs  r sign(beta[i]) = epsilon
        |beta[i]| = C      needs  r sign(beta[i]) >= epsilon

    Return (beta, b), with beta of shape (n,). Go on until the conditions hold within 0.001.
    Any answer is right that meets them within 0.01, and the constraints within 1e-6.

    >>> X = np.array([[0.0], [1.0], [2.0]])
    >>> beta, b = svr(X @ X.T, np.array([0.0, 1.0, 2.0]), 10.0, 0.5)
    >>> np.round(beta, 2).tolist(), round(float(b), 1)
    ([-0.25, 0.0, 0.25], 0.5)
    """
    beta = np.zeros(len(y))
    while True:
        # The dual's slope in each beta, going up and going down. They differ at 0, where
        # |beta| has its corner. As in `smo`, they are floors and ceilings for b.
        residual = y - K @ beta
        up = residual - np.where(beta < 0, -epsilon, epsilon)
        down = residual - np.where(beta > 0, epsilon, -epsilon)
        floors = np.where(beta < C - 1e-10, up, -np.inf)
        ceilings = np.where(beta > 1e-10 - C, down, np.inf)
        i, j = floors.argmax(), ceilings.argmin()
        gap = floors[i] - ceilings[j]
        if gap <= 1e-3:
            return beta, float(floors[i] + ceilings[j]) / 2
        # Shift weight from j to i, up to the parabola's top, the corner at 0 or the box's wall.
        eta = max(K[i, i] + K[j, j] - 2 * K[i, j], 1e-12)
        room_i = -beta[i] if beta[i] < 0 else C - beta[i]
        room_j = beta[j] if beta[j] > 0 else C + beta[j]
        step = min(gap / eta, room_i, room_j)
        beta[i] += step
        beta[j] -= step


def kernel_ridge(
    X_train: np.ndarray, y: np.ndarray, X: np.ndarray, kernel: tuple, lam: float
) -> np.ndarray:
    """Fit kernel ridge regression, and predict the rows of X (m, d). Return shape (m,).

    X_train is (n, d), y (n,) is real, kernel is a tuple as in `kernel_matrix`, and lam > 0.
    By the representer theorem the best function is f(x) = sum_i alpha[i] k(x, X_train[i]),
    with no bias, where alpha minimises

        ||y - K alpha||^2 + lam * alpha . K alpha.

    K may be singular. Every minimiser gives the same predictions.

    >>> X_train, y = np.array([[1.0], [2.0]]), np.array([2.0, 5.0])
    >>> np.round(kernel_ridge(X_train, y, np.array([[3.0]]), ("linear",), 1.0), 4).tolist()
    [6.0]
    """
    K = kernel_matrix(X_train, X_train, kernel)
    # The gradient is 2 K ((K + lam I) alpha - y), and K + lam I is always invertible.
    alpha = np.linalg.solve(K + lam * np.eye(len(y)), y)
    return kernel_matrix(X, X_train, kernel) @ alpha


def kernel_logistic(K: np.ndarray, y: np.ndarray, lam: float) -> tuple[np.ndarray, float]:
    """Train kernel logistic regression.

    Here the decision values are f = K @ alpha + b: alpha carries its own signs, and is not
    multiplied by y. K is positive semidefinite and may be singular, with n <= 12 and entries
    from -10 to 10. y holds both -1 and 1, and lam is from 0.1 to 10. Minimise, over alpha (n,)
    and b,

        sum_i ln(1 + exp(-y[i] f[i])) + lam / 2 * alpha . K alpha.

    Return (alpha, b). Any answer is right whose values f are all within 0.01 of the
    optimum's. Newton's method gets there in a few steps.

    >>> K = np.array([[1.0, -1.0], [-1.0, 1.0]])
    >>> alpha, b = kernel_logistic(K, np.array([1, -1]), 1.0)
    >>> (K @ alpha + b).round(2).tolist()
    [0.67, -0.67]
    """
    n = len(y)

    def objective(alpha: np.ndarray, b: float) -> float:
        return np.logaddexp(0, -y * (K @ alpha + b)).sum() + lam / 2 * alpha @ K @ alpha

    alpha, b = np.zeros(n), 0.0
    for _ in range(100):
        wrong = np.exp(-np.logaddexp(0, y * (K @ alpha + b)))  # the other label's probability
        # The gradient vanishes where lam alpha = y wrong and sum(alpha) = 0. Newton's method
        # on these equations has an invertible Jacobian even where K is singular.
        curvature = (wrong * (1 - wrong))[:, None]
        jacobian = np.block([[curvature * K + lam * np.eye(n), curvature], [np.ones(n), 0.0]])
        step = np.linalg.solve(jacobian, np.append(y * wrong - lam * alpha, -alpha.sum()))
        # Far from the optimum a full step can overshoot.
        while objective(alpha + step[:n], b + step[n]) > objective(alpha, b) + 1e-9:
            step /= 2
        alpha, b = alpha + step[:n], b + step[n]
        if np.abs(step).max() < 1e-6:
            break
    return alpha, float(b)
