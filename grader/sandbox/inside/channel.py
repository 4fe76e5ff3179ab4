"""A sandbox's end of the channel to the judge."""

import os
from typing import Protocol

from grader.sandbox import protocol
from grader.sandbox.protocol import Reply, Request

# Taken now, in case a student's code replaces them.
_read, _write = os.read, os.write
_CHUNK = 2**18


class Channel(Protocol):
    def send(self, message: Reply) -> None: ...

    def receive(self) -> Request: ...


class Descriptors:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self._incoming, self._outgoing = incoming, outgoing

    def send(self, message: Reply) -> None:
        data = memoryview(protocol.frame(message))
        while data:
            data = data[_write(self._outgoing, data) :]

    def receive(self) -> Request:
        (length,) = protocol.LENGTH.unpack(self._take(protocol.LENGTH.size))
        return protocol.read_request(self._take(length))

    def _take(self, length: int) -> bytearray:
        data = bytearray()
        while len(data) < length:
            if not (chunk := _read(self._incoming, min(length - len(data), _CHUNK))):
                os._exit(0)
            data += chunk
        return data
