"""What a course's checks and rules import. See docs/checks.md."""

from grader.checks.awards import award, measure
from grader.checks.cases import free_form, public, usable
from grader.checks.comparison import expect
from grader.checks.failures import require
from grader.checks.forms import as_array, as_dict, as_integer, as_list, as_number, as_parts, conform
from grader.checks.uses import as_index, as_indices, as_mask, as_vector
from grader.sandbox.sent_functions import in_sandbox

__all__ = [
    "as_array",
    "as_dict",
    "as_index",
    "as_indices",
    "as_integer",
    "as_list",
    "as_mask",
    "as_number",
    "as_parts",
    "as_vector",
    "award",
    "conform",
    "expect",
    "free_form",
    "in_sandbox",
    "measure",
    "public",
    "require",
    "usable",
]
