"""A setting of the C library's memory allocator."""

import ctypes
import platform

M_ARENA_MAX = -8  # see mallopt(3)


def share_one_heap() -> None:
    """Call before threads start. Otherwise glibc gives each its own heap, and no other can use what it has freed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
