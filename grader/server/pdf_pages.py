"""Shows a PDF as pictures, so that nothing in it can run in a marker's browser.

The file is a student's, so it is read in a process of its own, under the sandbox's rules.
"""

import functools
import io
import os
import subprocess
import sys

import msgspec

MAX_PAGES = 30
_PIXELS = 1500
"""Along a page's longer side."""
_SECONDS = 20
_MEMORY = 2**30
_FONTS = "/usr/share/fonts"


class Pages(msgspec.Struct, frozen=True):
    pictures: list[bytes] = []
    """JPEGs of the first pages. There is none if the file cannot be read."""
    count: int = 0


@functools.lru_cache(maxsize=16)
def pages_of(pdf: bytes) -> Pages:
    command = [sys.executable, "-P", "-m", __name__]
    try:
        done = subprocess.run(command, input=pdf, capture_output=True, timeout=_SECONDS)
        return msgspec.msgpack.decode(done.stdout, type=Pages)
    except (subprocess.TimeoutExpired, msgspec.DecodeError):
        return Pages()


def _draw() -> None:
    import pypdfium2
    from PIL import Image

    from grader.sandbox.inside import confinement

    content, pictures = sys.stdin.buffer.read(), []
    Image.preinit()  # its writers can no longer be imported afterwards
    confinement.prepare([_FONTS], _MEMORY, [], sealed=not confinement.has_landlock())()
    document = pypdfium2.PdfDocument(content)
    for number in range(min(len(document), MAX_PAGES)):
        page, picture = document[number], io.BytesIO()
        page.render(_PIXELS / max(page.get_size())).to_pil().save(picture, "JPEG", quality=80)
        pictures.append(picture.getvalue())
    sys.stdout.buffer.write(msgspec.msgpack.encode(Pages(pictures, len(document))))
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    _draw()
