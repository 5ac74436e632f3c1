"""The decorator that compiles a kernel once and keeps it on disk."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import llvmlite.binding
import numba
from numba import extending
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])

# An intrinsic's first parameter is numba's own, and callers leave it out.
intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic

OPTIONS: Any = {"error_model": "numpy", "no_cfunc_wrapper": True}
"""numba's options for all our code. Nothing calls it from C, so that wrapper is not compiled."""


def _shared_tag() -> str:
    """A hash of this folder's source and of the kind of processor."""
    digest = hashlib.sha256()
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    processor = numba.config.CPU_NAME or llvmlite.binding.get_host_cpu_name()  # type: ignore[attr-defined]
    digest.update(processor.encode())
    return digest.hexdigest()


_SHARED_TAG = _shared_tag()
_IMPORTED_SOURCES: dict[str, set[Path]] = {}
"""For each module with kernels: its file, and those with kernels that it imports names from."""


def _cache_tag(function: Callable[..., Any]) -> str:
    """A short hash of the processor's kind, and of all the source that `function` may call."""
    sources: set[Path] = set()
    for value in function.__globals__.values():
        if callable(value) and (module := getattr(value, "__module__", "")) != function.__module__:
            sources |= _IMPORTED_SOURCES.get(module, set())
    _IMPORTED_SOURCES[function.__module__] = sources | {Path(function.__code__.co_filename)}
    digest = hashlib.sha256(_SHARED_TAG.encode())
    for source in sorted(sources):
        digest.update(source.read_bytes())
    return digest.hexdigest()[:8]


class _DiskCache(FunctionCache):
    """numba's cache, but it loads a kernel without first setting the compiler up.

    That imports most of numba and `scipy.linalg`, and takes several times as long as the loading.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)  # compiled code needs this to make and free arrays
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Function, **options: Any) -> Function:
    """Compile `function`. It may call its own file's kernels, and those that the file imports.

    numba names a cache file after the function and notices edits to that function's file alone.
    The tag makes an edit to the imported ones count too. It also gives each kind of processor its
    own file, so that jobs which compile at once can only replace a file with its equal.
    """
    function.__qualname__ += f"_{_cache_tag(function)}"
    compiled: Any = numba.njit(**OPTIONS, **options)(function)
    with suppress(RuntimeError):  # no folder can be written to, so each process compiles afresh
        compiled._cache = _DiskCache(function)
    return cast(Function, compiled)


def inlined(function: Function) -> Function:
    """Compile a small helper into each kernel that calls it."""
    return cast(Function, numba.njit(forceinline=True, **OPTIONS)(function))


def borrowing(function: Function) -> Function:
    """Like `inlined`, for a helper that neither makes nor returns an array.

    It does not count references to the arrays that it takes, which can cost more than its work.
    """
    options = OPTIONS | {"_nrt": False}
    return cast(Function, numba.njit(forceinline=True, **options)(function))
