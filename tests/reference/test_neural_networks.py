"""The neural networks, held against scikit-learn, finite differences and defining properties."""

from itertools import pairwise, product

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.cluster.vq import kmeans2
from scipy.interpolate import RBFInterpolator
from scipy.optimize import approx_fprime
from scipy.special import expit, log_softmax, logsumexp, softmax
from sklearn.linear_model import SGDRegressor
from sklearn.metrics import log_loss
from sklearn.neural_network import MLPClassifier

from reference import neural_networks as nn

CORNERS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
XOR = np.array([0, 1, 1, 0])


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def random_layers(rng, sizes):
    return [(rng.normal(size=(d, q)), rng.normal(size=q)) for d, q in pairwise(sizes)]


def flat(layers):
    return np.concatenate([part.ravel() for layer in layers for part in layer])


def objective_slope(layers, X, Y, decay=0.0):
    """The gradient of the training objective, by finite differences."""

    def objective(numbers):
        A, penalty = X, 0.0
        for W, b in layers:
            weights, biases, numbers = np.split(numbers, [W.size, W.size + b.size])
            A = expit(A @ weights.reshape(W.shape) + biases)
            penalty += decay / 2 * weights @ weights
        return ((A - Y) ** 2).sum() / 2 / len(X) + penalty

    return approx_fprime(flat(layers), objective)


@pytest.mark.parametrize(("threshold", "gate"), [(2, np.all), (1, np.any)])
def test_a_neuron_is_a_logic_gate(threshold, gate):
    assert_array_equal(nn.mp_neuron(CORNERS, np.ones(2), threshold), gate(CORNERS, axis=1))


def test_the_xor_network_is_right_for_all_levels():
    for off in range(-20, 20):
        for on in range(off + 1, 21):
            W, thresholds, v, threshold = nn.xor_network(off, on)
            hidden = np.where(CORNERS, on, off) @ W >= thresholds
            assert (hidden @ v >= threshold).tolist() == XOR.tolist()


def test_hebbs_rule_associates_orthonormal_keys_with_their_values(rng):
    keys, values = np.linalg.qr(rng.normal(size=(4, 4)))[0], rng.normal(size=(4, 2))
    W = np.zeros((4, 2))
    for key, value in zip(keys, values, strict=True):
        W = nn.hebb_update(W, key, value, 0.5)
    assert_allclose(keys @ W, values / 2)


def test_lms_is_stochastic_gradient_descent(rng):
    X, y = rng.normal(size=(10, 3)), rng.normal(size=10)
    oracle = SGDRegressor(penalty=None, learning_rate="constant", eta0=0.1, shuffle=False)
    oracle.partial_fit(X, y)
    w, b = np.zeros(3), 0.0
    for x, target in zip(X, y, strict=True):
        w, b = nn.lms_update(w, b, x, target, 0.1)
    assert_allclose([*w, b], [*oracle.coef_, *oracle.intercept_])


def test_a_network_with_one_hidden_layer_has_the_books_parameter_count():
    for d, q, outputs in product([1, 2, 7], repeat=3):
        assert nn.parameter_count([d, q, outputs]) == (d + outputs + 1) * q + outputs


def test_forward_and_parameter_count_agree_with_scikit_learn(rng):
    X = rng.normal(size=(6, 3))
    oracle = MLPClassifier((4, 2), activation="logistic", random_state=0)
    oracle.partial_fit(X, [0, 1] * 3, classes=[0, 1])
    layers = list(zip(oracle.coefs_, oracle.intercepts_, strict=True))
    assert_allclose(nn.forward(layers, X)[-1][:, 0], oracle.predict_proba(X)[:, 1])
    assert nn.parameter_count([3, 4, 2, 1]) == len(flat(layers))


@pytest.mark.parametrize("sizes", [[2, 1], [3, 4, 2], [2, 3, 3, 2]])
def test_backprop_matches_finite_differences(rng, sizes):
    layers = random_layers(rng, sizes)
    X, Y = rng.normal(size=(5, sizes[0])), rng.random((5, sizes[-1]))
    assert_allclose(flat(nn.backprop(layers, X, Y)), objective_slope(layers, X, Y), atol=1e-6)


def test_an_epoch_descends_each_batchs_penalised_error_in_turn(rng):
    start = random_layers(rng, [2, 3, 2])
    X, Y = rng.normal(size=(5, 2)), rng.random((5, 2))
    layers = start
    for rows in ([0, 1, 2], [3, 4]):
        expected = flat(layers) - 0.5 * objective_slope(layers, X[rows], Y[rows], decay=0.1)
        layers = nn.train_network(layers, X[rows], Y[rows], 0.5, 1, 9, 0.1)
        assert_allclose(flat(layers), expected, atol=1e-6)
    assert_allclose(flat(nn.train_network(start, X, Y, 0.5, 1, 3, 0.1)), flat(layers))


@pytest.mark.parametrize("batch_size", [1, 3, 4])
def test_training_learns_xor(rng, batch_size):
    start = random_layers(rng, [2, 5, 1])
    layers = nn.train_network(start, CORNERS, XOR[:, None], 5.0, 600, batch_size, 0.0)
    assert_allclose(nn.forward(layers, CORNERS)[-1][:, 0], XOR, atol=0.2)


def test_early_stopping_matches_brute_force_on_every_short_curve():
    for errors, patience in product(product(range(3), repeat=5), [1, 2, 3]):
        best = [errors.index(min(errors[: epoch + 1])) for epoch in range(5)]
        stop = next((epoch for epoch in range(5) if epoch - best[epoch] == patience), 4)
        result = nn.early_stopping(0, lambda model: model + 1, errors.__getitem__, patience, 4)
        assert result == (best[stop], stop)


def test_an_rbf_network_with_a_centre_on_each_sample_is_scipys_interpolator(rng):
    X_train, y, X = rng.normal(size=(6, 2)), rng.normal(size=6), rng.normal(size=(4, 2))
    oracle = RBFInterpolator(X_train, y, kernel="gaussian", epsilon=1.5, degree=-1)
    assert_allclose(nn.rbf_network(X_train, y, X_train, np.full(6, 1.5**2), X), oracle(X))


@pytest.mark.parametrize("vigilance", [0.3, 0.6, 1.0])
def test_art1_settles_on_prototypes_that_resonate_with_their_members(rng, vigilance):
    patterns = rng.integers(0, 2, (20, 8))
    patterns = patterns[patterns.any(axis=1)]
    labels, prototypes = nn.art1(patterns, vigilance, 0.5, 8)
    assert (prototypes[labels] <= patterns).all()
    assert (prototypes[labels].sum(axis=1) >= vigilance * patterns.sum(axis=1)).all()
    assert_array_equal(nn.art1(patterns, vigilance, 0.5, 9)[1], prototypes)


def test_art1_resets_a_winner_that_fails_vigilance():
    patterns = np.array([[1, 0, 0, 0, 0, 0], [0, 1, 1, 1, 1, 1], [1, 1, 1, 1, 0, 0]])
    assert nn.art1(patterns, 0.25, 0.5, 1)[0].tolist() == [0, 1, 0]
    assert nn.art1(patterns, 0.75, 0.5, 1)[0].tolist() == [0, 1, 1]


def test_a_map_puts_a_tangled_chain_in_order(rng):
    start, X = rng.random((1, 8, 1)), rng.random((40, 1))
    chain = nn.som(start, X, np.linspace(0.5, 0.05, 15), np.linspace(3, 0.5, 15)).ravel()
    assert abs(np.sign(np.diff(chain)).sum()) == 7


def test_a_map_without_neighbours_finds_the_k_means(rng):
    start = np.array([[0.0, 0.0], [8.0, 0.0], [0.0, 8.0]])
    X = np.tile(start + 1, (5, 1)) + rng.normal(size=(15, 2))
    trained = nn.som(start[None], X, np.geomspace(0.3, 0.002, 40), np.full(40, 0.01))
    assert_allclose(trained[0], kmeans2(X, start, minit="matrix")[0], atol=0.05)


def test_a_cascade_candidate_climbs_its_covariance_with_the_residuals(rng):
    x, y, start = rng.normal(size=9), rng.normal(size=9), rng.normal(size=(4, 2))
    residuals = y - np.polyval(np.polyfit(x, y, 1), x)

    def score(v):
        return abs(np.cov(np.tanh(v[0] + v[1] * x), residuals, bias=True)[0, 1]) * len(x)

    best = max((v + 0.1 * approx_fprime(v, score) for v in start), key=score)
    assert_allclose(nn.cascade_correlation(x[:, None], y, [start], 0.1, 1)[0][0], best, atol=1e-6)


def test_a_cascade_learns_parity_and_leaves_its_frozen_units_alone(rng):
    X = np.array(list(product([-1.0, 1.0], repeat=3)))
    y = X.prod(axis=1)
    pools = [rng.normal(size=(8, 4 + k)) for k in range(3)]
    units, w = nn.cascade_correlation(X, y, pools, 0.2, 200)
    F = np.c_[np.ones(8), X]
    for unit in units:
        F = np.c_[F, np.tanh(F @ unit)]
    assert_allclose(F @ w, y, atol=0.1)
    assert_array_equal(nn.cascade_correlation(X, y, pools[:1], 0.2, 200)[0][0], units[0])


def test_an_elman_step_is_a_layer_on_the_input_joined_with_the_last_state(rng):
    shapes = [(5, 2), (3,), (2, 3), (3, 3), (3,), (3, 4), (4,)]
    X, h0, W_in, W_context, b, W_out, b_out = (rng.normal(size=shape) for shape in shapes)
    outputs, states = nn.elman_forward(X, h0, W_in, W_context, b, W_out, b_out)
    joined = np.c_[X, np.vstack([h0, states[:-1]])]
    assert_allclose(states, expit(joined @ np.vstack([W_in, W_context]) + b))
    assert_allclose(outputs, [W_out.T @ state + b_out for state in states])


def test_hopfield_recalls_a_damaged_pattern(rng):
    patterns = rng.choice([-1, 1], (3, 60))
    for pattern in patterns:
        assert_array_equal(nn.hopfield(patterns, np.r_[-pattern[:8], pattern[8:]])[1], pattern)


def test_hopfield_ends_in_a_local_minimum_of_the_energy(rng):
    for _ in range(20):
        probe = rng.choice([-1, 1], 9)
        W, state = nn.hopfield(rng.choice([-1, 1], (4, 9)), probe)
        rivals = [probe, *(state * (1 - 2 * np.eye(9)))]
        assert all(-state @ W @ state <= -rival @ W @ rival for rival in rivals)


def log_likelihood(rbm, V):
    """The exact mean log-likelihood, by listing every state of the machine."""
    W, a, b = rbm
    hidden, visible = (np.array(list(product([0, 1], repeat=len(bias)))) for bias in (b, a))

    def log_weight(rows):
        return logsumexp((rows @ W + b) @ hidden.T, axis=1) + rows @ a

    return log_weight(V).mean() - logsumexp(log_weight(visible))


STRIPES = np.array([[1.0, 1, 0, 0], [0, 0, 1, 1]] * 5)


def small_machine(rng, d, q):
    return 0.3 * rng.normal(size=(d, q)), np.zeros(d), np.zeros(q)


def test_contrastive_divergence_raises_the_exact_likelihood_near_its_limit(rng):
    rbm = small_machine(rng, 4, 3)
    assert log_likelihood(rbm, STRIPES) < np.log(0.1)
    for noise in rng.random((500, 10, 3)):
        rbm = nn.rbm_update(rbm, STRIPES, noise, 0.5)
    assert log_likelihood(rbm, STRIPES) > np.log(0.35)  # two patterns: the limit is 0.5


def test_pretraining_is_greedy_and_its_top_layer_tells_the_patterns_apart(rng):
    rbms = [small_machine(rng, 4, 3), small_machine(rng, 3, 2)]
    noises = [rng.random((400, 10, 3)), rng.random((600, 10, 2))]
    trained = nn.deep_belief_pretrain(rbms, STRIPES, noises, 0.5)
    alone = nn.deep_belief_pretrain(rbms[:1], STRIPES, noises[:1], 0.5)
    assert_array_equal(flat(alone), flat(trained[:1]))
    top = nn.forward([(W, b) for W, _, b in trained], STRIPES)[-1]
    assert np.abs(top[0] - top[1]).max() > 0.9


def slopes_of(function, parts):
    """The gradient of a function of several arrays, by finite differences, flattened."""
    ends = np.cumsum([part.size for part in parts])[:-1]

    def of_numbers(numbers):
        pieces = zip(np.split(numbers, ends), parts, strict=True)
        return function(*(piece.reshape(part.shape) for piece, part in pieces))

    return approx_fprime(flat([parts]), of_numbers)


def test_cross_entropy_is_scikit_learns_log_loss(rng):
    Z, labels = rng.normal(size=(5, 4)), np.array([0, 2, 2, 1, 0])
    error, dZ = nn.softmax_cross_entropy(Z, labels)

    def loss(scores):
        return log_loss(labels, softmax(scores, axis=1), labels=range(4))

    assert error == pytest.approx(loss(Z))
    assert_allclose(dZ.ravel(), slopes_of(loss, [Z]), atol=1e-6)


def test_cross_entropy_is_exact_for_extreme_scores():
    Z = np.array([[1000.0, -1000.0], [-1000.0, -999.0]])
    error, dZ = nn.softmax_cross_entropy(Z, np.array([1, 1]))
    assert error == pytest.approx(-log_softmax(Z, axis=1)[:, 1].mean())
    assert_allclose(dZ, (softmax(Z, axis=1) - [0, 1]) / 2)


def after_scikit_learns_steps(layers, X, labels, activation, rate, epochs):
    sizes = [len(b) for _, b in layers[:-1]]
    options = {"solver": "sgd", "alpha": 0, "momentum": 0, "learning_rate_init": rate}
    oracle = MLPClassifier(sizes, activation=activation, random_state=0, **options)
    oracle.partial_fit(X, labels, classes=range(len(layers[-1][1])))
    for k, (W, b) in enumerate(layers):
        oracle.coefs_[k][:], oracle.intercepts_[k][:] = W, b
    for _ in range(epochs):
        oracle.partial_fit(X, labels)
    return flat(zip(oracle.coefs_, oracle.intercepts_, strict=True))


def test_relu_backprop_without_dropout_is_scikit_learns_step(rng):
    layers, X, labels = random_layers(rng, [2, 5, 4, 3]), rng.normal(size=(6, 2)), np.arange(6) % 3
    gradients = nn.relu_backprop(layers, X, labels, [np.ones((6, 5)), np.ones((6, 4))], 1.0)
    stepped = after_scikit_learns_steps(layers, X, labels, "relu", 1.0, 1)
    assert_allclose(flat(layers) - flat(gradients), stepped)


def test_relu_backprop_with_dropout_matches_finite_differences(rng):
    layers, X, labels = random_layers(rng, [2, 5, 4, 3]), rng.normal(size=(6, 2)), np.arange(6) % 3
    masks = [1.0 * (rng.random((6, q)) < 0.7) for q in (5, 4)]

    def loss(W1, b1, W2, b2, W3, b3):
        first = np.maximum(X @ W1 + b1, 0) * masks[0] / 0.7
        second = np.maximum(first @ W2 + b2, 0) * masks[1] / 0.7
        return -log_softmax(second @ W3 + b3, axis=1)[range(6), labels].mean()

    expected = slopes_of(loss, [part for layer in layers for part in layer])
    assert_allclose(flat(nn.relu_backprop(layers, X, labels, masks, 0.7)), expected, atol=1e-5)


@pytest.mark.parametrize("steps", [1, 6])
def test_backpropagation_through_time_matches_finite_differences(rng, steps):
    shapes = [(steps, 2), (steps, 4), (3,), (2, 3), (3, 3), (3,), (3, 4), (4,)]
    X, Y, h0, *parameters = (rng.normal(size=shape) for shape in shapes)

    def error(*parts):
        return ((nn.elman_forward(X, h0, *parts)[0] - Y) ** 2).sum() / 2

    gradients = nn.elman_gradients(X, Y, h0, *parameters)
    assert_allclose(flat([gradients]), slopes_of(error, parameters), atol=1e-5)


@pytest.mark.parametrize("visible", [1, 2, 4])
def test_the_boltzmann_gradient_is_the_slope_of_the_enumerated_likelihood(rng, visible):
    pairs, links, b = np.triu_indices(4, 1), rng.normal(size=6), rng.normal(size=4)
    V = rng.integers(0, 2, (5, visible))

    def likelihood(links, b):
        scores = [links @ np.outer(s, s)[pairs] + b @ s for s in product([0, 1], repeat=4)]
        table = softmax(scores).reshape(2, 2, 2, 2)
        return np.mean([np.log(table[tuple(row)].sum()) for row in V])

    W = np.zeros((4, 4))
    W[pairs] = links
    dW, db = nn.boltzmann_gradient(W + W.T, b, V)
    assert_allclose([*dW[pairs], *db], slopes_of(likelihood, [links, b]), atol=1e-6)
    assert_allclose(dW, np.triu(dW, 1) + np.triu(dW, 1).T)


def test_fine_tuning_is_scikit_learns_descent_from_the_machines_weights(rng):
    layers, V, labels = random_layers(rng, [4, 4, 2, 3]), rng.random((6, 4)), np.arange(6) % 3
    rbms = [(W, rng.normal(size=len(W)), b) for W, b in layers[:-1]]
    tuned = nn.deep_belief_finetune(rbms, layers[-1], V, labels, 0.7, 3)
    assert_allclose(flat(tuned), after_scikit_learns_steps(layers, V, labels, "logistic", 0.7, 3))
