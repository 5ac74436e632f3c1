"""What the compiled kernels share: compilation, random numbers and portable arithmetic.

Every result is fixed by IEEE 754 and the order in the source. Nothing uses fastmath, threads or
the C library's exp and pow, so a search takes the same path on any processor.
"""
