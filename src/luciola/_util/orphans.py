"""Lets a child process end itself when its parent is killed."""

import os
import threading
import time
from collections.abc import Callable


def when_orphaned(parent: int, end: Callable[[], object]) -> None:
    """Call `end`, in a thread of its own, once the process with the id `parent` has gone."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        end()

    threading.Thread(target=watch, daemon=True).start()
