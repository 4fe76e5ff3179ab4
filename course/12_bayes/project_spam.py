"""A spam filter.

Naive Bayes learns from some messages and sorts others. The messages are synthetic: each is a few
words drawn at random, most of them common to spam and to wanted mail.
"""

import numpy as np

from grader.checks import as_array, as_dict, as_list, as_parts

TRAINING_MESSAGES, TEST_MESSAGES = 100, 200
ALPHA = 1.0  # the smoothing, from 0.1 to 5
BAG = True  # False counts a word once a message, however often it occurs
LOST_MAIL_COST = 9  # of stopping a wanted message, where letting spam through costs 1
# Messages of your own, to try the filter on.
TRIALS = ["Click now to claim your free prize", "Free lunch after the lecture tomorrow"]

# The words that the messages are made of.
COMMON = "the a to you your for and is now today please this with our"
TOPICS = {
    "spam": "FREE winner prize cash click offer cheap urgent bonus claim",
    "wanted": "meeting lunch report lecture draft notes tomorrow thanks agenda exam",
}
TRAIN, TEST = slice(TRAINING_MESSAGES), slice(TRAINING_MESSAGES, TRAINING_MESSAGES + TEST_MESSAGES)


def message(rng, label):
    (other,) = TOPICS.keys() - {label}
    pools = [COMMON.split(), TOPICS[label].split(), TOPICS[other].split()]
    chosen = rng.choice(3, rng.integers(6, 16), p=[0.6, 0.34, 0.06])
    return [str(rng.choice(pools[pool])) for pool in chosen]


def run(student, figure):
    rng = np.random.default_rng(0)
    y = rng.choice(list(TOPICS), TEST.stop, p=[0.4, 0.6])
    if len(set(y[TRAIN])) < len(TOPICS):
        yield "The filter needs to see both kinds of message. Raise TRAINING_MESSAGES."
        return
    messages = [message(rng, label) for label in y] + [text.split() for text in TRIALS]
    vocabulary = as_list(student.build_vocabulary(messages[TRAIN]))
    vectors = [student.word_vector(vocabulary, words, BAG) for words in messages]
    X = np.array([as_array(vector, shape=(len(vocabulary),), dtype=int) for vector in vectors])
    fitted = student.multinomial_nb(X[TRAIN], y[TRAIN], ALPHA)
    fitted = as_dict(fitted, "the model", "log_prior", "log_likelihood")
    model = {key: as_array(fitted[key], key) for key in ("log_prior", "log_likelihood")}
    model |= {"kind": "multinomial", "classes": np.array(list(TOPICS))}
    _, posteriors = as_parts(student.nb_predict(model, X), "labels", "posteriors")
    posteriors = as_array(posteriors, "posteriors", (len(X), 2))
    spamminess = posteriors[:, 0]

    is_spam, stopped = y[TEST] == "spam", spamminess[TEST] > 0.5
    yield f"It stops {np.sum(stopped & is_spam)} of {is_spam.sum()} spam messages."
    yield f"It also stops {np.sum(stopped & ~is_spam)} of {np.sum(~is_spam)} wanted ones."
    loss = np.array([[1, 0], [0, LOST_MAIL_COST]])  # the rows are "deliver" and "stop"
    stopped = as_array(student.min_risk_decision(posteriors[TEST], loss), shape=is_spam.shape) == 1
    yield (
        f"If a lost message costs {LOST_MAIL_COST}, the least risky choices stop "
        f"{np.sum(stopped & is_spam)} spam messages and {np.sum(stopped & ~is_spam)} wanted."
    )
    for text, chance in zip(TRIALS, spamminess[TEST.stop :], strict=True):
        yield f'"{text}": {chance:.1%} likely to be spam.'

    words, sorting = figure.subplots(1, 2)
    evidence = np.subtract(*model["log_likelihood"])
    few = min(7, len(vocabulary) // 2)
    telling = np.argsort(evidence)[np.r_[:few, -few:0]]
    words.barh(np.array(vocabulary)[telling], evidence[telling], color=["C0"] * few + ["C1"] * few)
    words.set(title="The most telling words", xlabel="ln P(word | spam) − ln P(word | wanted)")
    groups = [spamminess[TEST][~is_spam], spamminess[TEST][is_spam]]
    sorting.hist(groups, np.linspace(0, 1, 11), label=["wanted", "spam"])
    sorting.axvline(0.5, color="black", ls=":", label="spam is likelier from here up")
    cautious = LOST_MAIL_COST / (1 + LOST_MAIL_COST)
    sorting.axvline(cautious, color="black", ls="--", label="stopping is cheaper from here up")
    sorting.set(title="The test messages", xlabel="P(spam | message)", ylabel="messages")
    sorting.legend()
