"""Random numbers inside kernels: many SFC64 generators side by side, which the compiler vectorises.

SFC64 is Chris Doty-Humphrey's generator; each lane repeats `numpy.random.SFC64` bit for bit.
"""

import numpy as np
from numpy.typing import NDArray

from luciola.arrays import Floats
from luciola.kernels.compiler import kernel

Stream = NDArray[np.uint64]

LANES = 64
_BITS_OF_ONE = np.uint64(0x3FF << 52)


def new_stream(rng: np.random.Generator) -> Stream:
    """Seed each lane's three words and its counter from `rng`."""
    return rng.integers(2**64, size=4 * LANES, dtype=np.uint64)


@kernel
def uniforms(stream: Stream, count: int) -> Floats:
    """Draw `count` numbers from [0, 1), and advance the stream by whole rounds of its lanes."""
    rounds = -(-count // LANES)
    bits = np.empty(rounds * LANES, dtype=np.uint64)
    for start in range(0, rounds * LANES, LANES):
        out = bits[start : start + LANES]
        for lane in range(LANES):
            a, b, c = stream[lane], stream[LANES + lane], stream[2 * LANES + lane]
            word = a + b + stream[3 * LANES + lane]
            stream[lane] = b ^ (b >> np.uint64(11))
            stream[LANES + lane] = c + (c << np.uint64(3))
            stream[2 * LANES + lane] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + word
            stream[3 * LANES + lane] += np.uint64(1)
            # 52 random bits under the exponent of 1.0 make a number in [1, 2).
            out[lane] = (word >> np.uint64(12)) | _BITS_OF_ONE
    numbers = bits.view(np.float64)
    for i in range(count):
        numbers[i] -= 1.0
    return numbers[:count]
