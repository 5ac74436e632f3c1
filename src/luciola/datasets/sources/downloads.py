"""Downloads that outlast a slow or flaky network, and give up soon on a dead one."""

import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from luciola._util.files import checksum, write
from luciola.datasets.options import check_limit
from luciola.errors import LuciolaError

SILENCE = 25.0
"""Seconds without a byte after which a request is dropped. A whole download may take any time."""
PAUSES = (0.5, 1.0, 2.0)
"""Seconds before each further try."""
SKIPPED_FOR = 60.0
"""Seconds for which a dead server is not asked for the next set."""
DAMAGED = "the download is damaged or has a wrong checksum"

_Result = TypeVar("_Result")


class Transient(LuciolaError):
    """A failure that another try may not meet."""


class DeadServer(LuciolaError):
    """A failure that any other request to this server would meet too."""


class _Unreachable(Transient, DeadServer):
    """No connection could be made."""


class _Stalled(Transient):
    """The server began to answer, and fell silent."""


class _Silent(DeadServer):
    """The server accepted the request and sent nothing."""


@dataclass
class Downloader:
    """Downloads with retries, and remembers dead servers so as not to wait for them again."""

    notes: Path | None = None
    """A folder in which parallel jobs tell each other of dead servers."""
    _dead: dict[str, tuple[float, str]] = field(default_factory=dict)

    def get(self, server: str, url: str, is_right: Callable[[bytes], bool] | None = None) -> bytes:
        """The content at `url`. `server` names who serves it, and `is_right` checks what came."""

        def try_once() -> bytes:
            content = _request(url)
            if is_right and not is_right(content):
                raise Transient(DAMAGED)
            return content

        with self.asking(server, url):
            return with_retries(try_once)

    @contextmanager
    def asking(self, server: str, url: str) -> Iterator[None]:
        """Guard requests to a server: refuse if offline or it is dead, and note if it proves so."""
        if os.environ.get("LUCIOLA_OFFLINE", "").lower() not in ("", "0", "false", "no"):
            raise LuciolaError("not tried, as LUCIOLA_OFFLINE is set")
        origin = f"{server} {urlsplit(url).netloc}"
        note = self.notes and self.notes / checksum(origin)[:12]
        if note and note.is_file():
            self._dead[origin] = note.stat().st_mtime, note.read_text(encoding="utf-8")
        since, cause = self._dead.get(origin, (0.0, ""))
        if time.time() - since < SKIPPED_FOR:
            raise LuciolaError(cause)
        try:
            yield
        except DeadServer as error:
            self._dead[origin] = time.time(), str(error)
            if note:
                write(note, str(error))
            raise

    def learn_from(self, other: "Downloader") -> None:
        """Remember the dead servers that a copy in another process has met."""
        self._dead |= other._dead


DOWNLOADER = Downloader()


def with_retries(request: Callable[[], _Result]) -> _Result:
    """Call `request`, and again after each of `PAUSES` while its failure is transient."""
    import tenacity  # most runs download nothing

    has_stalled = False

    def try_once() -> _Result:
        nonlocal has_stalled
        try:
            return request()
        except _Stalled as error:
            if has_stalled:  # each stall costs `SILENCE` seconds, so the second is the last
                raise _Silent(f"{error}, twice") from None
            has_stalled = True
            raise

    retrying = tenacity.Retrying(
        retry=tenacity.retry_if_exception_type(Transient),
        stop=tenacity.stop_after_attempt(1 + len(PAUSES)),
        wait=tenacity.wait_chain(*map(tenacity.wait_fixed, PAUSES)),
        reraise=True,
    )
    return retrying(try_once)


def within_limit(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Pass on a download's chunks, and stop it when it grows too large."""
    size = 0
    for chunk in chunks:
        size += len(chunk)
        check_limit("bytes", size, "Use a sample of it.", "The download")
        yield chunk


def connection_failure(error: object, has_answered: bool) -> LuciolaError:
    """Return a short error for one of urllib3's, which run to many lines."""
    from urllib3 import exceptions

    cause = error.reason if isinstance(error, exceptions.MaxRetryError) else error
    if isinstance(cause, exceptions.SSLError):
        return _Unreachable("no secure connection; check REQUESTS_CA_BUNDLE")
    if isinstance(cause, exceptions.ProxyError):
        return _Unreachable("could not connect through the proxy")
    if isinstance(cause, exceptions.NewConnectionError):
        return _Unreachable("could not connect")
    if isinstance(cause, exceptions.TimeoutError):
        if has_answered:
            return _Stalled(f"it stopped sending for {SILENCE:g} s")
        return _Silent(f"no answer for {SILENCE:g} s")
    return Transient("the connection broke off")


def status_failure(status: int) -> LuciolaError:
    """Return the error for an HTTP status of 400 or more."""
    kind = Transient if status >= 500 or status in (408, 429) else LuciolaError
    return kind(f"it answered HTTP {status}")


def _request(url: str) -> bytes:
    """Request `url` once."""
    import requests  # most runs download nothing
    from requests.exceptions import ChunkedEncodingError

    reply = None
    try:
        with requests.get(url, timeout=SILENCE, stream=True) as reply:
            if reply.status_code >= 400:
                raise status_failure(reply.status_code)
            return b"".join(within_limit(reply.iter_content(1 << 16)))
    except (requests.Timeout, requests.ConnectionError, ChunkedEncodingError) as error:
        cause = error.args[0] if error.args else None
        raise connection_failure(cause, has_answered=reply is not None) from None
    except requests.RequestException as error:
        raise LuciolaError(f"could not ask for {url} ({type(error).__name__})") from None
