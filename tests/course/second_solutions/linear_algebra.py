"""Linear algebra in plain loops and lists, written from the statements alone."""

import math

import numpy as np


def vector_norm(x, p):
    sizes = [abs(float(v)) for v in x]
    if p == 0:
        return len([v for v in sizes if v != 0])
    if p == math.inf:
        return max(sizes)
    if p == -math.inf:
        return min(sizes)
    return math.pow(sum(v**p for v in sizes), 1 / p)


def matrix_norm(A, kind):
    rows = A.tolist()
    if kind == "column":
        return max(sum(abs(row[j]) for row in rows) for j in range(len(rows[0])))
    if kind == "row":
        return max(sum(abs(v) for v in row) for row in rows)
    if kind == "spectral":
        return math.sqrt(max(np.linalg.eigvals(A @ A.T).real) + 1e-15)
    return math.sqrt(sum(v * v for row in rows for v in row))


def matrix_properties(A):
    def same(P, Q):
        return np.abs(P - Q).max() < 1e-4

    H, eye = np.conjugate(A).T, np.identity(len(A))
    return {
        "singular": np.linalg.matrix_rank(A, tol=1e-9) < len(A),
        "idempotent": same(A @ A, A),
        "normal": same(H @ A, A @ H),
        "unitary": same(A @ H, eye),
        "orthogonal": same(A @ A.T, eye),
        "hermitian": same(A, H),
        "symmetric": same(A, A.T),
    }


def definiteness(A):
    values = [round(float(v.real), 6) for v in np.linalg.eigvals(A)]
    if min(values) > 0:
        return "positive definite"
    if max(values) < 0:
        return "negative definite"
    if min(values) >= 0:
        return "positive semidefinite"
    if max(values) <= 0:
        return "negative semidefinite"
    return "indefinite"


def gram_factor(A):
    return np.linalg.cholesky(A + 1e-8 * np.eye(len(A))).conj().T


def power_iteration(A, x0):
    v = x0.tolist()
    for _ in range(101):
        w = [sum(a * b for a, b in zip(row, v, strict=True)) for row in A.tolist()]
        length = math.hypot(*w) + 1e-12
        v = [a / length for a in w]
    value = float(np.dot(v, A @ v))
    return [value, [-a for a in v]]


def symmetric_eigen(A):
    n = len(A)
    B, V = A.astype(float), np.eye(n)
    pairs = [(p, q) for p in range(n) for q in range(p + 1, n)]
    while any(abs(B[p, q]) > 1e-10 for p, q in pairs):
        for p, q in pairs:
            gap = B[q, q] - B[p, p]
            angle = math.pi / 4 if gap == 0 else math.atan(2 * B[p, q] / gap) / 2
            J = np.eye(n)
            J[p, p] = J[q, q] = math.cos(angle)
            J[p, q], J[q, p] = math.sin(angle), -math.sin(angle)
            B = J.T @ B @ J
            V = V @ J
    order = sorted(range(n), key=lambda i: B[i, i], reverse=True)
    return [B[i, i] for i in order], -V[:, order]


def svd(A):
    m, n = A.shape
    k = min(m, n)
    values, vectors = np.linalg.eigh(A.T @ A)
    rights = [-vectors[:, n - 1 - i] for i in range(k)]
    s = [math.sqrt(max(values[n - 1 - i], 0)) for i in range(k)]
    s = [v if v > 1e-6 * s[0] else 0 for v in s]
    lefts = []
    for sigma, v in zip(s, rights, strict=True):
        if sigma > 0:
            lefts.append(A @ v / sigma)
            continue
        for w in np.eye(m):
            for u in lefts:
                w = w - (u @ w) * u
            if math.hypot(*w) > 0.1:
                lefts.append(w / math.hypot(*w))
                break
    return np.array(lefts).T, s, np.array(rights)


def low_rank(A, k):
    U, s, Vt = svd(A)
    total = np.zeros(A.shape)
    for i in range(k):
        total += s[i] * np.outer(U[:, i], Vt[i])
    return total.tolist()


def pca(X, k):
    centred = X - X.sum(axis=0) / len(X)
    C = centred.T @ centred / (len(X) - 1)
    values, vectors = np.linalg.eig(C)
    order = sorted(range(len(C)), key=lambda i: -values[i].real)[:k]
    components = [vectors[:, i] * (-1) ** i for i in order]
    Z = [[row @ w for w in components] for row in centred]
    return np.array(components), values[order], np.array(Z)
