from grader.checks import require


def is_a_label_a_row(got, want, X):
    require(set(got) <= {0, 1, 2, 3, 4}, "A label is one of 0, 1, 2, 3 and 4.")
