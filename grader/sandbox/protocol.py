"""The messages between the judge and a sandbox. Each is sent after its length.

Either side may call a function that the other has handed over, and calls nest. The class names are
the tags on the wire. Releases store `Script` and `Operation`, so those must keep theirs.
"""

import struct
from typing import Annotated, Literal

import msgspec

RESULT_BYTES = 4 * 2**20
"""The size limit on one batch's results, plus an allowance in proportion to the reference's."""
MAX_PRINTED = 2000
MAX_MEMORY_BYTES = 512 * 2**20
"""The memory for a student's code, on top of what Python and the packages take."""
OUT_OF_MEMORY_CODE = 12
"""The exit code of a sandbox whose top-level code has filled that memory."""
BLOCK_BYTES = 2**20
"""How much of a file is served at a time."""

RUN, REFUSE = "__run_file__", "__refuse_command__"
"""The sandbox's builtins that stand for `%run FILE`, and for a command whose output is kept."""
KEEP = "__keep_variable__"
"""The builtin that takes a copy of a variable, where its exercise ends."""
CALLED_RAISED = "the function that it called raised"
"""How an answer is told of an error in a function that it was given."""

LENGTH = struct.Struct("<I")
FORK_MESSAGE = struct.Struct("<ci")
"""A message to or from the fork server: a letter, and a process id or an exit code."""

_Text = Annotated[str, msgspec.Meta(max_length=2 * MAX_PRINTED)]


class _Message(msgspec.Struct, array_like=True, frozen=True, gc=False, tag=True):
    pass


class LoadStep(_Message, frozen=True):
    """One top-level statement of a student's file."""

    index: int
    """Its position among the statements of its file."""
    code: bytes
    binds: list[str]
    """The names that it assigns or defines. An import counts only if it is an answer."""
    may_hang: bool
    cell: int | None
    """If it exits, or fails in a notebook, the later steps of the same cell are left out."""


class Module(_Message, frozen=True):
    path: str
    steps: list[LoadStep]
    imports: dict[str, str]
    """The paths of the student's own modules, by the name that this file imports or runs."""
    undefined: list[str]
    """The names that a star import of an absent package may be there to define."""
    is_main: bool
    """Whether its `__name__` is `__main__`, where it is not imported."""
    is_notebook: bool


class LibraryModule(_Message, frozen=True):
    """A module of Python or of an allowed package, for a sandbox that cannot find it."""

    path: str
    code: bytes
    """Empty for a shared library."""


class Load(_Message, frozen=True):
    modules: list[Module]
    homes: dict[str, str]
    """The file that defines each exercise."""
    exercises: list[str]
    """Names that scratch work cannot take from a function."""
    replaced: list[str]
    """Functions, and methods as `Class.name`, to bind to the judge's of table 0, in this order."""
    watched: list[str]
    """Every library function that some exercise bars."""
    variables: list[str] = []
    """The names that stand for a value that was kept."""
    has_data: bool = False
    """`Sandbox.load` sets this."""


class Redefine(_Message, frozen=True):
    """Puts another definition in place of a function or a class that has been loaded."""

    path: str
    name: str
    code: bytes


class Operation(_Message, frozen=True):
    """Reads an attribute, or calls something, or both."""

    target: bytes
    """Packed. If it is empty, the attribute is a name in the student's file."""
    attribute: str
    arguments: bytes | None
    """The packed positional and keyword arguments, or None if nothing is called."""


class Script(_Message, frozen=True):
    """A case of several calls. Its slots are the case's arguments, then each operation's result."""

    operations: tuple[Operation, ...]
    result: bytes
    subject: str
    """The name that stands for the function which the `Call` names."""
    parameters: tuple[str, ...]
    text: str
    """As Python, for messages."""


class Restrictions(_Message, frozen=True):
    """What an exercise allows."""

    barred: tuple[str, ...] = ()
    may_loop: tuple[str, ...] | None = None
    in_place: tuple[str, ...] = ()
    parameters: tuple[str, ...] = ()
    """The names of the arguments, in a case with no script."""
    keeps_objects: bool = False
    """Whether a result may hold handles."""
    read_at: int | None = None
    """The position at which variables were kept, if that is not their exercise's end."""


class Call(_Message, frozen=True):
    function: str | int
    """An exercise, or the handle of a function that the sandbox handed over."""
    cases: list[tuple[int, memoryview, Script | None]]
    """For each, the table that the judge's objects in it belong to, and its packed arguments."""
    restrictions: Restrictions
    room: int
    """The size limit on all the results together, in bytes."""


class InvokeResult(_Message, frozen=True):
    """The judge's answer to an `Invoke`."""

    value: bytes = b""
    error: str = ""
    is_missing: bool = False
    """Whether the error is that there is no such attribute."""


class ImportResult(_Message, frozen=True):
    """The judge's reply to a `FindModule`."""

    module: LibraryModule | None
    folder: str | None = None
    """The folder, if it is a package. A namespace package has no `module`."""


class ReadResult(_Message, frozen=True):
    """The judge's answer to a `ReadFile`."""

    error: int = 0
    size: int = 0
    block: bytes = b""
    names: list[bytes] | None = None
    """None unless it is a folder."""


class Raised(_Message, frozen=True):
    kind: _Text
    text: _Text
    frames: Annotated[list[tuple[_Text, int]], msgspec.Meta(max_length=16)]
    """The student's own files and lines, innermost last."""
    refused: _Text = ""
    """What the sandbox refused, if that is the cause: "reading /etc/hosts", "starting a thread"."""


LoopKind = Literal[
    "a loop", "recursion", "map", "np.vectorize", "np.apply_along_axis", "sys.settrace"
]


class FoundLoop(_Message, frozen=True):
    kind: LoopKind
    path: _Text
    line: int


class CallOutcome(_Message, frozen=True):
    """What one call did. The student's process reports it, so none of it is trusted."""

    value: bytes = b""
    raised: Raised | None = None
    printed: _Text = ""
    changed: int | None = None
    """The position of an argument that was changed in place."""
    not_plain: _Text = ""
    barred: _Text = ""
    loop: FoundLoop | None = None


class Loaded(_Message, frozen=True):
    failures: Annotated[list[tuple[_Text, int, Raised]], msgspec.Meta(max_length=1000)]
    """The path and the position of each step that raised."""


class Returned(_Message, frozen=True):
    outcomes: Annotated[list[CallOutcome], msgspec.Meta(max_length=100_000)]
    """The outcomes of the first cases. If they are slow, the judge asks again for the rest."""
    quickest: float = 0.0
    """The CPU seconds of the quickest of them."""


class Invoke(_Message, frozen=True):
    table: int
    handle: int
    arguments: bytes | None
    """None only reads the attribute."""
    attribute: _Text = ""


class FindModule(_Message, frozen=True):
    name: _Text


class ReadFile(_Message, frozen=True):
    path: Annotated[bytes, msgspec.Meta(max_length=2**15)]
    """Absolute for a library's file, and otherwise relative to the data folder."""
    offset: Annotated[int, msgspec.Meta(ge=0)] | None
    """None asks only for its kind and size."""


class Starting(_Message, frozen=True):
    """Sent before a top-level statement that may hang, so that the next run can leave it out."""

    path: _Text
    index: int


class Ready(_Message, frozen=True):
    """Sent once the process is confined, before it has seen any student's code."""


Command = Load | Redefine | Call
Request = Command | InvokeResult | ImportResult | ReadResult
Reply = Ready | Loaded | Returned | Invoke | FindModule | ReadFile | Starting

_encode_into = msgspec.msgpack.Encoder().encode_into
read_request = msgspec.msgpack.Decoder(Request).decode
read_reply = msgspec.msgpack.Decoder(Reply).decode


def frame(message: Request | Reply) -> bytearray:
    _encode_into(message, framed := bytearray(), LENGTH.size)
    LENGTH.pack_into(framed, 0, len(framed) - LENGTH.size)
    return framed
