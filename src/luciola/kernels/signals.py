"""Lets Ctrl-C stop a kernel that runs for long."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from luciola.kernels.compiler import intrinsic


@intrinsic
def handle_signals(_: Any) -> Any:
    """Run Python's handlers for any signals that have arrived, and raise what they raise."""

    def generate(context: Any, builder: Any, signature: Any, operands: Any) -> Any:
        python = context.get_python_api(builder)
        returns_int = ir.FunctionType(ir.IntType(32), [])
        check = cgutils.get_or_insert_function(builder.module, returns_int, "PyErr_CheckSignals")
        lock = python.gil_ensure()
        raised = cgutils.is_not_null(builder, builder.call(check, []))
        python.gil_release(lock)
        with cgutils.if_unlikely(builder, raised):
            context.call_conv.return_exc(builder)
        return context.get_dummy_value()

    return types.none(), generate
