"""The installed files that students' code may read, in every mode."""

import os
import sys


def readable_paths(package_paths: list[str], library_paths: list[str]) -> list[str]:
    """List Python's library entry by entry, as its folder may hold `site-packages`
    and the course.
    """
    paths = list(package_paths)
    for folder in filter(os.path.isdir, library_paths):
        for entry in os.listdir(folder):
            name = entry.partition(".")[0]
            if name in sys.stdlib_module_names or name.startswith(("__pycache__", "_sysconfig")):
                paths.append(os.path.join(folder, entry))
    return list(filter(os.path.exists, paths))
