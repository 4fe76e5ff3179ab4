"""Hidden checks for the chapter on neural networks."""

from itertools import pairwise

import numpy as np

from grader.checks import public

from ..reference import neural_networks
from .rules import computes_xor, error_at_age, is_cascade, one_more_epoch


def normal(rng, *shape):
    return rng.normal(size=shape).round(2)


def between(rng, low, high, shape=None):
    return np.round(rng.uniform(low, high, shape), 2)


def bits(*rows):
    return np.array([[int(bit) for bit in row] for row in rows])


def mp_neuron_cases(rng):
    table = bits("00", "01", "10", "11")
    yield public(table, np.array([1.0, 1.0]), 2.0)  # AND, with the threshold just reached
    yield public(bits("0", "1"), np.array([-1.0]), -0.5)  # NOT
    yield table, np.array([1.0, 1.0]), 0.5
    yield table, np.array([2.0, -1.0]), 0.0
    yield table[:1], np.zeros(2), 0.0
    for n in range(2, 20):
        d = rng.integers(1, 5)
        # Halves add up exactly, so that equality means the same in every order of summation.
        yield rng.integers(-2, 3, (n, d)), rng.integers(-4, 5, d) / 2, rng.integers(-4, 5) / 2


def test_mp_neuron(student):
    student.mp_neuron.check(mp_neuron_cases)


def xor_network_cases(rng):
    yield public(0, 1)
    yield public(-1, 1)
    yield public(2, 5)
    yield from [(-1, 0), (1, 2), (-7, -3), (19, 20), (-20, -19), (-20, 20)]
    for _ in range(13):
        yield tuple(sorted(rng.choice(np.arange(-20, 21), 2, replace=False).tolist()))


def test_xor_network(student):
    student.xor_network.check(xor_network_cases, computes_xor)


def hebb_update_cases(rng):
    yield public(np.eye(2), np.array([1.0, -1.0]), np.array([2.0, 0.0]), 0.5)
    yield public(np.zeros((3, 2)), np.array([1.0, 0.0, 2.0]), np.array([1.0, -1.0]), 0.1)
    yield np.ones((1, 1)), np.array([-2.0]), np.array([-3.0]), 1.0
    yield np.ones((2, 1)), np.zeros(2), np.array([1.0]), 1.0
    for k in range(18):
        d, m = rng.integers(1, 3 + k // 4, 2)
        yield normal(rng, d, m), normal(rng, d), normal(rng, m), between(rng, 0.05, 1)


def test_hebb_update(student):
    student.hebb_update.check(hebb_update_cases)


def lms_update_cases(rng):
    yield public(np.array([1.0, 0.0]), 0.5, np.array([1.0, 2.0]), 3.5, 0.25)
    yield public(np.array([2.0]), 1.0, np.array([3.0]), -1.0, 0.1)
    yield np.array([1.0, 1.0]), 1.0, np.array([1.0, 2.0]), 4.0, 0.5  # no error
    yield np.array([1.0, -1.0]), 0.0, np.zeros(2), 2.0, 0.5
    for k in range(18):
        d = 1 + k // 3
        b, target = normal(rng, 2).tolist()
        yield normal(rng, d), b, normal(rng, d), target, between(rng, 0.05, 0.9)


def test_lms_update(student):
    student.lms_update.check(lms_update_cases)


def parameter_count_cases(rng):
    yield public([2, 3, 1])
    yield public([4, 5, 3, 2])
    yield [1, 1]
    yield [3, 2]
    yield [784, 100, 10]
    for k in range(17):
        yield rng.integers(1, 30, 2 + k // 3).tolist()


def test_parameter_count(student):
    student.parameter_count.check(parameter_count_cases)


def network(rng, sizes, n):
    """Layers of the given sizes, with n samples and their targets."""
    layers = [(normal(rng, d, q), normal(rng, q)) for d, q in pairwise(sizes)]
    return layers, normal(rng, n, sizes[0]), between(rng, 0, 1, (n, sizes[-1]))


def networks(rng):
    yield network(rng, [1, 1], 1)
    yield network(rng, [1, 1, 1], 1)
    yield network(rng, [2, 2, 2], 2)  # all square: a transposed matrix raises no error
    yield [(np.zeros((2, 2)), np.zeros(2))] * 2, np.eye(2), np.eye(2)
    for k in range(16):
        yield network(rng, rng.integers(1, 5, 2 + k // 5), rng.integers(1, 6))


def forward_cases(rng):
    yield public(*network(rng, [2, 1], 1)[:2])
    yield public(*network(rng, [2, 3, 1], 2)[:2])
    for layers, X, _ in networks(rng):
        yield layers, X


def test_forward(student):
    student.forward.check(forward_cases)


def backprop_cases(rng):
    yield public(*network(rng, [2, 1], 1))
    yield public(*network(rng, [1, 2, 2], 3))
    yield from networks(rng)


def test_backprop(student):
    student.backprop.check(backprop_cases)


def train_network_cases(rng):
    yield public(*network(rng, [1, 1], 2), 0.5, 1, 1, 0.0)
    yield public(*network(rng, [2, 2, 1], 3), 0.5, 2, 2, 0.1)
    yield *network(rng, [1, 1], 1), 0.5, 0, 1, 0.1
    yield *network(rng, [1, 1], 1), 0.5, 1, 1, 0.2
    yield *network(rng, [2, 1], 3), 1.0, 2, 3, 0.0
    yield *network(rng, [2, 1], 3), 1.0, 2, 10, 0.1
    for k in range(15):
        n = 2 + k // 3
        batch_size = [1, n, n // 2 + 1][k % 3]
        rate, decay = between(rng, 0.2, 1.5), between(rng, 0.01, 0.2) * (k % 4 > 0)
        sizes = rng.integers(1, 4, 2 + k // 6)
        yield *network(rng, sizes, n), rate, int(rng.integers(1, 4)), batch_size, decay


def test_train_network(student):
    student.train_network.check(train_network_cases)


def early_stopping_cases(rng):
    def case(errors, patience, max_epochs, age=0):
        return {"age": age, "errors": errors}, one_more_epoch, error_at_age, patience, max_epochs

    yield public(*case([0.9, 0.5, 0.6, 0.4, 0.4, 0.7, 0.1], 2, 6))
    yield public(*case([0.9, 0.8, 0.7, 0.6, 0.5], 1, 3))
    yield case([0.5, 0.1], 1, 0)
    yield case([0.2, 0.5, 0.4, 0.3], 2, 3)  # training never helps
    yield case([0.5, 0.5, 0.5, 0.1], 2, 3)
    yield case([0.5, 0.0, 0.1, 0.0], 2, 5)
    yield case([0.9, 0.2, 0.8, 0.7, 0.6, 0.1], 3, 5)  # falling, but not below the best
    yield case([7.0, 5.0, 6.0], 4, 2)
    yield case([0.1, 0.1, 0.6, 0.4, 0.5], 1, 4, age=2)
    for length in range(3, 15):
        errors = (rng.integers(0, 5, length) + np.arange(length, 0, -1)) / 20
        patience, max_epochs, age = rng.integers([1, 2, 0], [4, length, 3]).tolist()
        yield case(errors.tolist(), patience, max_epochs, age)


def test_early_stopping(student):
    student.early_stopping.check(early_stopping_cases)


def softmax_cross_entropy_cases(rng):
    yield public(np.array([[2.0, 1.0, 0.0]]), np.array([1]))
    yield public(np.array([[1.0, 0.0, -1.0], [0.5, 0.5, 2.0]]), np.array([0, 2]))
    yield np.zeros((1, 2)), np.array([0])
    yield normal(rng, 3, 3), np.array([2, 0, 0])  # square: a wrong axis raises no error
    yield normal(rng, 2, 4), np.array([1, 1])  # the last classes do not occur
    for k in range(16):
        n, classes = 1 + k // 3, rng.integers(2, 6)
        yield 2 * normal(rng, n, classes), rng.integers(0, classes, n)
    yield public(np.array([[1000.0, 999.0]]), np.array([1]))
    yield public(np.array([[500.0, -500.0]]), np.array([1]))  # a probability that rounds to 0
    yield np.array([[1000.0, 998.0, 0.0], [-1000.0, -999.0, -997.0]]), np.array([1, 0])


def test_softmax_cross_entropy(student):
    student.softmax_cross_entropy.check(softmax_cross_entropy_cases)


def relu_backprop_cases(rng):
    def case(sizes, n, keep):
        """Some gradient reaches the lowest layer, and no sum is so near 0 that rounding counts."""
        while True:
            layers, X, _ = network(rng, sizes, n)
            masks = [1.0 * (rng.random((n, q)) < keep) for q in sizes[1:-1]]
            A, nearest = X, np.inf
            for (W, b), mask in zip(layers, masks, strict=False):
                nearest = min(nearest, np.abs(A @ W + b).min())
                A = np.maximum(A @ W + b, 0) * mask / keep
            arguments = layers, X, rng.integers(0, sizes[-1], n), masks, keep
            lowest = neural_networks.relu_backprop(*arguments)[0][0]
            if nearest > 1e-3 and A.max() < 8 and np.abs(lowest).max() > 0.01:
                return arguments

    yield public(*case([1, 2, 2], 1, 1.0))
    yield public(*case([2, 3, 2], 2, 0.5))
    yield case([2, 2], 2, 0.5)  # no hidden layer
    # The first hidden unit's sum is exactly 0.
    layers = [(np.ones((1, 2)), np.array([-1.0, 0.0])), (np.eye(2), np.zeros(2))]
    yield layers, np.ones((1, 1)), np.array([0]), [np.ones((1, 2))], 1.0
    yield case([2, 2, 2, 2], 2, 0.8)  # all square
    for k in range(17):
        sizes = [int(rng.integers(1, 4)), *rng.integers(2, 5, 2 + k // 6).tolist()]
        yield case(sizes, rng.integers(2, 5), [0.5, 0.8, 0.75, 1.0][k % 4])


def test_relu_backprop(student):
    student.relu_backprop.check(relu_backprop_cases)


def well_conditioned(features):
    """Whether every sound way to solve least squares on these columns gives the same digits."""
    return np.linalg.svd(features, compute_uv=False)[-1] > 0.2


def rbf_network_cases(rng):
    def case(n, q, d):
        while True:
            X_train, betas = 2 * normal(rng, n, d), between(rng, 0.2, 1.5, q)
            centers = (X_train[:q] + 0.3 * normal(rng, q, d)).round(2)
            if well_conditioned(np.exp(-betas * ((X_train[:, None] - centers) ** 2).sum(axis=2))):
                X = (X_train[rng.integers(0, n, 3)] + 0.4 * normal(rng, 3, d)).round(2)
                return X_train, normal(rng, n), centers, betas, X

    yield public(*case(2, 2, 1))
    yield public(*case(4, 2, 2))
    yield case(1, 1, 1)
    corners = bits("00", "01", "10", "11").astype(float)
    yield corners, np.array([0.0, 1.0, 1.0, 0.0]), corners, np.full(4, 2.0), corners[:1] + 0.25
    for k in range(17):
        yield case(3 + k // 2, 1 + k % 3 + k // 9, rng.integers(1, 4))


def test_rbf_network(student):
    student.rbf_network.check(rbf_network_cases)


def art1_cases(rng):
    # With these betas two prototypes tie only if both of their counts agree.
    yield public(bits("1100", "0011", "1000"), 0.5, 0.37, 1)
    yield public(bits("1000000", "0111110", "1111000"), 0.75, 0.37, 1)  # a reset
    yield bits("1"), 1.0, 0.37, 2
    yield bits("110", "110", "011"), 1.0, 0.37, 1
    yield bits("1100", "0011", "0110"), 0.5, 0.37, 1  # a tie
    yield bits("1000", "0100", "0010", "0001", "0011"), 0.5, 0.37, 1  # a tie that a sort can upset
    yield bits("1110", "1000"), 0.75, 0.37, 2  # the first row moves in the second pass
    yield bits("111100", "000111", "001110"), 0.5, 0.37, 1  # the younger ranks higher
    yield bits("10000", "01111", "11110"), 0.25, 0.37, 1
    yield bits("10000", "01111", "11110"), 0.25, 2.13, 1  # beta decides
    for k in range(14):
        n, d = 3 + k // 2, 4 + k // 4
        patterns = rng.integers(0, 2, (n, d))
        patterns[np.arange(n), rng.integers(0, d, n)] = 1
        yield patterns, rng.integers(2, 8) / 8, rng.choice([0.37, 1.13, 2.13]), 1 + k % 3


def test_art1(student):
    student.art1.check(art1_cases)


def som_cases(rng):
    half, one = np.array([0.5]), np.array([1.0])
    yield public(np.array([[[0.0], [4.0]]]), np.array([[1.0]]), half, one)
    rates, radii = np.array([0.5, 0.2]), np.array([1.5, 0.5])
    yield public(normal(rng, 2, 3, 2), normal(rng, 2, 2), rates, radii)
    yield np.zeros((1, 1, 1)), np.array([[2.0], [4.0]]), half, one
    yield np.array([[[5.0], [0.0]], [[2.0], [7.0]]]), np.array([[1.0]]), half, one  # a tie
    # The nearest unit is another one by Manhattan distance, and by the dot product.
    yield np.array([[[4.0, 1.0]], [[-1.0, -1.0]]]), np.array([[1.0, 1.0]]), half, one
    for k in range(16):
        rows, columns = rng.integers(1, 3 + k // 6, 2)
        d, epochs = 1 + k % 3, 1 + k // 6
        X = rng.normal(size=(2 + k // 4, d))  # unrounded, so that no two distances tie
        rates, radii = between(rng, 0.1, 0.6, epochs), between(rng, 0.5, 2, epochs)
        yield rng.normal(size=(rows, columns, d)), X, rates, radii


def test_som(student):
    student.som.check(som_cases)


def cascade_correlation_cases(rng):
    def case(d, units, candidates, steps):
        while True:
            n = 4 + 2 * (d + units)
            X, y = 2 * normal(rng, n, d), normal(rng, n)
            pools = [rng.normal(size=(candidates, 1 + d + k)) for k in range(units)]
            arguments = X, y, pools, between(rng, 0.05, 0.3), steps
            F = np.column_stack([np.ones(n), X])
            for unit in neural_networks.cascade_correlation(*arguments)[0]:
                F = np.column_stack([F, np.tanh(F @ unit)])
            if well_conditioned(F):
                return arguments

    X, y = np.array([[-1.0], [0.0], [1.0], [2.0]]), np.array([1.0, 0.0, 1.0, 4.0])
    yield public(X, y, [np.array([[1.0, 1.0], [0.0, 0.5]])], 0.1, 1)
    yield public(*case(1, 2, 2, 2))
    yield X, y, [], 0.1, 3
    # The best candidate is the last one, and its covariance is negative.
    yield X, y, [np.array([[-1.0, 0.5], [1.0, 1.0]])], 0.1, 0
    yield X, y, [np.array([[1.0, 1.0], [0.3, 0.5], [-0.5, 1.0]])], 0.5, 4
    for k in range(16):
        yield case(1 + k % 2, 1 + k // 6, 1 + k % 3, 1 + k % 4)


def test_cascade_correlation(student):
    student.cascade_correlation.check(cascade_correlation_cases, is_cascade)


def elman_forward_cases(rng):
    def case(T, d, q, m):
        shapes = [(T, d), (q,), (d, q), (q, q), (q,), (q, m), (m,)]
        return tuple(normal(rng, *shape) for shape in shapes)

    yield public(*case(2, 1, 1, 1))
    yield public(*case(3, 1, 2, 1))
    yield case(1, 1, 1, 1)
    yield case(2, 2, 2, 2)
    for k in range(17):
        yield case(1 + k // 2, *rng.integers(1, 5, 3))


def test_elman_forward(student):
    student.elman_forward.check(elman_forward_cases)


def elman_gradients_cases(rng):
    def case(T, d, q, m):
        shapes = [(T, d), (T, m), (q,), (d, q), (q, q), (q,), (q, m), (m,)]
        return tuple(normal(rng, *shape) for shape in shapes)

    yield public(*case(1, 1, 1, 1))
    yield public(*case(3, 1, 2, 1))
    yield case(2, 1, 1, 1)
    yield case(2, 2, 2, 2)  # all square
    for k in range(17):
        yield case(1 + k // 2, *rng.integers(1, 5, 3))


def test_elman_gradients(student):
    student.elman_gradients.check(elman_gradients_cases)


def hopfield_cases(rng):
    def case(probe, *patterns):
        return 2 * bits(*patterns) - 1, 2 * bits(probe)[0] - 1

    yield public(*case("111", "101"))
    yield public(*case("10", "11"))  # updating both at once would swap them for ever
    yield case("0", "1")
    yield case("10", "11", "10")  # all weights are 0
    yield case("1010", "1010", "1100")
    yield case("000", "110", "110", "101")  # one sweep is not enough
    yield case("1000101", "0011100", "0011001", "1111001", "0110110", "0001011")  # nor are three
    for d in range(3, 19):
        yield rng.choice([-1, 1], (1 + d // 4, d)), rng.choice([-1, 1], d)


def test_hopfield(student):
    student.hopfield.check(hopfield_cases)


def boltzmann_gradient_cases(rng):
    def case(units, V):
        upper = np.triu(normal(rng, units, units), 1)
        return upper + upper.T, normal(rng, units), V

    yield public(*case(2, bits("11", "10")))  # no hidden unit
    yield public(*case(3, bits("10", "01", "10")))
    yield case(1, bits("1"))
    yield case(2, bits("0"))
    yield case(4, bits("11", "11", "01"))  # two hidden units, linked to each other
    for k in range(16):
        units = 2 + k // 4
        yield case(units, rng.integers(0, 2, (rng.integers(1, 5), rng.integers(1, units + 1))))


def test_boltzmann_gradient(student):
    student.boltzmann_gradient.check(boltzmann_gradient_cases)


def machine(rng, d, q):
    return normal(rng, d, q), normal(rng, d), normal(rng, q)


def noise(rng, *shape):
    # Never 0.5, the only round number that a probability could equal.
    return (2 * rng.integers(0, 100, shape) + 1) / 200


def visible(rng, n, d, binary):
    return rng.integers(0, 2, (n, d)).astype(float) if binary else between(rng, 0, 1, (n, d))


def rbm_update_cases(rng):
    def case(n, d, q, binary):
        V = visible(rng, n, d, binary)
        return machine(rng, d, q), V, noise(rng, n, q), between(rng, 0.1, 1)

    blank = np.zeros((2, 1)), np.zeros(2), np.zeros(1)
    yield public(blank, np.array([[1.0, 0.0]]), np.array([[0.3]]), 1.0)
    yield public(*case(3, 3, 2, binary=True))
    yield (np.ones((1, 1)), np.zeros(1), -np.ones(1)), np.ones((1, 1)), np.array([[0.5]]), 1.0
    yield case(1, 1, 1, binary=True)
    yield case(2, 2, 2, binary=False)
    for k in range(17):
        yield case(*rng.integers(1, 4 + k // 6, 3), binary=k % 2)


def test_rbm_update(student):
    student.rbm_update.check(rbm_update_cases)


def deep_belief_pretrain_cases(rng):
    def case(n, sizes, epochs):
        rbms = [machine(rng, d, q) for d, q in pairwise(sizes)]
        noises = [noise(rng, count, n, q) for count, q in zip(epochs, sizes[1:], strict=True)]
        return rbms, visible(rng, n, sizes[0], n % 2), noises, between(rng, 0.2, 1)

    yield public(*case(1, [2, 1, 1], [1, 1]))
    yield public(*case(3, [2, 2, 1], [3, 2]))
    yield case(1, [1, 1], [1])
    yield case(2, [2, 2, 2], [2, 2])
    for k in range(17):
        depth = 1 + k // 6
        yield case(rng.integers(1, 5), rng.integers(1, 4, depth + 1), rng.integers(1, 4, depth))


def test_deep_belief_pretrain(student):
    student.deep_belief_pretrain.check(deep_belief_pretrain_cases)


def deep_belief_finetune_cases(rng):
    def case(n, sizes, epochs):
        rbms = [machine(rng, d, q) for d, q in pairwise(sizes[:-1])]
        head = normal(rng, *sizes[-2:]), normal(rng, sizes[-1])
        V, labels = visible(rng, n, sizes[0], binary=False), rng.integers(0, sizes[-1], n)
        return rbms, head, V, labels, between(rng, 0.3, 1.5), epochs

    yield public(*case(1, [2, 1, 2], 1))
    yield public(*case(3, [2, 2, 1, 2], 2))
    yield case(1, [2, 2, 2], 0)
    yield case(2, [2, 2, 2, 2], 1)  # all square: the wrong biases raise no error
    for k in range(17):
        sizes = [*rng.integers(1, 4, 2 + k // 6), rng.integers(2, 5)]
        yield case(rng.integers(1, 5), sizes, 1 + k % 3)


def test_deep_belief_finetune(student):
    student.deep_belief_finetune.check(deep_belief_finetune_cases)
