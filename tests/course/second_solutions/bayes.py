"""Bayesian classifiers in plain loops and counters, written from the statements alone."""

import math
from collections import Counter
from itertools import combinations

import numpy as np


def posterior(priors, likelihoods):
    joint = [p * q for p, q in zip(priors, likelihoods, strict=True)]
    return [v / (sum(joint) + 1e-12) for v in joint]


def min_risk_decision(posteriors, loss):
    actions = []
    for row in posteriors:
        risks = [sum(loss[a][c] * row[c] for c in range(len(row))) for a in range(len(loss))]
        actions.append(risks.index(min(risks)))
    return actions


def gaussian_mle(X):
    n, d = X.shape
    mean = [sum(X[:, j]) / n for j in range(d)]
    covariance = [
        [sum(X[:, i] * X[:, j]) / n - mean[i] * mean[j] for j in range(d)] for i in range(d)
    ]
    return [mean, covariance]


def build_vocabulary(documents):
    seen = []
    for document in documents:
        for word in document:
            if word.lower() not in seen:
                seen.append(word.lower())
    return sorted(seen)


def word_vector(vocabulary, words, bag):
    counts = Counter(word.casefold() for word in words)
    return [counts[word] if bag else word in counts for word in vocabulary]


def multinomial_nb(X, y, alpha):
    classes = sorted(set(y))
    V = X.shape[1]
    priors, table = [], []
    for c in classes:
        counts = [sum(X[y == c, w]) for w in range(V)]
        priors.append(math.log(sum(y == c) / len(y)))
        table.append([math.log((count + alpha) / (sum(counts) + alpha * V)) for count in counts])
    return {"log_likelihood": table, "log_prior": priors, "classes": classes, "kind": "multinomial"}


def categorical_nb(X, y, sizes):
    classes, n = sorted(set(y)), Counter(y)
    tables = []
    for j, size in enumerate(sizes):
        pairs = Counter(zip(y, X[:, j], strict=True))
        tables.append(
            [[math.log((pairs[c, v] + 1) / (n[c] + size)) for v in range(size)] for c in classes]
        )
    priors = [math.log((n[c] + 1) / (len(y) + len(classes))) for c in classes]
    return {"kind": "categorical", "classes": classes, "log_prior": priors, "log_tables": tables}


def gaussian_nb(X, y, min_variance):
    model = {"kind": "gaussian", "classes": sorted(set(y)), "log_prior": []}
    model["mean"], model["variance"] = [], []
    for c in model["classes"]:
        columns = X[y == c].T
        model["log_prior"].append(math.log(sum(y == c) / len(y)))
        model["mean"].append([sum(column) / len(column) for column in columns])
        model["variance"].append([max(np.var(column), min_variance) for column in columns])
    return model


def nb_predict(model, X):
    def term(c, j, x):
        if model["kind"] == "multinomial":
            return x * model["log_likelihood"][c][j]
        if model["kind"] == "categorical":
            return model["log_tables"][j][c][x]
        mean, variance = model["mean"][c][j], model["variance"][c][j]
        return -0.5 * (math.log(2 * math.pi * variance) + (x - mean) ** 2 / variance)

    labels, posteriors = [], []
    for row in X:
        scores = [
            prior + sum(term(c, j, x) for j, x in enumerate(row))
            for c, prior in enumerate(model["log_prior"])
        ]
        labels.append(model["classes"][scores.index(max(scores))])
        odds = [math.exp(s - max(scores)) for s in scores]
        posteriors.append([v / sum(odds) for v in odds])
    return labels, posteriors


def discretize(values, n_bins, strategy):
    if strategy == "width":
        edges = np.linspace(min(values), max(values), n_bins + 1)[1:-1]
    else:
        edges = np.percentile(values, np.linspace(0, 100, n_bins + 1)[1:-1])
    return [sum(edge <= v for edge in edges) for v in values], list(edges)


def spode(X_train, y_train, sizes, parent, X):
    classes = sorted(set(y_train))
    joints = []
    for x in X:
        joints.append([])
        for c in classes:
            rows = [
                row
                for row, label in zip(X_train, y_train, strict=True)
                if label == c and row[parent] == x[parent]
            ]
            p = (len(rows) + 1) / (len(y_train) + len(classes) * sizes[parent])
            for j in range(len(x)):
                if j != parent:
                    p *= (sum(row[j] == x[j] for row in rows) + 1) / (len(rows) + sizes[j])
            joints[-1].append(p)
    return joints


def aode(X_train, y_train, sizes, min_count, X):
    posteriors = []
    for x in X:
        trusted = [p for p in range(len(x)) if sum(X_train[:, p] == x[p]) >= min_count]
        if not trusted:
            posteriors.append(nb_predict(categorical_nb(X_train, y_train, sizes), x[None])[1][0])
            continue
        total = sum(np.array(spode(X_train, y_train, sizes, p, x[None])[0]) for p in trusted)
        posteriors.append(total / sum(total))
    return posteriors


def conditional_mutual_information(a, b, y):
    def bits(*columns):
        counts = Counter(zip(*columns, strict=True)).values()
        return -sum(k / len(y) * math.log2(k / len(y)) for k in counts)

    return bits(a, y) + bits(b, y) - bits(a, b, y) - bits(y)


def tan(X, y, sizes, root):
    d, classes = len(sizes), sorted(set(y))
    weighted = [
        (conditional_mutual_information(X[:, i], X[:, j], y), i, j)
        for i, j in combinations(range(d), 2)
    ]
    group, edges = list(range(d)), []
    for _, i, j in sorted(weighted, reverse=True):  # Kruskal
        if group[i] != group[j]:
            group = [group[i] if g == group[j] else g for g in group]
            edges += [(i, j), (j, i)]
    parent = {root: -1}
    while len(parent) < d:
        parent |= {j: i for i, j in edges if i in parent and j not in parent}
    tables = []
    for j in range(d):
        above = [] if j == root else [parent[j]]
        counts = np.ones([len(classes), *(sizes[p] for p in above), sizes[j]])
        for row, label in zip(X, y, strict=True):
            counts[(classes.index(label), *row[above], row[j])] += 1
        tables.append((counts / counts.sum(axis=-1, keepdims=True)).tolist())
    return [parent[j] for j in range(d)], tables


def network_joint(parents, tables, x):
    product = 1
    for j, table in enumerate(tables):
        for p in parents[j]:
            table = table[x[p]]
        product *= table[x[j]]
    return product


def moralize(parents):
    graph = [[False] * len(parents) for _ in parents]
    for child, above in enumerate(parents):
        for i, j in combinations([child, *above], 2):
            graph[i][j] = graph[j][i] = True
    return graph


def d_separated(parents, a, b, given):
    # The Bayes ball: a state is a node, and whether it was entered from a child.
    seen, todo = set(), [(a, True)]
    while todo:
        node, from_child = todo.pop()
        if (node, from_child) in seen:
            continue
        seen.add((node, from_child))
        if node not in given:
            todo += [(c, False) for c in range(len(parents)) if node in parents[c]]
        if from_child != (node in given):
            todo += [(p, True) for p in parents[node]]
    return all(node != b for node, _ in seen)


def tan_predict(priors, parent, tables, X):
    answers = []
    for row in X:
        score = np.log2(priors)
        for j, table in enumerate(tables):
            given = table if parent[j] < 0 else table[:, row[parent[j]]]
            score = score + np.log2(given[:, row[j]])
        odds = 2.0 ** (score - max(score))
        answers.append(odds / sum(odds))
    return np.array(answers)


def gaussian_mixture(X, weights, means, covariances, extra_variance, steps):
    n, d = X.shape
    components = [(weights[k], means[k], covariances[k]) for k in range(len(weights))]
    for _ in range(steps):
        scores = []
        for weight, mean, covariance in components:
            spreads, axes = np.linalg.eigh(covariance)
            distance = (((X - mean) @ axes) ** 2 / spreads).sum(axis=1)
            scores.append(np.log(weight) - (np.log(spreads).sum() + distance) / 2)
        shares = np.exp(scores - np.logaddexp.reduce(scores, axis=0))
        components = []
        for share in shares:
            mean = np.average(X, axis=0, weights=share)
            scatter = sum(share[i] * np.outer(X[i] - mean, X[i] - mean) for i in range(n))
            covariance = scatter / share.sum() + extra_variance * np.identity(d)
            components.append((share.mean(), mean, covariance))
    weights, means, covariances = (np.array([c[i] for c in components]) for i in range(3))
    return weights, means, covariances, shares.T
