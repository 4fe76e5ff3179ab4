"""Support vector machines in plain loops, with other choices of pairs and solvers."""

import math

import numpy as np


def margins(w, b, X, y):
    functional = [y[i] * (sum(w * X[i]) + b) for i in range(len(X))]
    return [functional, [m / (math.hypot(*w) + 1e-12) for m in functional]]


def surrogate_loss(z, name):
    losses = {
        "zero_one": lambda m: m <= 0,
        "absolute": lambda m: abs(m - 1),
        "squared": lambda m: (m - 1) ** 2,
        "hinge": lambda m: max(0, 1 - m),
        "squared_hinge": lambda m: max(0, 1 - m) ** 2,
        "log": lambda m: math.log(1 + math.exp(-m)),
        "exponential": lambda m: math.e**-m,
    }
    return [losses[name](m) for m in z]


def kernel_matrix(A, B, kernel):
    def k(a, b):
        match kernel:
            case ("linear",):
                return sum(a * b)
            case ("polynomial", degree, offset):
                return (sum(a * b) + offset) ** degree
            case ("gaussian", sigma):
                return math.exp(-(math.dist(a, b) ** 2) / (2 * sigma**2))

    return np.array([[k(a, b) for b in B] for a in A])


def satisfies_mercer(K):
    if np.abs(K - K.T).max() > 1e-8:
        return False
    try:
        np.linalg.cholesky(K + 1e-8 * np.eye(len(K)))
    except np.linalg.LinAlgError:
        return False
    return True


def dual_objective(alpha, y, K):
    n = len(y)
    pairs = sum(alpha[i] * alpha[j] * y[i] * y[j] * K[i][j] for i in range(n) for j in range(n))
    return sum(alpha) - pairs / 2


def _f(alpha, b, y, K, i):
    return sum(alpha[j] * y[j] * K[i][j] for j in range(len(y))) + b


def kkt_violations(alpha, b, y, K, C, tol):
    broken = []
    for i in range(len(y)):
        r = y[i] * (_f(alpha, b, y, K, i) - y[i])
        if (r < -tol and alpha[i] < C) or (r > tol and alpha[i] > 0):
            broken.append(i)
    return np.array(broken)


def smo_bounds(alpha_i, alpha_j, y_i, y_j, C):
    low, high = sorted(alpha_j + y_i * y_j * (alpha_i - end) for end in (0, C))
    return [max(0, low), min(C, high)]


def smo_step(alpha, b, i, j, y, K, C):
    L, H = smo_bounds(alpha[i], alpha[j], y[i], y[j], C)
    if H - L < 1e-12:
        return alpha, b
    E_i, E_j = _f(alpha, b, y, K, i) - y[i], _f(alpha, b, y, K, j) - y[j]
    eta = K[i][i] + K[j][j] - 2 * K[i][j]
    slope = y[j] * (E_i - E_j)
    new = list(alpha)
    if eta > 1e-12:
        new[j] = min(H, max(L, alpha[j] + slope / eta))
    else:
        new[j] = H if slope > 0 else L
    new[i] = alpha[i] + y[i] * y[j] * (alpha[j] - new[j])
    moved_i, moved_j = y[i] * (new[i] - alpha[i]), y[j] * (new[j] - alpha[j])
    b_i = b - E_i - moved_i * K[i][i] - moved_j * K[i][j]
    b_j = b - E_j - moved_i * K[i][j] - moved_j * K[j][j]
    if 0 < new[i] < C:
        return new, b_i
    if 0 < new[j] < C:
        return new, b_j
    return new, (b_i + b_j) / 2


def smo(K, y, C):
    n = len(y)
    alpha = [0.0] * n
    while True:
        floors, ceilings = [], []
        for k in range(n):
            u = y[k] - _f(alpha, 0, y, K, k)
            below_cap, above_zero = alpha[k] < C - 1e-9, alpha[k] > 1e-9
            if below_cap if y[k] == 1 else above_zero:
                floors.append((u, k))
            if above_zero if y[k] == 1 else below_cap:
                ceilings.append((u, k))
        (floor, i), (ceiling, j) = max(floors), min(ceilings)
        if floor - ceiling <= 0.002:
            return alpha, (floor + ceiling) / 2
        alpha, _ = smo_step(alpha, 0, j, i, y, K, C)


def svm_decision(alpha, b, X_train, y, X, kernel):
    support = [i for i in range(len(y)) if alpha[i] > 1e-8]
    K = kernel_matrix(X, X_train, kernel)
    return [sum(alpha[i] * y[i] * row[i] for i in support) + b for row in K]


def svr(K, y, C, epsilon):
    n = len(y)
    beta = [0.0] * n
    while True:
        r = y - K @ beta
        up = [r[k] + (epsilon if beta[k] < -1e-10 else -epsilon) for k in range(n)]
        down = [r[k] + (-epsilon if beta[k] > 1e-10 else epsilon) for k in range(n)]
        top, i = max((up[k], k) for k in range(n) if beta[k] < C - 1e-10)
        bottom, j = min((down[k], k) for k in range(n) if beta[k] > -C + 1e-10)
        if top - bottom <= 0.002:
            return beta, (top + bottom) / 2
        t = (top - bottom) / (K[i][i] + K[j][j] - 2 * K[i][j] + 1e-12)
        t = min(t, -beta[i] if beta[i] < -1e-10 else C - beta[i])
        t = min(t, beta[j] if beta[j] > 1e-10 else C + beta[j])
        beta[i] += t
        beta[j] -= t


def kernel_ridge(X_train, y, X, kernel, lam):
    K = kernel_matrix(X_train, X_train, kernel)
    coefficients = np.linalg.inv(K + lam * np.eye(len(K))) @ y
    return kernel_matrix(X, X_train, kernel) @ coefficients


def kernel_logistic(K, y, lam):
    # Newton's method on the objective itself, whose Hessian is singular when K is
    n = len(y)
    A = np.c_[K, np.ones(n)]
    R = np.zeros((n + 1, n + 1))
    R[:n, :n] = lam * K
    theta = np.zeros(n + 1)
    for _ in range(30):
        q = 1 / (1 + np.exp(y * (A @ theta)))
        gradient = R @ theta - A.T @ (y * q)
        hessian = A.T @ np.diag(q * (1 - q)) @ A + R
        theta -= np.linalg.solve(hessian + 1e-8 * np.eye(n + 1), gradient)
    return theta[:n], theta[n]
