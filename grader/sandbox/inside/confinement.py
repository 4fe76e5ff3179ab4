"""The kernel's part of the sandbox, on Linux: Landlock and seccomp."""

import ctypes
import errno
import os
import signal
import struct
from collections.abc import Callable

import landlock
import pyseccomp as seccomp

from grader.sandbox.inside.memory import limit_memory
from grader.sandbox.inside.readable_paths import readable_paths

_TO_COMPUTE = """read write close lseek mmap munmap mremap mprotect brk futex exit exit_group
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall getpid gettid getrandom
    clock_gettime clock_getres gettimeofday time times getrusage clock_nanosleep nanosleep
    sched_yield sched_getaffinity uname getuid geteuid getgid getegid getcwd"""
_TO_IMPORT = "fstat newfstatat stat lstat statx getdents64 pread64"

_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_BPF_INSTRUCTION_BYTES = 8


def has_landlock() -> bool:
    try:
        return bool(landlock.landlock_abi_version() >= 1)
    except (OSError, ValueError):  # ValueError: its message chokes on some kernels' names
        return False


def prepare(
    package_paths: list[str], memory: int, library_paths: list[str], *, sealed: bool
) -> Callable[[], None]:
    """Confine this parent as far as it can be, and return what finishes the job in a child."""
    program = _syscall_filter(sealed)
    limit_memory(memory)
    if not sealed:
        _restrict_files(package_paths, library_paths)

    prctl = ctypes.CDLL(None).prctl
    prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_char_p, ctypes.c_ulong, ctypes.c_ulong]
    prctl(_PR_SET_NO_NEW_PRIVS, 1, None, 0, 0)
    length = len(program) // _BPF_INSTRUCTION_BYTES

    def confine() -> None:
        prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, None, 0, 0)
        header = struct.pack("HP", length, ctypes.addressof(program))
        if prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header, 0, 0) != 0:
            raise OSError("the kernel refused the seccomp filter")

    return confine


def _restrict_files(package_paths: list[str], library_paths: list[str]) -> None:
    read_file, read_folder = landlock.FSAccess.READ_FILE, landlock.FSAccess.READ_DIR
    rules = landlock.Ruleset()
    for path in readable_paths(package_paths, library_paths):
        rules.allow(path, rules=read_file | read_folder if os.path.isdir(path) else read_file)
    rules.allow(*filter(os.path.isdir, library_paths), rules=read_folder)
    rules.allow(os.devnull, rules=read_file | landlock.FSAccess.WRITE_FILE)
    rules.apply()


def _syscall_filter(sealed: bool) -> "ctypes.Array[ctypes.c_char]":
    """Compile the allow-list once: libseccomp's own `load` would do so again in every child."""
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in (_TO_COMPUTE if sealed else f"{_TO_COMPUTE} {_TO_IMPORT}").split():
        rules.add_rule(seccomp.ALLOW, name)
    if not sealed:
        # Landlock does not cover O_PATH, nor, on older kernels, O_TRUNC.
        beyond_reading = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC | os.O_PATH
        rules.add_rule(
            seccomp.ALLOW, "openat", seccomp.Arg(2, seccomp.MASKED_EQ, beyond_reading, 0)
        )
    # A pipe holds far more than the filter. conda's Python has no `os.memfd_create`.
    reading, writing = os.pipe()
    with open(writing, "wb") as pipe:
        rules.export_bpf(pipe)
    with open(reading, "rb") as pipe:
        program = pipe.read()
    return ctypes.create_string_buffer(program, len(program))
