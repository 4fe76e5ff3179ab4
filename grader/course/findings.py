"""What `verify` reports. Each finding starts with a file and a line, and ends with the fix."""


class Advice(str):
    """A finding that makes no grade wrong. A finding that is a plain string is a fault."""
