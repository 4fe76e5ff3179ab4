"""Neural networks one sample and one unit at a time."""

import copy
import itertools
import math

import numpy as np


def _s(z):
    return 0.5 * (1 + np.tanh(z / 2))


def mp_neuron(X, weights, threshold):
    return [int(sum(x * weights) - threshold >= 0) for x in X]


def xor_network(off, on):
    # "first and not second", "second and not first", a spare that never fires, then OR
    W = [[1, -1, 0], [-1, 1, 0]]
    return W, [on - off, on - off, 1], [1, 1, 5], 1


def hebb_update(W, x, y, rate):
    return [[W[i][j] + rate * x[i] * y[j] for j in range(len(y))] for i in range(len(x))]


def lms_update(w, b, x, target, rate):
    error = target - (sum(w * x) + b)
    return [[w[i] + rate * error * x[i] for i in range(len(w))], b + rate * error]


def parameter_count(sizes):
    return sum(np.array(sizes[:-1]) * sizes[1:]) + sum(sizes[1:])


def forward(layers, X):
    activations = [X]
    for W, b in layers:
        activations.append(np.array([_s(W.T @ a + b) for a in activations[-1]]))
    return tuple(activations)


def backprop(layers, X, Y):
    gradients = [[np.zeros(W.shape), np.zeros(b.shape)] for W, b in layers]
    for x, target in zip(X, Y, strict=True):
        a = [A[0] for A in forward(layers, x[None])]
        upstream = a[-1] - target
        for k in reversed(range(len(layers))):
            delta = upstream * a[k + 1] * (1 - a[k + 1])
            gradients[k][0] += np.outer(a[k], delta) / len(X)
            gradients[k][1] += delta / len(X)
            upstream = layers[k][0] @ delta
    return gradients


def train_network(layers, X, Y, rate, epochs, batch_size, decay):
    layers = copy.deepcopy(layers)
    for _ in range(epochs):
        for start in range(0, len(X), batch_size):
            rows = slice(start, start + batch_size)
            for (W, b), (dW, db) in zip(layers, backprop(layers, X[rows], Y[rows]), strict=True):
                W *= 1 - rate * decay
                W -= rate * dW
                b -= rate * db
    return layers


def early_stopping(model, train_epoch, validation_error, patience, max_epochs):
    history = [copy.deepcopy(model)]
    best = 0
    while len(history) - 1 < max_epochs and len(history) - 1 - best < patience:
        history.append(train_epoch(history[-1]))
        if validation_error(history[-1]) < validation_error(history[best]):
            best = len(history) - 1
    return history[best], len(history) - 1


def rbf_network(X_train, y, centers, betas, X):
    def answers(points):
        units = list(zip(centers, betas, strict=True))
        return np.array([[math.exp(-b * math.dist(x, c) ** 2) for c, b in units] for x in points])

    H = answers(X_train)
    return answers(X) @ np.linalg.inv(H.T @ H) @ H.T @ y


def art1(patterns, vigilance, beta, passes):
    prototypes = []
    for _ in range(passes):
        labels = []
        for row in patterns:
            x = {i for i, bit in enumerate(row) if bit}
            choice = [len(x & w) / (beta + len(w)) for w in prototypes]
            for k in sorted(range(len(choice)), key=choice.__getitem__, reverse=True):
                if len(x & prototypes[k]) >= vigilance * len(x):
                    prototypes[k] = x & prototypes[k]
                    labels.append(k)
                    break
            else:
                labels.append(len(prototypes))
                prototypes.append(x)
    return labels, [[i in w for i in range(patterns.shape[1])] for w in prototypes]


def som(weights, X, rates, radii):
    grid = np.array(weights, dtype=float)
    cells = list(itertools.product(range(grid.shape[0]), range(grid.shape[1])))
    for rate, radius in zip(rates, radii, strict=True):
        for x in X:
            _, winner = min((math.dist(grid[cell], x), cell) for cell in cells)
            for cell in cells:
                pull = math.exp(-(math.dist(cell, winner) ** 2) / (2 * radius**2))
                grid[cell] += rate * pull * (x - grid[cell])
    return grid


def cascade_correlation(X, y, pools, rate, steps):
    F = np.c_[np.ones(len(X)), X]
    units = []
    for pool in pools:
        e = y - F @ np.linalg.solve(F.T @ F, F.T @ y)
        e = e - e.mean()
        trained = []
        for v in pool:
            for _ in range(steps):
                h = np.tanh(F @ v)
                sign = 1 if (h - h.mean()) @ e >= 0 else -1
                v = v + rate * sign * sum(e[i] * (1 - h[i] ** 2) * F[i] for i in range(len(F)))
            trained.append((abs(np.cov(np.tanh(F @ v), e)[0, 1]), list(v)))
        units.append(max(trained)[1])
        F = np.c_[F, np.tanh(F @ units[-1])]
    return units, np.linalg.solve(F.T @ F, F.T @ y)


def elman_forward(X, h0, W_in, W_context, b_hidden, W_out, b_out):
    states = [h0]
    for x in X:
        states.append(_s(W_in.T @ x + W_context.T @ states[-1] + b_hidden))
    return [W_out.T @ h + b_out for h in states[1:]], states[1:]


def hopfield(patterns, probe):
    d = len(probe)
    W = [[sum(p[i] * p[j] for p in patterns) * (i != j) for j in range(d)] for i in range(d)]
    state, before = [float(unit) for unit in probe], None
    while state != before:
        before = list(state)
        for i in range(d):
            field = sum(W[i][j] * state[j] for j in range(d))
            if field != 0:
                state[i] = math.copysign(1, field)
    return W, state


def rbm_update(rbm, V, noise, rate):
    W, a, b = rbm
    new_W, new_a, new_b = (np.array(part, dtype=float) for part in rbm)
    step = rate / len(V)
    for v, draws in zip(V, noise, strict=True):
        p = _s(v @ W + b)
        v2 = _s(W @ (draws < p) + a)
        p2 = _s(v2 @ W + b)
        new_W += step * (np.outer(v, p) - np.outer(v2, p2))
        new_a += step * (v - v2)
        new_b += step * (p - p2)
    return [new_W, new_a, new_b]


def deep_belief_pretrain(rbms, V, noises, rate):
    if not rbms:
        return []
    machine = rbms[0]
    for noise in noises[0]:
        machine = rbm_update(machine, V, noise, rate)
    above = _s(V @ machine[0] + machine[2])
    return [machine, *deep_belief_pretrain(rbms[1:], above, noises[1:], rate)]


def softmax_cross_entropy(Z, labels):
    losses, slopes = [], []
    for scores, label in zip(np.array(Z, dtype=float), labels, strict=True):
        log_total = scores[0]
        for score in scores[1:]:
            log_total = np.logaddexp(log_total, score)
        losses.append(log_total - scores[label])
        slopes.append([np.exp(z - log_total) - float(k == label) for k, z in enumerate(scores)])
    return float(sum(losses) / len(losses)), np.array(slopes) / len(losses)


def relu_backprop(layers, X, labels, masks, keep):
    totals = [[np.zeros(np.shape(W)), np.zeros(np.shape(b))] for W, b in layers]
    for i, x in enumerate(X):
        inputs, gates = [x], []
        for (W, b), mask in zip(layers[:-1], masks, strict=True):
            z = inputs[-1] @ W + b
            gates.append(np.where(z > 0, mask[i] / keep, 0.0))
            inputs.append(z * gates[-1])
        scores = inputs[-1] @ layers[-1][0] + layers[-1][1]
        delta = softmax_cross_entropy(scores[None, :], labels[i : i + 1])[1][0]
        for k in reversed(range(len(layers))):
            totals[k][0] += np.outer(inputs[k], delta)
            totals[k][1] += delta
            if k:
                delta = (layers[k][0] @ delta) * gates[k - 1]
    return [(dW / len(X), db / len(X)) for dW, db in totals]


def elman_gradients(X, Y, h0, W_in, W_context, b_hidden, W_out, b_out):
    states = {-1: h0}
    for t, x in enumerate(X):
        states[t] = 1 / (1 + np.exp(-(x @ W_in + states[t - 1] @ W_context + b_hidden)))
    d_in, d_context, d_hidden, d_out, d_bias = (
        np.zeros(np.shape(part)) for part in (W_in, W_context, b_hidden, W_out, b_out)
    )
    # Follow each step's error back to the start on its own.
    for t, target in enumerate(Y):
        miss = states[t] @ W_out + b_out - target
        d_out += np.outer(states[t], miss)
        d_bias += miss
        blame = W_out @ miss
        for u in range(t, -1, -1):
            delta = blame * states[u] * (1 - states[u])
            d_in += np.outer(X[u], delta)
            d_context += np.outer(states[u - 1], delta)
            d_hidden += delta
            blame = W_context @ delta
    return d_in, d_context, d_hidden, d_out, d_bias


def _boltzmann_gradient_moments(W, b, prefix):
    size = len(b)
    states = [list(prefix)]
    while len(states[0]) < size:
        states = [[*state, bit] for state in states for bit in (1, 0)]
    total, together = 0.0, np.zeros((size, size))
    for state in states:
        on = [i for i in range(size) if state[i]]
        score = sum(b[i] for i in on) + sum(W[i][j] for i in on for j in on if i < j)
        weight = np.exp(float(score))
        total += weight
        together += weight * np.outer(state, state)
    return together / total


def boltzmann_gradient(W, b, V):
    counts = {}
    for row in V:
        key = tuple(int(bit) for bit in row)
        counts[key] = counts.get(key, 0) + 1
    gap = -_boltzmann_gradient_moments(W, b, ())
    for key, count in counts.items():
        gap += count / len(V) * _boltzmann_gradient_moments(W, b, key)
    db = np.array([gap[i, i] for i in range(len(b))])
    return gap - np.diag(db), db


def deep_belief_finetune(rbms, head, V, labels, rate, epochs):
    pairs = [*((W, b) for W, _, b in rbms), head]
    layers = [(np.array(W, dtype=float), np.array(b, dtype=float)) for W, b in pairs]
    for _ in range(epochs):
        stack = [V]
        for W, b in layers[:-1]:
            stack.append(0.5 + 0.5 * np.tanh((stack[-1] @ W + b) / 2))
        delta = softmax_cross_entropy(stack[-1] @ layers[-1][0] + layers[-1][1], labels)[1]
        stepped = []
        for W, b in reversed(layers):
            below = stack.pop()
            stepped.insert(0, (W - rate * (below.T @ delta), b - rate * sum(delta)))
            delta = (delta @ W.T) * below * (1 - below)
        layers = stepped
    return layers
