"""Lets a kernel take a dataclass of numbers, read and set its fields, and call its methods."""

from collections.abc import Callable
from dataclasses import fields
from functools import wraps
from inspect import isfunction
from typing import Any, TypeVar

import numpy as np
from numba import from_dtype, types
from numba.extending import models, overload_method, register_model

from luciola.kernels.compiler import OPTIONS

Class = TypeVar("Class", bound=type)
_LARGEST = np.iinfo(np.int64).max


class _RecordType(types.Record):
    """numba's type for the fields of the class called `owner`."""

    def __init__(self, owner: str, dtype: np.dtype[np.void]) -> None:
        plain: Any = from_dtype(dtype)
        members: Any = [
            (name, {"type": f.type, "offset": f.offset}) for name, f in plain.fields.items()
        ]
        super().__init__(members, plain.size, plain.aligned)
        self.owner, self.name = owner, f"{owner}{self.name}"

    @property
    def mangling_args(self) -> tuple[str, tuple[()]]:
        return self.owner, ()  # numba's own is a number that differs between processes


register_model(_RecordType)(models.RecordModel)

RECORD_TYPES: dict[type, Any] = {}
"""numba's type for each class that `compilable` has marked. A subclass is not among them."""
_DTYPES: dict[type, np.dtype[np.void]] = {}
_CLASSES: dict[str, type] = {}
_METHOD_NAMES: set[str] = set()


def compilable(cls: Class) -> Class:
    """Mark a dataclass whose fields are floats and whole numbers, so that kernels can take it.

    A method is compiled when a kernel calls it, and stays a plain method for Python.
    """
    kinds = [(f.name, np.float64 if f.type is float else np.int64) for f in fields(cls)]
    owner = f"{cls.__module__}.{cls.__name__}"
    _CLASSES[owner], _DTYPES[cls] = cls, np.dtype(kinds, align=True)
    RECORD_TYPES[cls] = _RecordType(owner, _DTYPES[cls])
    for name, member in vars(cls).items():
        if isfunction(member) and not name.startswith("_") and name not in _METHOD_NAMES:
            _METHOD_NAMES.add(name)
            _compile_calls_like(member)
    return cls


def _compile_calls_like(example: Callable[..., Any]) -> None:
    """Compile each call to a method of this name and signature, from the record's own class."""

    options: Any = {"strict": False, "jit_options": OPTIONS}

    @overload_method(_RecordType, example.__name__, **options)
    @wraps(example)
    def method(record: Any, *_: Any) -> Callable[..., Any] | None:
        return getattr(_CLASSES[record.owner], example.__name__, None)


def as_record(instance: object) -> Any:
    """Copy the fields of a `compilable` object into a NumPy record. None becomes 0."""
    dtype = _DTYPES[type(instance)]
    record = np.zeros(1, dtype)[0]
    for name in dtype.names or ():
        value = getattr(instance, name) or 0
        record[name] = min(int(value), _LARGEST) if dtype[name] == np.int64 else value
    return record
