"""The two ways in which a run goes wrong without a student being to blame."""


class InputError(Exception):
    """Bad usage or input. The message is one line that names the cause and the fix."""


class GraderFault(Exception):
    """A fault of the grader or of a check. The work it touches waits for review."""
