"""What `verify` reports. Each finding starts with a file and a line, and ends with the fix."""


class Advice(str):
    """A finding that makes no grade wrong. Every other is a fault."""
