"""Hand freed memory back to the system."""

import ctypes
import platform

import pyarrow as pa


def release_freed_memory() -> None:
    """Arrow and glibc keep it for this process, where the workers that start next can't use it."""
    pa.default_memory_pool().release_unused()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)
