"""What decides how a library's methods round: the platform."""

import platform
from importlib.metadata import version

import numpy as np

LIBRARIES = ("numpy", "scipy", "scikit-learn")


def this_platform() -> str:
    """Name the system, the architecture, the make of BLAS and the numerical libraries' versions.

    Together they say which compiled code runs. The processor's model is no part of it, though BLAS
    chooses its kernels by that: no reported prediction depends on those, and machines of one
    architecture must agree exactly.
    """
    blas = np.show_config(mode="dicts")["Build Dependencies"]["blas"]["name"]
    versions = [f"{library} {version(library)}" for library in LIBRARIES]
    return ", ".join([f"{platform.system()} {platform.machine()}", blas, *versions])
