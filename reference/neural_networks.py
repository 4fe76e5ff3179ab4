"""Neural networks: threshold units, backpropagation, and the classic architectures.

Samples are rows. A weight matrix has a row for each input and a column for each unit.
The sigmoid is s(z) = 1 / (1 + exp(-z)); its inputs here are small enough not to overflow.
Return new arrays, and leave the arguments as they are.
"""

from collections.abc import Callable
from typing import Any

import numpy as np


def mp_neuron(X: np.ndarray, weights: np.ndarray, threshold: float) -> np.ndarray:
    """The outputs of a McCulloch-Pitts neuron.

    X has shape (n, d) and weights has shape (d,). Return n integers: 1 for a row whose
    weighted sum reaches the threshold (equality counts), else 0.

    >>> X = np.array([[0, 0], [0, 1], [1, 1]])
    >>> np.asarray(mp_neuron(X, np.array([1.0, 1.0]), 2.0)).tolist()
    [0, 0, 1]
    """
    return (X @ weights >= threshold).astype(int)


def xor_network(off: int, on: int) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
    """Wire McCulloch-Pitts neurons into a network that computes XOR.

    Each of the two inputs is `off` (false) or `on` (true): integers with
    -20 <= off < on <= 20. A neuron gives 1 when its weighted sum reaches its threshold
    (equality counts), else 0. Build AND, OR and NOT from such neurons, in one hidden layer
    of q >= 2 neurons and one output neuron, which sees only the hidden layer. The output
    must be 1 when exactly one input is `on`, else 0.

    Return (W, thresholds, v, threshold): the hidden weights (2, q), a column a neuron; the
    hidden thresholds (q,); the output's weights (q,); and the output's threshold. Any such
    network is right.

    >>> W, thresholds, v, threshold = xor_network(0, 1)
    >>> hidden = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]) @ W >= thresholds
    >>> (hidden @ v >= threshold).tolist()
    [False, True, True, False]
    """
    # The inputs add up to 2 off, off + on or 2 on. Each gate cuts between two of those sums.
    or_cut = (3 * off + on) / 2
    and_cut = (off + 3 * on) / 2
    # XOR is (a OR b) AND NOT (a AND b). Negating a gate's weights and threshold gives its NOT.
    W = np.array([[1.0, -1.0], [1.0, -1.0]])
    thresholds = np.array([or_cut, -and_cut])
    return W, thresholds, np.array([1.0, 1.0]), 1.5


def hebb_update(W: np.ndarray, x: np.ndarray, y: np.ndarray, rate: float) -> np.ndarray:
    """One step of Hebb's rule: units that are active together grow a stronger link.

    W[i, j], of shape (d, m), links input i to output j. x (d,) and y (m,) are the
    activities of the inputs and the outputs. Each weight grows by rate times the product of
    the activities at its two ends. Return the new weights, shape (d, m).

    >>> W = hebb_update(np.ones((2, 2)), np.array([1.0, -1.0]), np.array([2.0, 0.0]), 0.5)
    >>> np.asarray(W).tolist()
    [[2.0, 1.0], [0.0, 1.0]]
    """
    return W + rate * np.outer(x, y)


def lms_update(
    w: np.ndarray, b: float, x: np.ndarray, target: float, rate: float
) -> tuple[np.ndarray, float]:
    """One step of the least-mean-squares (Widrow-Hoff) rule, on one sample.

    The unit is linear: its output is w . x + b, with w and x of shape (d,). Take one step of
    gradient descent, of size rate, on (target - output)^2 / 2, in w and b at once.
    Return the new (w, b).

    >>> w, b = lms_update(np.array([1.0, 0.0]), 0.5, np.array([1.0, 2.0]), 3.5, 0.25)
    >>> np.asarray(w).tolist(), float(b)
    ([1.5, 1.0], 1.0)
    """
    error = target - (w @ x + b)
    return w + rate * error * x, float(b + rate * error)


def parameter_count(sizes: list[int]) -> int:
    """The number of weights and biases in a fully connected feedforward network.

    sizes lists the number of units in each of two or more layers, the inputs first. Every
    unit but the inputs has a bias, and a weight from each unit of the layer before.

    >>> parameter_count([2, 3, 1])
    13
    """
    return sum((sizes[k - 1] + 1) * sizes[k] for k in range(1, len(sizes)))


def forward(layers: list[tuple[np.ndarray, np.ndarray]], X: np.ndarray) -> list[np.ndarray]:
    """The activations of every layer of a sigmoid network.

    layers is a list of one or more pairs (W, b), with shapes (inputs, units) and (units,).
    A unit adds its bias to the weighted sum of the layer before, and applies the sigmoid;
    the output layer does so too. X has shape (n, d).

    Return a list of len(layers) + 1 arrays of n rows each: X itself first, the outputs last.

    >>> layers = [(np.array([[1.0], [-1.0]]), np.array([0.5]))]
    >>> [np.round(A, 4).tolist() for A in forward(layers, np.array([[2.0, 1.0]]))]
    [[[2.0, 1.0]], [[0.8176]]]
    """
    activations = [X]
    for W, b in layers:
        z = activations[-1] @ W + b
        activations.append(1 / (1 + np.exp(-z)))
    return activations


def backprop(
    layers: list[tuple[np.ndarray, np.ndarray]], X: np.ndarray, Y: np.ndarray
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The gradient of a sigmoid network's error, by backpropagation.

    layers and X (n, d) are as in `forward`, and Y (n, outputs) holds the targets. One
    sample's error is half the sum, over the outputs, of (output - target)^2. E is the mean
    of that over the n samples.

    Return a list of pairs (dE/dW, dE/db), in the order and the shapes of layers.

    >>> layers = [(np.zeros((1, 1)), np.zeros(1))]
    >>> [(dW, db)] = backprop(layers, np.array([[2.0]]), np.array([[1.0]]))
    >>> np.asarray(dW).tolist(), np.asarray(db).tolist()
    ([[-0.25]], [-0.125])
    """
    activations = forward(layers, X)
    blame = (activations[-1] - Y) / len(X)  # dE/dA for the current layer's activations A
    gradients = []
    for k in reversed(range(len(layers))):
        below, A = activations[k], activations[k + 1]
        delta = blame * A * (1 - A)  # dE/dz, as the sigmoid's slope is A (1 - A)
        gradients.append((below.T @ delta, delta.sum(axis=0)))
        blame = delta @ layers[k][0].T
    return gradients[::-1]


def train_network(
    layers: list[tuple[np.ndarray, np.ndarray]],
    X: np.ndarray,
    Y: np.ndarray,
    rate: float,
    epochs: int,
    batch_size: int,
    decay: float,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Train a sigmoid network by gradient descent with weight decay.

    layers (the starting point), X and Y are as in `backprop`. Each of the epochs >= 0 goes
    through the rows in their order, unshuffled, batch_size at a time; the last batch may be
    shorter. So batch_size 1 is per-sample training, and n or more is accumulated training.

    After each batch, all layers take one step of size rate down the gradient of

        (the batch's E, as in `backprop`) + decay / 2 * (the sum of all squared weights).

    Biases do not decay. Return the trained layers, a list of pairs (W, b).

    >>> layers = [(np.zeros((1, 1)), np.zeros(1))]
    >>> [(W, b)] = train_network(layers, np.array([[2.0]]), np.array([[1.0]]), 1.0, 2, 1, 0.1)
    >>> np.round(W, 4).tolist(), np.round(b, 4).tolist()
    ([[0.3833]], [0.2042])
    """
    for _ in range(epochs):
        for start in range(0, len(X), batch_size):
            batch = slice(start, start + batch_size)
            gradients = backprop(layers, X[batch], Y[batch])
            layers = [
                (W - rate * (dW + decay * W), b - rate * db)
                for (W, b), (dW, db) in zip(layers, gradients, strict=True)
            ]
    return layers


def early_stopping(
    model: Any,
    train_epoch: Callable[[Any], Any],
    validation_error: Callable[[Any], float],
    patience: int,
    max_epochs: int,
) -> tuple[Any, int]:
    """Train until the validation error stops falling, and keep the best model seen.

    train_epoch(model) returns a new model, trained for one more epoch, and
    validation_error(model) returns a number. The untrained model is the first best one. An
    epoch improves if its error is strictly below the best so far. Stop as soon as
    patience >= 1 epochs in a row have not improved, or after max_epochs >= 0 epochs.

    Return (the best model, the number of epochs that were run).

    In this example a model is just the number of epochs for which it has been trained.

    >>> errors = [0.9, 0.5, 0.6, 0.4, 0.4, 0.7, 0.1]
    >>> early_stopping(0, lambda model: model + 1, lambda model: errors[model], 2, 6)
    (3, 5)
    """
    best, lowest = model, validation_error(model)
    epochs = waited = 0
    while epochs < max_epochs and waited < patience:
        model = train_epoch(model)
        epochs += 1
        error = validation_error(model)
        if error < lowest:
            best, lowest = model, error
            waited = 0
        else:
            waited += 1
    return best, epochs


def softmax_cross_entropy(Z: np.ndarray, labels: np.ndarray) -> tuple[float, np.ndarray]:
    """The cross-entropy loss of a softmax output layer, and its gradient in the scores.

    Z (n, K) holds each sample's scores for K >= 2 classes, and labels (n,) its true class,
    an integer from 0 to K - 1; some classes may not occur. Softmax turns a row of scores
    into probabilities. A sample's loss is minus the natural logarithm of its true class's
    probability, and E is the mean of that over the n samples.

    Scores lie between -1000 and 1000. E must be right even where exp(score) would overflow,
    or a probability would round to 0, so do not clip it or add an epsilon to it.

    Return (E, dE/dZ): a number, and an array of shape (n, K).

    >>> E, dZ = softmax_cross_entropy(np.zeros((2, 2)), np.array([0, 1]))
    >>> round(float(E), 4), np.round(dZ, 4).tolist()
    (0.6931, [[-0.25, 0.25], [0.25, -0.25]])
    """
    shifted = Z - Z.max(axis=1, keepdims=True)  # the same probabilities, and no overflow
    log_P = shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
    targets = np.eye(Z.shape[1])[labels]
    return float(-(targets * log_P).sum() / len(Z)), (np.exp(log_P) - targets) / len(Z)


def relu_backprop(
    layers: list[tuple[np.ndarray, np.ndarray]],
    X: np.ndarray,
    labels: np.ndarray,
    masks: list[np.ndarray],
    keep: float,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The gradient of a ReLU classifier's loss, with dropout.

    layers and X (n, d) have the form that they have in `forward`. Every layer but the last
    is hidden. masks has an array for each hidden layer, the lowest first, and is empty if
    there is none. masks[k], of shape (n, units of layer k), holds 1.0 where a unit is kept
    for a sample, and 0.0 where it is dropped, so draw nothing yourself. 0 < keep <= 1.

    From the activations A below it, hidden layer k passes on

        max(A @ W + b, 0) * masks[k] / keep.

    Take the slope of max(z, 0) to be 0 at z = 0. The last layer is linear, with no ReLU and
    no dropout. Its sums are the scores of `softmax_cross_entropy`, and E is that function's
    mean loss for the labels (n,).

    Return a list of pairs (dE/dW, dE/db), in the order and the shapes of layers.

    >>> layers = [(np.ones((1, 2)), np.zeros(2)), (np.eye(2), np.array([0.0, 2.0]))]
    >>> masks = [np.array([[1.0, 0.0]])]
    >>> hidden, top = relu_backprop(layers, np.ones((1, 1)), np.array([1]), masks, 0.5)
    >>> [(np.round(part, 4) + 0.0).tolist() for part in hidden]
    [[[1.0, 0.0]], [1.0, 0.0]]
    >>> [(np.round(part, 4) + 0.0).tolist() for part in top]
    [[[1.0, -1.0], [0.0, 0.0]], [0.5, -0.5]]
    """
    activations, slopes = [X], []
    for k, mask in enumerate(masks):
        z = activations[k] @ layers[k][0] + layers[k][1]
        slopes.append((z > 0) * mask / keep)  # of ReLU and dropout together
        activations.append(z * slopes[k])
    scores = activations[-1] @ layers[-1][0] + layers[-1][1]
    delta = softmax_cross_entropy(scores, labels)[1]
    gradients = []
    for k in reversed(range(len(layers))):
        gradients.append((activations[k].T @ delta, delta.sum(axis=0)))
        if k > 0:
            delta = (delta @ layers[k][0].T) * slopes[k - 1]
    return gradients[::-1]


def rbf_network(
    X_train: np.ndarray, y: np.ndarray, centers: np.ndarray, betas: np.ndarray, X: np.ndarray
) -> np.ndarray:
    """Fit the output layer of a radial basis function network, and predict with it.

    Hidden unit j answers x with exp(-betas[j] * ||x - centers[j]||^2); centers has shape
    (q, d) and betas (q,) is positive. The output is a weighted sum of the q answers, with no
    bias. Choose the weights with the least squared error on X_train (n, d) and y (n,).
    Here n >= q, and those weights are unique.

    Return the network's outputs for the rows of X (m, d), shape (m,).

    >>> X_train, y = np.array([[0.0], [1.0]]), np.array([1.0, 3.0])
    >>> X = np.array([[0.0], [0.5]])
    >>> np.round(rbf_network(X_train, y, X_train, np.array([1.0, 1.0]), X), 4).tolist()
    [1.0, 2.2774]
    """

    def hidden(points: np.ndarray) -> np.ndarray:
        squared_distances = ((points[:, None] - centers) ** 2).sum(axis=2)
        return np.exp(-betas * squared_distances)

    # With the hidden layer fixed, the output is linear in its weights.
    weights = np.linalg.lstsq(hidden(X_train), y)[0]
    return hidden(X) @ weights


def art1(
    patterns: np.ndarray, vigilance: float, beta: float, passes: int
) -> tuple[np.ndarray, np.ndarray]:
    """Cluster binary patterns by adaptive resonance (ART1, with fast learning).

    patterns (n, d) holds the integers 0 and 1, and every row has a 1. Write |x| for the
    number of ones in x. Start with no categories, and go through the rows in order,
    passes >= 1 times. For a row x:

    1. Rank the prototypes w by |x AND w| / (beta + |w|), highest first; on a tie the older
       goes first. beta > 0.
    2. The first of them with |x AND w| / |x| >= vigilance resonates, and becomes x AND w.
       Those that fail this test are reset: passed over, unchanged. 0 < vigilance <= 1.
    3. If none resonates, x becomes the prototype of a new category.

    Return (labels, prototypes): each row's category in the last pass, shape (n,), with
    categories numbered from 0 as they arise; and the final prototypes, shape (k, d).

    >>> patterns = np.array([[1, 1, 0, 0], [0, 0, 1, 1], [1, 0, 0, 0]])
    >>> labels, prototypes = art1(patterns, 0.5, 0.5, 1)
    >>> np.asarray(labels).tolist(), np.asarray(prototypes).tolist()
    ([0, 1, 0], [[1, 0, 0, 0], [0, 0, 1, 1]])
    """
    prototypes: list[np.ndarray] = []
    labels = np.zeros(len(patterns), dtype=int)
    for _ in range(passes):
        for row, x in enumerate(patterns):
            choice = np.array([(x @ w) / (beta + w.sum()) for w in prototypes])
            for k in np.argsort(-choice, kind="stable"):
                if (x @ prototypes[k]) / x.sum() >= vigilance:
                    prototypes[k] = x & prototypes[k]
                    labels[row] = k
                    break
            else:  # every category was reset
                labels[row] = len(prototypes)
                prototypes.append(x)
    return labels, np.array(prototypes)


def som(weights: np.ndarray, X: np.ndarray, rates: np.ndarray, radii: np.ndarray) -> np.ndarray:
    """Train a self-organising map.

    weights (rows, columns, d) holds the starting vector of each unit of a grid. Epoch t
    uses rates[t] and radii[t] > 0, and goes through the rows of X (n, d) in order. For a
    row x, the winner is the unit whose vector is nearest to x (Euclidean; on a tie, the
    first when the grid is read row by row). Then every unit moves its vector w by

        rate * exp(-g^2 / (2 radius^2)) * (x - w),

    where g is the Euclidean distance between its (row, column) and the winner's.
    Return the trained weights, in the same shape.

    >>> weights = np.array([[[0.0], [4.0]]])
    >>> np.round(som(weights, np.array([[1.0]]), np.array([0.5]), np.array([1.0])), 4).tolist()
    [[[0.5], [3.0902]]]
    """
    rows, columns = np.indices(weights.shape[:2])
    for rate, radius in zip(rates, radii, strict=True):
        for x in X:
            distances = ((weights - x) ** 2).sum(axis=2)
            row, column = np.unravel_index(distances.argmin(), distances.shape)
            # Neighbours are neighbours on the grid, wherever their vectors lie.
            grid_squared = (rows - row) ** 2 + (columns - column) ** 2
            pull = rate * np.exp(-grid_squared / (2 * radius**2))
            weights = weights + pull[:, :, None] * (x - weights)
    return weights


def cascade_correlation(
    X: np.ndarray, y: np.ndarray, pools: list[np.ndarray], rate: float, steps: int
) -> tuple[list[np.ndarray], np.ndarray]:
    """Grow a cascade-correlation network, one hidden unit for each pool of candidates.

    The features F start as a column of ones followed by X (n, d). The network's output is
    F @ w, with w fitted to y (n,) by least squares (it is unique here). pools[k], of shape
    (candidates, 1 + d + k), holds the starting weights of the candidates for unit k.
    For each pool in turn:

    1. Fit w, and take the residuals e = y - F @ w.
    2. A candidate with weights v has the values h = tanh(F @ v), and the score
       S = |sum_i (h_i - mean(h)) (e_i - mean(e))|. Train each candidate by `steps` >= 0
       steps of gradient ascent, v + rate * dS/dv, with e held fixed.
    3. Freeze the candidate whose score is now highest (there are no ties), and append its
       values to F as the last column.

    Return (units, w): the list of the frozen weight vectors, and w fitted to the final F,
    shape (1 + d + len(pools),). pools may be empty.

    >>> X, y = np.array([[-1.0], [0.0], [1.0], [2.0]]), np.array([1.0, 0.0, 1.0, 4.0])
    >>> units, w = cascade_correlation(X, y, [np.array([[1.0, 1.0], [0.0, 0.5]])], 0.1, 1)
    >>> np.round(units[0], 3).tolist(), np.round(w, 3).tolist()
    ([0.948, 1.105], [2.976, 2.609, -4.367])
    """
    F = np.column_stack([np.ones(len(X)), X])
    units = []
    for pool in pools:
        # Least squares with a column of ones leaves residuals of mean 0, so S is |e . h|.
        e = y - F @ np.linalg.lstsq(F, y)[0]
        V = pool  # the candidates train side by side, a row each
        for _ in range(steps):
            H = np.tanh(V @ F.T)
            signs = np.sign(H @ e)[:, None]
            V = V + rate * signs * (e * (1 - H**2)) @ F
        scores = np.abs(np.tanh(V @ F.T) @ e)
        winner = V[scores.argmax()]
        units.append(winner)
        F = np.column_stack([F, np.tanh(F @ winner)])
    return units, np.linalg.lstsq(F, y)[0]


def elman_forward(
    X: np.ndarray,
    h0: np.ndarray,
    W_in: np.ndarray,
    W_context: np.ndarray,
    b_hidden: np.ndarray,
    W_out: np.ndarray,
    b_out: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Run an Elman network over a sequence.

    X (T, d) has a row for each of T >= 1 time steps. At each step the q hidden units apply
    the sigmoid to the sum of: the row weighted by W_in (d, q), the previous hidden state
    weighted by W_context (q, q), and b_hidden (q,). W_context[i, j] leads from the old unit
    i to the new unit j. The state before the first step is h0 (q,). The outputs are linear
    in the new state, with weights W_out (q, m) and biases b_out (m,).

    Return (outputs, states), of shapes (T, m) and (T, q). h0 is not among the states.

    >>> one, zero = np.ones((1, 1)), np.zeros(1)
    >>> outputs, states = elman_forward(np.zeros((2, 1)), zero, one, one, zero, 2 * one, zero)
    >>> np.round(outputs, 4).tolist(), np.round(states, 4).tolist()
    ([[1.0], [1.2449]], [[0.5], [0.6225]])
    """
    states = np.zeros((len(X), len(h0)))
    h = h0
    for t, x in enumerate(X):
        z = x @ W_in + h @ W_context + b_hidden
        h = 1 / (1 + np.exp(-z))
        states[t] = h
    return states @ W_out + b_out, states


def elman_gradients(
    X: np.ndarray,
    Y: np.ndarray,
    h0: np.ndarray,
    W_in: np.ndarray,
    W_context: np.ndarray,
    b_hidden: np.ndarray,
    W_out: np.ndarray,
    b_out: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The gradient of an Elman network's error, by backpropagation through time.

    Y (T, m) holds a target for each output at each step. The other arguments are as in
    `elman_forward`. E is half the sum, over all steps and outputs, of (output - target)^2;
    it is not divided by T. Follow every error back to the first step. h0 is a constant.

    Return the gradients of E in (W_in, W_context, b_hidden, W_out, b_out), in that order,
    each in the shape of its parameter.

    >>> one, zero = np.ones((1, 1)), np.zeros(1)
    >>> X, Y = np.array([[2.0], [0.0]]), np.array([[0.5], [0.0]])
    >>> gradients = elman_gradients(X, Y, zero, 0 * one, one, zero, one, zero)
    >>> [np.round(gradient, 4).tolist() for gradient in gradients]
    [[[0.0731]], [[0.0731]], [0.1829], [[0.3875]], [0.6225]]
    """
    outputs, states = elman_forward(X, h0, W_in, W_context, b_hidden, W_out, b_out)
    errors = outputs - Y
    deltas = np.zeros(states.shape)
    from_future = np.zeros(len(h0))
    for t in reversed(range(len(X))):
        # A state acts on E through its own output, and through the next state.
        blame = errors[t] @ W_out.T + from_future
        deltas[t] = blame * states[t] * (1 - states[t])
        from_future = deltas[t] @ W_context.T
    before = np.vstack([h0, states[:-1]])
    # The same weights serve at every step, so their gradients add up over the steps.
    return X.T @ deltas, before.T @ deltas, deltas.sum(0), states.T @ errors, errors.sum(0)


def hopfield(patterns: np.ndarray, probe: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Store patterns in a Hopfield network, and recall from a probe.

    patterns (p, d) and probe (d,) hold the integers -1 and 1. The weight W[i, j] is the sum
    over the patterns of x[i] * x[j], not divided by anything, and the diagonal is 0.

    Start from the probe, and update the units one at a time in the order 0, 1, ..., d - 1,
    each seeing the latest state. A unit takes the sign of its weighted input, and keeps its
    value if that input is 0. Repeat until a whole sweep changes nothing.

    Return (W, the final state), of shapes (d, d) and (d,).

    >>> W, state = hopfield(np.array([[1, -1, 1]]), np.array([1, 1, 1]))
    >>> np.asarray(W).tolist(), np.asarray(state).tolist()
    ([[0, -1, 1], [-1, 0, -1], [1, -1, 0]], [1, -1, 1])
    """
    W = patterns.T @ patterns
    np.fill_diagonal(W, 0)
    state = probe.copy()
    changed = True
    while changed:  # every flip lowers the energy, so this ends
        changed = False
        for i in range(len(state)):
            if state[i] * (W[i] @ state) < 0:  # the unit disagrees with its input
                state[i] = -state[i]
                changed = True
    return W, state


def boltzmann_gradient(
    W: np.ndarray, b: np.ndarray, V: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The exact gradient of a small Boltzmann machine's log-likelihood.

    The machine has N <= 8 units, each 0 or 1, and any two may be linked. W (N, N) is
    symmetric with a zero diagonal, and b (N,) holds the biases; no entry is larger than 10
    in size. The probability of a state s is proportional to

        exp(sum over the pairs i < j of W[i, j] s[i] s[j] + b . s).

    The rows of V (n, d) hold the integers 0 and 1, and may repeat. They are observations of
    the first d units, 1 <= d <= N. The other units, if there are any, are hidden. L is the
    mean over the rows of ln P(row), where P(row) is the total probability of the states
    that start with that row. Sum over the states exactly, without sampling.

    Return (dL/dW, dL/db), of shapes (N, N) and (N,). A pair of units has one weight: put
    the whole slope of L in it at both [i, j] and [j, i], and zeros on the diagonal.

    >>> dW, db = boltzmann_gradient(np.zeros((2, 2)), np.zeros(2), np.array([[1]]))
    >>> (np.round(dW, 4) + 0.0).tolist(), (np.round(db, 4) + 0.0).tolist()
    ([[0.0, 0.25], [0.25, 0.0]], [0.5, 0.0])
    """
    states = np.array(list(np.ndindex((2,) * len(b))))
    # s W s counts every pair twice.
    weights = np.exp((states @ W * states).sum(axis=1) / 2 + states @ b)

    def mean_products(chances: np.ndarray) -> np.ndarray:
        return states.T @ (states * chances[:, None]) / chances.sum()

    # To clamp the visible units is to rule out the states that disagree with the row.
    agrees = [(states[:, : len(row)] == row).all(axis=1) for row in V]
    clamped = np.mean([mean_products(weights * allowed) for allowed in agrees], axis=0)
    gap = clamped - mean_products(weights)
    db = gap.diagonal().copy()  # s[i] s[i] is s[i]
    return gap - np.diag(db), db


def rbm_update(
    rbm: tuple[np.ndarray, np.ndarray, np.ndarray], V: np.ndarray, noise: np.ndarray, rate: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """One step of contrastive divergence (CD-1) for a restricted Boltzmann machine.

    rbm is (W, a, b): weights (d, q), visible biases (d,) and hidden biases (q,). V (n, d) is
    a batch with values from 0 to 1. noise (n, q) holds uniform random numbers from 0 to 1,
    so draw none yourself.

    1. P: the hidden units' probabilities given V.
    2. H: a sample of the hidden units, 1 where noise < P, else 0.
    3. V2: the visible units' probabilities given H, not sampled.
    4. P2: the hidden units' probabilities given V2.

    Each parameter grows by rate times a mean over the batch: W[i, j] by that of
    V[:, i] P[:, j] - V2[:, i] P2[:, j], a by that of V - V2, and b by that of P - P2.
    Return the new (W, a, b).

    >>> rbm = np.zeros((2, 1)), np.zeros(2), np.zeros(1)
    >>> W, a, b = rbm_update(rbm, np.array([[1.0, 0.0]]), np.array([[0.3]]), 1.0)
    >>> np.asarray(W).tolist(), np.asarray(a).tolist(), np.asarray(b).tolist()
    ([[0.25], [-0.25]], [0.5, -0.5], [0.0])
    """
    W, a, b = rbm
    P = 1 / (1 + np.exp(-(V @ W + b)))
    H = (noise < P).astype(float)
    V2 = 1 / (1 + np.exp(-(H @ W.T + a)))
    P2 = 1 / (1 + np.exp(-(V2 @ W + b)))
    # Make the data more likely, and the machine's own reconstruction less so.
    return (
        W + rate * (V.T @ P - V2.T @ P2) / len(V),
        a + rate * (V - V2).mean(axis=0),
        b + rate * (P - P2).mean(axis=0),
    )


def deep_belief_pretrain(
    rbms: list[tuple[np.ndarray, np.ndarray, np.ndarray]],
    V: np.ndarray,
    noises: list[np.ndarray],
    rate: float,
) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Pre-train a deep belief network greedily, one layer after another.

    rbms lists the starting (W, a, b) of one or more machines, the lowest first; each has as
    many visible units as the one below has hidden units. The lowest is trained on V (n, d).

    noises[k] has shape (epochs, n, hidden units of machine k), and epochs may differ between
    machines. Machine k takes one `rbm_update` on all of its data for each noises[k][epoch],
    in order. Once it is trained, its hidden probabilities for that data (not samples) are
    the data of the next machine.

    Return the list of the trained (W, a, b).

    >>> rbms = [(np.zeros((1, 1)), np.zeros(1), np.zeros(1))] * 2
    >>> trained = deep_belief_pretrain(rbms, np.ones((1, 1)), [np.zeros((1, 1, 1))] * 2, 1.0)
    >>> [np.round(W, 4).tolist() for W, a, b in trained]
    [[[0.25]], [[0.0311]]]
    """
    trained = []
    for rbm, epochs in zip(rbms, noises, strict=True):
        for noise in epochs:
            rbm = rbm_update(rbm, V, noise, rate)
        trained.append(rbm)
        W, _, b = rbm
        V = 1 / (1 + np.exp(-(V @ W + b)))
    return trained


def deep_belief_finetune(
    rbms: list[tuple[np.ndarray, np.ndarray, np.ndarray]],
    head: tuple[np.ndarray, np.ndarray],
    V: np.ndarray,
    labels: np.ndarray,
    rate: float,
    epochs: int,
) -> list[tuple[np.ndarray, np.ndarray]]:
    """Turn a deep belief network into a classifier, and train all of it on labels.

    rbms lists one or more (W, a, b), the lowest first, as `deep_belief_pretrain` returns
    them. Each becomes a sigmoid layer that computes the machine's hidden probabilities;
    nothing is sampled. head is a pair (W, b): a linear layer on top, whose sums are the
    scores of `softmax_cross_entropy`. E is that function's mean loss for the data V (n, d)
    and the labels (n,).

    In each of the epochs >= 0, every layer takes one step of size rate down the gradient of
    E, on all the rows at once. All the gradients come from the weights before that step.

    Return the trained layers: a list of len(rbms) + 1 pairs (W, b), with the head last.

    >>> rbms = [(np.zeros((1, 1)), np.ones(1), np.zeros(1))]
    >>> head = np.array([[2.0, 0.0]]), np.array([0.0, 1.0])
    >>> hidden, top = deep_belief_finetune(rbms, head, np.ones((1, 1)), np.array([0]), 1.0, 1)
    >>> [np.round(part, 4).tolist() for part in hidden]
    [[[0.25]], [0.25]]
    >>> [np.round(part, 4).tolist() for part in top]
    [[[2.25, -0.25]], [0.5, 0.5]]
    """
    layers = [(W, b) for W, a, b in rbms] + [head]  # the visible biases serve only going down
    for _ in range(epochs):
        activations = forward(layers[:-1], V)
        scores = activations[-1] @ layers[-1][0] + layers[-1][1]
        delta = softmax_cross_entropy(scores, labels)[1]
        for k in reversed(range(len(layers))):
            (W, b), A = layers[k], activations[k]
            layers[k] = W - rate * (A.T @ delta), b - rate * delta.sum(axis=0)
            delta = (delta @ W.T) * A * (1 - A)  # with W as it was before the step
    return layers
