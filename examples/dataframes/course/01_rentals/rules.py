from grader.checks import require


def is_a_number_of_rides(got, want, days):
    require(abs(got).max() < 1000, "It predicts over 1,000 rides, far more than any day has.")
