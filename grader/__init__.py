"""The engine and the command line of mlkata. It knows no machine learning."""


def __getattr__(name: str) -> object:
    """Import the public functions on first use, so that `import grader` stays fast."""
    if name == "compare_expressions":
        from grader.symbolic.marking.expressions import compare_expressions

        return compare_expressions
    if name in ("check", "hint", "project", "set_up"):
        from grader.learner import kernel

        return getattr(kernel, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
