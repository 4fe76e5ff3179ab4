"""What students' code is allowed, in every mode: which files, and how much memory."""

import contextlib
import os
import sys


def readable_paths(packages: list[str], library_paths: list[str]) -> list[str]:
    """Entry by entry: Python's folder can hold `site-packages`, and that holds the course."""
    paths = []
    for folder in filter(os.path.isdir, library_paths):
        for entry in os.listdir(folder):
            name = entry.partition(".")[0]
            if name in sys.stdlib_module_names or name.startswith(("__pycache__", "_sysconfig")):
                paths.append(os.path.join(folder, entry))
    for package in filter(None, map(sys.modules.get, packages)):
        for location in getattr(package, "__path__", None) or [package.__file__]:
            paths += [str(location), f"{location}.libs"]
    return list(filter(os.path.exists, paths))


def limit_memory(allowance: int) -> None:
    """Where this cannot be done, the judge's watch on the process's memory stands in."""
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        # ValueError: a lower limit is in force already.
        with contextlib.suppress(ValueError), open("/proc/self/statm") as pages:
            memory = int(pages.read().split()[0]) * resource.getpagesize() + allowance
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
