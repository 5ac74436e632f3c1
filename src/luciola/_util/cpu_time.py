"""Processor time, less the work that a process does only once, such as compiling."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from numba.core import event


class _Clock(event.Listener):
    """A processor clock that stands still while numba compiles or loads any function."""

    def __init__(self) -> None:
        self._stops = 0
        self._stopped_at = 0.0
        self._lost = 0.0

    def now(self) -> float:
        return (self._stopped_at if self._stops else time.process_time()) - self._lost

    def add(self, seconds: float) -> None:
        if not self._stops:
            self._lost -= seconds

    def on_start(self, event: object = None) -> None:
        if not self._stops:
            self._stopped_at = time.process_time()
        self._stops += 1

    def on_end(self, event: object = None) -> None:
        self._stops -= 1
        if not self._stops:
            self._lost += time.process_time() - self._stopped_at


_CLOCK = _Clock()
event.register("numba:compiler_lock", _CLOCK)


def now() -> float:
    """The processor seconds used so far, less those for compiling and inside `stopped`."""
    return _CLOCK.now()


def add_seconds(seconds: float) -> None:
    """Count in `now` the processor time that another process has just spent for this one."""
    _CLOCK.add(seconds)


@contextmanager
def stopped() -> Iterator[None]:
    """Leave the time spent inside this block out of `now`."""
    _CLOCK.on_start()
    try:
        yield
    finally:
        _CLOCK.on_end()
