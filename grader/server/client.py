"""Hands work in to a class server. It needs nothing of the `server` extra."""

import http.client
import ipaddress
import json
import ssl
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from typing import Any
from urllib.parse import parse_qs, quote, urlsplit

import msgspec

from grader.errors import InputError
from grader.results import Mark, Result, Status, Verdict
from grader.server.limits import HAND_IN_BYTES, too_large
from grader.text import counted, listed, one_line, printable

_TRIES = 4
_TIMEOUT_SECONDS = 60
_PATIENCE_SECONDS = 90
_TRY_AGAIN = (502, 503, 504)


class Lacking(InputError):
    """The work lacks answers that the attempt which counts has."""


class _Row(msgspec.Struct):
    id: str
    status: Status
    score: float
    max_score: float
    message: str
    bonus: bool = False


class _Public(msgspec.Struct):
    results: list[_Row]


class Receipt(msgspec.Struct):
    assignment: str
    student: str
    attempt: int
    receipt: str
    handed_in: str
    days_late: int
    public: _Public | None
    counting: int | None = None
    team: str = ""
    slip_days_left: int | None = None

    @property
    def summary(self) -> str:
        late = f", {counted(self.days_late, 'day')} late" if self.days_late else ""
        team, days = f" for the team {self.team}" if self.team else "", self.slip_days_left
        left = "" if days is None else f" You have {counted(days, 'slip day')} left."
        return one_line(
            f"Handed in {self.assignment} as {self.student}{team}: attempt {self.attempt}, "
            f"{self.handed_in}{late}. Receipt {self.receipt}.{left}"
        )

    @property
    def warning(self) -> str:
        counts = self.counting in (None, self.attempt)
        return "" if counts else f"Your attempt {self.counting} is the one that counts."


class _Home(msgspec.Struct):
    open: list[str]


class _NoRedirect(urllib.request.HTTPRedirectHandler):
    """Follows no redirect, which would carry the token to wherever it points."""

    def redirect_request(self, *_: Any) -> None:
        return None


class Client:
    def __init__(self, url: str, ask_for_link: Callable[[], str]) -> None:
        """`url` is a student's link, or the server's address alone."""
        try:
            parts = urlsplit(url.strip())
            host, _ = parts.hostname, parts.port
        except ValueError:
            host = None
        if not host or parts.scheme not in ("http", "https"):
            raise InputError("Give --to your sign-in link, or the server's https:// address.")
        is_local = _is_this_machine(host)
        if parts.scheme == "http" and not is_local:
            raise InputError(
                f"Plain HTTP would show your token to the network, so nothing was sent to {host}. "
                "Use the server's https:// address."
            )
        self.address = f"{parts.scheme}://{parts.netloc}"
        given = parse_qs(parts.query).get("token") or [ask_for_link().rpartition("=")[2]]
        self._token = given[0].strip()
        if not (self._token.isascii() and self._token.isalnum()):
            raise InputError("That is no sign-in link. Copy the whole of the one that you got.")
        proxies = urllib.request.ProxyHandler({} if is_local else None)
        self._opener = urllib.request.build_opener(proxies, _NoRedirect)

    def hand_in(self, assignment: str | None, archive: bytes, *, anyway: bool = False) -> Receipt:
        """Send the zip. With no assignment, it goes to the only open one. May raise Lacking."""
        if len(archive) > HAND_IN_BYTES:
            raise InputError(f"{too_large(HAND_IN_BYTES)} Nothing was handed in.")
        # Asked first in any case, so that a bad link is refused before a long upload.
        try:
            names = self._ask("/", _Home).open
        except InputError as error:
            raise InputError(f"{error} Nothing was handed in.") from None
        if assignment is None and len(names) != 1:
            if not names:
                raise InputError("No assignment takes hand-ins now. Nothing was handed in.")
            raise InputError(f"{listed(names)} are open. Submit from the folder of a release.")
        path = f"/work/{quote(assignment or names[0], safe='')}"
        return self._ask(f"{path}?anyway=true" if anyway else path, Receipt, archive)

    def page_of(self, receipt: Receipt) -> str:
        return self.address + _path(receipt)

    def public_result(self, receipt: Receipt) -> Result | None:
        """Wait for the public results, or None if they do not come. This is long polling."""
        end = time.monotonic() + _PATIENCE_SECONDS
        while receipt.public is None:
            if time.monotonic() > end:
                return None
            try:
                receipt = self._ask(_path(receipt), Receipt)
            except InputError:
                return None
            if receipt.public is None:
                time.sleep(0.2)
        return Result(tuple(map(_mark, receipt.public.results)))

    def _ask(self, path: str, shape: Any, archive: bytes | None = None) -> Any:
        """Make a request, with retries. They are safe: the same upload is never a new attempt."""
        headers = {"Authorization": f"Bearer {self._token}", "Accept": "application/json"}
        headers |= {"Content-Type": "application/zip"} if archive else {}
        request = urllib.request.Request(self.address + path, archive, headers)
        for tries in range(_TRIES):
            time.sleep(tries / 2)
            try:
                with self._opener.open(request, timeout=_TIMEOUT_SECONDS) as response:
                    return msgspec.json.decode(response.read(), type=shape)
            except urllib.error.HTTPError as error:
                trouble = _refusal(error)
                if error.code == http.HTTPStatus.CONFLICT:
                    raise Lacking(trouble) from None
                if error.code not in _TRY_AGAIN:
                    break
            except msgspec.DecodeError:
                trouble = f"{self.address} does not answer as a class server does to a student."
                break
            except (OSError, http.client.HTTPException) as error:
                cause = getattr(error, "reason", error)
                if isinstance(cause, ssl.SSLCertVerificationError):
                    trouble = f"{self.address} is not trusted ({cause.verify_message}). "
                    raise InputError(f"{trouble}Tell your instructor.") from None
                trouble = f"{self.address} does not answer ({cause}). Submit again to be sure."
        raise InputError(trouble)


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def _path(receipt: Receipt) -> str:
    return f"/work/{quote(receipt.assignment, safe='')}/attempts/{receipt.attempt}"


def _refusal(error: urllib.error.HTTPError) -> str:
    try:
        return str(json.load(error)["error"])
    except (OSError, ValueError, LookupError, TypeError):
        return f"The server answered {error.code} {error.reason}. Check the address."


def _mark(row: _Row) -> Mark:
    credit = row.score / row.max_score if row.max_score else 0.0
    verdict = Verdict(row.status, printable(row.message), credit=credit)
    return Mark(one_line(row.id), row.max_score, verdict, row.bonus)
