"""Limits the memory of this process."""

import contextlib
import sys


def limit_memory(allowance: int) -> None:
    """Allow this many more bytes. On other systems, the judge's `Budget` watches the memory."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # ValueError: a lower limit is in force already.
        with contextlib.suppress(ValueError), open("/proc/self/statm") as pages:
            memory = int(pages.read().split()[0]) * resource.getpagesize() + allowance
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
