"""Limits the memory of this process."""

import contextlib
import sys


def limit_memory(allowance: int) -> None:
    """Where this cannot be done, the judge's watch on the process's memory stands in."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # ValueError: a lower limit is in force already.
        with contextlib.suppress(ValueError), open("/proc/self/statm") as pages:
            memory = int(pages.read().split()[0]) * resource.getpagesize() + allowance
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
