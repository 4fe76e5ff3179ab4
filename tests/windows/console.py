"""Runs on Windows: starts a command on a console, and presses the key that each line names."""

import ctypes
import msvcrt
import struct
import subprocess
import sys

ENHANCED = 0x100
# The virtual key, the scan code and the flags.
SPECIAL = {
    "Up": (0x26, 0x48, ENHANCED),
    "PageDown": (0x22, 0x51, ENHANCED),
    "KeypadUp": (0x26, 0x48, 0),
    "F1": (0x70, 0x3B, 0),
}

kernel = ctypes.windll.kernel32
if not kernel.GetConsoleCP():  # again, with a console that needs no screen
    streams = {"stdin": sys.stdin, "stdout": sys.stdout, "stderr": sys.stderr}
    again = [sys.executable, *sys.argv]
    sys.exit(subprocess.call(again, creationflags=subprocess.CREATE_NO_WINDOW, **streams))
with open("CONIN$", "r+b", buffering=0) as console:
    command = subprocess.Popen(sys.argv[1:], stdin=console, stdout=sys.stdout, stderr=sys.stdout)
    handle = ctypes.c_void_p(msvcrt.get_osfhandle(console.fileno()))
    for name in map(str.strip, sys.stdin):
        key, scan, flags = SPECIAL.get(name, (0, 0, 0))
        character = 0 if name in SPECIAL else ord(name)
        record = struct.pack("HiHHHHI", 1, True, 1, key, scan, character, flags)
        if not kernel.WriteConsoleInputW(handle, record, 1, ctypes.byref(ctypes.c_ulong())):
            raise ctypes.WinError()
    sys.exit(command.wait())
