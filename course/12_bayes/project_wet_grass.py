"""Why is the grass wet?

A small Bayesian network answers questions by adding up its joint probabilities, and d-separation
tells from the graph alone whether a piece of news can matter. The network is synthetic.
"""

from itertools import combinations, product

import numpy as np

from grader.checks import as_array, as_number

# Each node is no (0) or yes (1). It lists its parents, and its chance of yes given their values.
NETWORK = {
    "rain": ([], 0.2),
    "sprinkler": ([], 0.3),
    "wet grass": (["rain", "sprinkler"], [[0.0, 0.8], [0.9, 1.0]]),
    "wet shoes": (["wet grass"], [0.1, 0.7]),
    "wet street": (["rain"], [0.05, 0.9]),
}
QUESTION = "sprinkler"  # the node whose probability we want
NEWS = "wet street"  # the node that we then learn to be yes
KNOWN = [[], ["wet grass"], ["wet shoes"], ["wet grass", "rain"]]  # what is already known to be yes


def run(student, figure):
    nodes = list(NETWORK)
    parents = [[nodes.index(name) for name in above] for above, _ in NETWORK.values()]
    tables = [np.stack([1 - np.array(yes), yes], axis=-1) for _, yes in NETWORK.values()]
    worlds = np.array(list(product([0, 1], repeat=len(nodes))))
    chances = np.array([as_number(student.network_joint(parents, tables, x)) for x in worlds])
    question, news = nodes.index(QUESTION), nodes.index(NEWS)

    def chance_given(given):
        fitting = chances * worlds[:, given].all(axis=1)
        return fitting @ worlds[:, question] / fitting.sum()

    moral = as_array(student.moralize(parents), shape=(len(nodes), len(nodes)))
    for a, b in combinations(range(len(nodes)), 2):
        if moral[a, b] and a not in parents[b] and b not in parents[a]:
            yield f"Moralizing joins {nodes[a]} and {nodes[b]}."
    answers = {}
    for known in KNOWN:
        given = [nodes.index(name) for name in known if name not in (QUESTION, NEWS)]
        label = " and ".join(nodes[j] for j in given) or "nothing"
        answers[label] = before, after = chance_given(given), chance_given([*given, news])
        apart = student.d_separated(parents, question, news, given)
        yield (
            f"Given {label}, P({QUESTION}) is {before:.1%}, and with {NEWS} too it is {after:.1%}. "
            f"The two are {'' if apart else 'not '}d-separated."
        )

    axes, places = figure.subplots(), np.arange(len(answers))
    before, after = np.transpose(list(answers.values()))
    axes.bar_label(axes.bar(places - 0.2, before, 0.4, label="before the news"), fmt="%.2f")
    axes.bar_label(axes.bar(places + 0.2, after, 0.4, hatch="//", label=f"with {NEWS}"), fmt="%.2f")
    axes.set_xticks(places, list(answers))
    axes.set(title="When does the news matter?", xlabel="already known", ylabel=f"P({QUESTION})")
    axes.legend()
