"""Tells a network folder from a local one."""

import functools
import os
import re
import sys
from pathlib import Path

_REMOTE = (
    *("nfs", "cifs", "smb", "afs", "afpfs", "webdav", "davfs", "lustre", "gpfs", "ceph", "beegfs"),
    *("fuse.", "9p", "drvfs", "vboxsf", "virtiofs", "panfs"),
)
"""Prefixes of the names of file systems that several machines may share."""
_LETTER = re.compile(r"(?:\\\\[?.]\\)?([A-Za-z]:)")
"""A drive's letter, perhaps after the prefix of a long path."""


@functools.cache
def is_on_network(path: Path) -> bool:
    """`path` is resolved, which on Windows turns a mapped drive into its share."""
    if drive := _LETTER.fullmatch(path.drive):
        path = path.joinpath(f"{drive[1]}\\", *path.parts[1:])
    elif path.drive:
        return True  # \\server\share, which no list of mounts holds
    if sys.platform == "linux" and os.major(path.parent.stat().st_dev):
        return False  # a block device
    import psutil

    mounts = psutil.disk_partitions(all=True)
    around = [item for item in reversed(mounts) if path.is_relative_to(item.mountpoint)]
    nearest = max(around, key=lambda item: len(item.mountpoint), default=None)
    return nearest is not None and (
        nearest.fstype.startswith(_REMOTE) or "remote" in nearest.opts.split(",")
    )
