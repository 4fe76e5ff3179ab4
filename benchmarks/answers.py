"""Right and wrong answers to the eight headline exercises, in several styles. Model-written.

A name in angle brackets is a variable that each student names in their own way.
"""

RIGHT = {
    "entropy": [
        """
        <p> = np.unique(labels, return_counts=True)[1] / len(labels)
        return -np.sum(<p> * np.log2(<p>))
        """,
        """
        from collections import Counter
        import math
        <total> = 0.0
        for <count> in Counter(labels.tolist()).values():
            <total> -= <count> / len(labels) * math.log2(<count> / len(labels))
        return <total>
        """,
        """
        <p> = np.array([np.mean(labels == <c>) for <c> in set(labels)])
        return float(-(<p> @ np.log(<p> + 1e-12)) / np.log(2))
        """,
    ],
    "info_gain": [
        """
        <total> = entropy(labels)
        for <c> in np.unique(values):
            <part> = labels[values == <c>]
            <total> -= len(<part>) / len(labels) * entropy(<part>)
        return <total>
        """,
        """
        <part> = {}
        for <c>, <y> in zip(values.tolist(), labels.tolist()):
            <part>.setdefault(<c>, []).append(<y>)
        <total> = sum(len(<y>) * entropy(np.array(<y>)) for <y> in <part>.values())
        return entropy(labels) - <total> / len(labels)
        """,
    ],
    "gini": [
        """
        <p> = np.unique(labels, return_counts=True)[1] / len(labels)
        return 1 - np.sum(<p> ** 2)
        """,
        """
        <y> = list(labels)
        return 1 - sum((<y>.count(<c>) / len(<y>)) ** 2 for <c> in set(<y>))
        """,
    ],
    "sigmoid_grad": [
        "<p> = 1 / (1 + np.exp(-z))\nreturn <p> * (1 - <p>)",
        "<y> = np.exp(-np.abs(z))\nreturn <y> / (1 + <y>) ** 2",
        "return (1 - np.tanh(z / 2) ** 2) / 4",
    ],
    "svd": [
        """
        <count> = min(A.shape)
        <y>, V = np.linalg.eigh(A.T @ A)
        V = V[:, ::-1][:, :<count>]
        s = np.sqrt(np.clip(<y>[::-1][:<count>], 0, None))
        <c> = int(np.sum(s > 1e-4))
        U = A @ V[:, :<c>] / s[:<c>]
        Q = np.linalg.qr(U, mode="complete")[0]
        return np.hstack([U, Q[:, <c>:<count>]]), s, V.T
        """,
        """
        V = np.linalg.eigh(A.T @ A)[1][:, ::-1][:, : min(A.shape)]
        Q, R = np.linalg.qr(A @ V)
        <p> = np.diag(R)
        return Q * np.where(<p> < 0, -1, 1), np.abs(<p>), V.T
        """,
    ],
    "adaboost_alpha": [
        "return 0.5 * np.log((1 - error) / max(error, 1e-16))",
        "<p> = error + 1e-12\nreturn (np.log(1 - error) - np.log(<p>)) / 2",
        "if error == 0:\n    return 20.0\nreturn np.log(np.sqrt(1 / error - 1))",
    ],
}

WRONG = {
    "entropy": [
        "<p> = np.unique(labels, return_counts=True)[1] / len(labels)\nreturn -<p> @ np.log(<p>)",
        "<p> = np.bincount(labels) / len(labels)\nreturn -np.sum(<p> * np.log2(<p>))",
        "return np.log2(len(set(labels)))",
    ],
    "info_gain": [
        "<part> = [entropy(labels[values == <c>]) for <c> in set(values)]\n"
        "return entropy(labels) - np.mean(<part>)",
        "return entropy(labels) - entropy(values)",
    ],
    "gini": [
        "<p> = np.unique(labels, return_counts=True)[1] / len(labels)\nreturn np.sum(<p> ** 2)",
        "<p> = np.mean(labels == labels[0])\nreturn 2 * <p> * (1 - <p>)",
    ],
    "sigmoid_grad": [
        "return z * (1 - z)",
        "<y> = np.exp(-z)\nreturn <y> / (1 + <y>) ** 2",
    ],
    "svd": [
        """
        <count> = min(A.shape)
        <y>, V = np.linalg.eigh(A.T @ A)
        U = np.linalg.eigh(A @ A.T)[1]
        s = np.sqrt(np.abs(<y>[::-1][:<count>]))
        return U[:, ::-1][:, :<count>], s, V[:, ::-1][:, :<count>].T
        """,
        """
        <y>, V = np.linalg.eigh(A.T @ A)
        s = np.sqrt(<y>[::-1])
        return A @ V[:, ::-1] / s, s, V[:, ::-1].T
        """,
    ],
    "adaboost_alpha": [
        "return np.log((1 - error) / max(error, 1e-16))",
        "return 0.5 * np.log((1 - error) / error)",
    ],
}

# For each line of a derivation, the ways that it is written. A wrong answer ends in a wrong line.
CHAINS = {
    "derive_sigmoid_grad": [
        ["d/dz 1/(1 + e^-z)", "d/dz (1 + exp(-z))^(-1)", "d/dz (1/(1 + e^(-z)))"],
        [
            "= e^-z / (1 + e^-z)^2",
            "= exp(-z) * (1 + exp(-z))**(-2)",
            "= -(-e^(-z)) / (e^(-z) + 1)^2",
            r"= \frac{e^{-z}}{(1 + e^{-z})^2}",
        ],
        [
            "= 1/(1 + e^-z) * e^-z/(1 + e^-z)",
            "= (1 + e^-z - 1) / (1 + e^-z)^2",
            "= 1/(1 + e^-z) - 1/(1 + e^-z)^2",
            "= s^2 e^-z",
        ],
        ["= s*(1 - s)", "= s - s^2", "= (1 - s)*s"],
    ],
    "derive_adaboost_alpha": [
        [
            "-(1 - eps) e^-alpha + eps e^alpha = 0",
            "eps*exp(alpha) - (1 - eps)*exp(-alpha) = 0",
            r"\epsilon e^{\alpha} + (\epsilon - 1) e^{-\alpha} = 0",
        ],
        ["eps e^alpha = (1 - eps) e^-alpha", "eps e^(2 alpha) = 1 - eps", "ε e^α = (1 - ε)/e^α"],
        [
            "e^(2 alpha) = (1 - eps)/eps",
            "2 alpha = ln(1 - eps) - ln(eps)",
            "exp(2*alpha) = 1/eps - 1",
        ],
        [
            "alpha = 1/2 * ln((1 - eps)/eps)",
            "alpha = 0.5*log(1/eps - 1)",
            "alpha = ln(sqrt((1 - eps)/eps))",
        ],
    ],
}
# A sound line with a number <n> of the student's own, and the line of the chain that it follows.
OWN_LINES = {
    "derive_sigmoid_grad": (1, "= (<n> + e^-z - <n>) / (1 + e^-z)^2"),
    "derive_adaboost_alpha": (0, "<n> eps e^alpha = <n> (1 - eps) e^-alpha"),
}
WRONG_ENDS = {
    "derive_sigmoid_grad": ["= s*(s - 1)", "= s*(1 + s)", "= 1 - s^2"],
    "derive_adaboost_alpha": ["alpha = ln((1 - eps)/eps)", "alpha = 1/2 * ln(eps/(1 - eps))"],
}

VARIABLES = {
    "p": ["p", "probs", "shares", "freq", "q"],
    "total": ["total", "result", "acc", "out"],
    "count": ["count", "k", "n_k", "size"],
    "c": ["c", "v", "item", "key"],
    "part": ["part", "subset", "groups", "branch"],
    "y": ["y", "ys", "tmp", "w"],
}
