"""The engine and the command line of mlkata. It knows no machine learning."""


def __getattr__(name: str) -> object:
    """`compare_expressions` is imported on first use, so that `import grader` stays light."""
    if name == "compare_expressions":
        from grader.symbolic.expressions import compare_expressions

        return compare_expressions
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
