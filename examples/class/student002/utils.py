from collections import Counter


def shares(labels):
    return [count / len(labels) for count in Counter(labels).values()]
