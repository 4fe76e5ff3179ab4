"""The verdict on work that the grader, through no fault of the student's, could not judge."""

from grader.errors import GraderFault, InputError, NoPublicCase, explain
from grader.results import Verdict
from grader.sandbox.processes import NoSandbox


def verdict_on_fault(error: Exception, *, own_work: bool) -> Verdict:
    """A `review` verdict for the error. NoSandbox is raised again, as it affects all work."""
    if isinstance(error, NoSandbox):
        raise error
    if isinstance(error, NoPublicCase):
        return Verdict("review", error.MESSAGE)
    detail = str(error) if isinstance(error, GraderFault | InputError) else explain(error)
    ending = f".\n{detail}" if own_work else ": it waits for review."
    message = f"The grader could not judge this. That is no fault of yours{ending}"
    return Verdict("review", message, detail=detail)
