"""What the server refuses."""

MB = 2**20

HAND_IN_BYTES = 20 * MB
"""The limit of a hand-in as it is sent, and again once its code is unpacked."""
DOWNLOAD_BYTES = 2048 * MB
"""The limit of whatever an instructor sends, such as an LMS's download."""
SIGN_IN_BYTES = 4096
FILES = 200
FIELDS = 50_000
"""The most fields in a form. Marking a group sends one for each of its answers."""
UPLOADS_A_MINUTE = 30
ATTEMPTS_A_DAY = 300
"""For each student and assignment."""

TOO_OFTEN = f"The limit is {UPLOADS_A_MINUTE} uploads a minute. Wait, and try again."


def too_large(limit: int) -> str:
    size = f"{limit // MB} MB" if limit >= MB else f"{limit} bytes"
    return f"That is past the limit of {size}. Leave out data and outputs."
