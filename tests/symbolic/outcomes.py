WAITS = "review"


def outcome(verdict):
    """The share of the points, or `WAITS`."""
    return WAITS if verdict.status == "review" else verdict.credit
