"""An Octave process that runs a MATLAB function, and asks us for each value of the objective.

The two talk through Octave's standard input and output. The other side is in `octave_code/`.

We send Octave code, after its length in 17 digits; or "=" and a value in 16 hexadecimal digits.
Octave sends a line that holds a mark and a letter. Whatever else it writes, the optimizer printed.

- X: the number of rows of an array to evaluate, and then its columns, as doubles in base 64.
- D: the request is done. The processor seconds and a text follow.
- F: the request failed. The seconds, the message, and each caller's file and line follow.

The fields of D and F are texts in hexadecimal, with commas between them.
"""

import os
import shutil
import signal
import struct
import subprocess
import sys
import weakref
from base64 import b64decode
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from numbers import Real
from pathlib import Path
from typing import IO, Any, cast

import numpy as np

from luciola._util.arrays import Floats
from luciola._util.cpu_time import add_seconds
from luciola.errors import LuciolaError, OptimizerError
from luciola.optimizers.problem import SearchEnded

_OUR_CODE = Path(__file__).with_name("octave_code")
_MARK = b"\x02luciola"
_OPTIONS = ("--no-window-system", "--norc", "--no-history", "--no-line-editing", "--quiet")
_END_THE_SEARCH = "error('luciola:ended', 'Luciola has ended the search.');"


class OctaveError(OptimizerError):
    """An error in Octave, with the file and line of each call that led to it, the last first."""

    def __init__(self, message: str, places: list[tuple[Path, str]] | None = None) -> None:
        super().__init__(message)
        self.places = places or []


class Octave:
    """One Octave, which works in `folder`. It ends when this object does."""

    def __init__(self, folder: Path) -> None:
        command = [_program(), *_OPTIONS, "--path", str(_OUR_CODE), "--eval", "luciola_serve"]
        self._process = subprocess.Popen(
            command,
            cwd=folder,
            env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        self._input = cast(IO[bytes], self._process.stdin)
        self._output = cast(IO[bytes], self._process.stdout)
        self._owner = os.getpid()
        self.close = weakref.finalize(self, _stop, self._process, self._owner)
        self._last_printed = ""
        self.version = self._result(self._receive())

    @property
    def is_usable(self) -> bool:
        """Whether it still runs, and was not inherited from the process that started it."""
        return os.getpid() == self._owner and self._process.poll() is None

    def run(self, code: str, objective: Callable[[Floats], Any]) -> None:
        """Run the code, and answer each call of `luciola_objective` with `objective`.

        When `objective` ends the search, that call raises an error in Octave, and this raises
        `SearchEnded` once the code has stopped.
        """
        is_ended = False
        try:
            self._send_code(code)
            while (message := self._receive()).startswith(b"X"):
                numbers = np.frombuffer(b64decode(message[1:]))
                try:
                    values = objective(numbers[1:].reshape(-1, int(numbers[0]) or 1).T)
                except SearchEnded:
                    if is_ended:  # it caught the error, and may do so for ever
                        raise
                    is_ended = True
                    self._send_code(_END_THE_SEARCH)
                    continue
                if isinstance(values, float):
                    self._send(b"=" + struct.pack(">d", values).hex().encode())
                else:
                    self._send_code(f"value = {literal(values)};")
        except BaseException:
            self.close()
            raise
        if not is_ended:
            self._result(message)
            return
        with suppress(OctaveError):
            self._result(message)
        raise SearchEnded

    def _send_code(self, code: str) -> None:
        self._send(f"{len(code):017d}{code}".encode("ascii"))

    def _send(self, data: bytes) -> None:
        with suppress(BrokenPipeError):  # then it has crashed, which `_receive` reports
            self._input.write(data)
            self._input.flush()

    def _receive(self) -> bytes:
        """Return Octave's next message, and pass on what it prints before that."""
        while line := self._output.readline():
            printed, mark, message = line.partition(_MARK)
            if printed:
                text = printed.decode(errors="replace")
                self._last_printed = text.strip() or self._last_printed
                encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
                print(text.encode(encoding, "replace").decode(encoding), end="")
            if mark:
                return message.rstrip()
        raise self._crash()

    def _result(self, message: bytes) -> str:
        """Count a finished request's time, and return its text or raise its error."""
        seconds, text, *places = (bytes.fromhex(part) for part in message[1:].decode().split(","))
        add_seconds(float(seconds))
        if message.startswith(b"F"):
            files = [Path(os.fsdecode(file)) for file in places[::2]]
            lines = [line.decode() for line in places[1::2]]
            raise OctaveError(text.decode(errors="replace"), list(zip(files, lines, strict=True)))
        return text.decode()

    def _crash(self) -> OctaveError:
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        self.close()
        code = self._process.returncode
        how = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        last_words = (
            f" after it printed {self._last_printed[-200:]!r}" if self._last_printed else ""
        )
        return OctaveError(f"Octave quit or crashed ({how}){last_words}")


def _stop(process: subprocess.Popen[bytes], owner: int) -> None:
    if os.getpid() == owner:
        with suppress(OSError), process:  # which closes the pipes, and waits
            process.kill()


def _program() -> str:
    found = shutil.which("octave-cli") or shutil.which("octave")
    if not found:
        raise LuciolaError(
            "A .m file needs GNU Octave, and there is no `octave` on the PATH. Install it with "
            "`sudo apt install octave`, `brew install octave` or `conda install -c conda-forge "
            "octave`, or from octave.org."
        )
    return found


@cache
def octave_version() -> str:
    """Return the name and version of Octave, and of its statistics package if that is there."""
    return Octave(_OUR_CODE).version


def literal(value: object) -> str:
    """Write a value as Octave code. A text becomes its bytes' numbers, so none of it can run."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if value is None:
        return "[]"
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, Real):
        return repr(float(value))
    if isinstance(value, str):
        return f"char({list(os.fsencode(value))})"
    if isinstance(value, Mapping):
        fields = (f"{literal(str(name))}, {{{literal(item)}}}" for name, item in value.items())
        return f"struct({', '.join(fields)})"
    if not isinstance(value, list | tuple):
        raise LuciolaError(f"Octave takes numbers, texts, lists and mappings, but not {value!r}.")
    items = [literal(item) for item in value]
    if all(isinstance(item, Real) for item in value):
        return f"[{', '.join(items)}]"
    if all(isinstance(item, list | tuple) for item in value):
        return f"[{'; '.join(items)}]"
    return f"{{{', '.join(items)}}}"
