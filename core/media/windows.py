"""Two things that Python's own file functions do not offer on Windows."""

import ctypes
import msvcrt
import os
import sys
from pathlib import Path

assert sys.platform == "win32"

_GENERIC_READ, _READ_ATTRIBUTES = 0x80000000, 0x80
_SHARE_ALL, _OPEN_EXISTING = 7, 3
_FILE_BASIC_INFO = 0
# Windows counts tenths of a microsecond from 1601.
_TICKS_TO_1970 = 116_444_736_000_000_000

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.restype = ctypes.c_ssize_t


def open_shared(path: Path | str, access: int = _GENERIC_READ) -> int:
    """A descriptor that, unlike one from `os.open`, lets the file be moved or deleted meanwhile."""
    handle = _kernel.CreateFileW(
        str(path), ctypes.c_uint32(access), _SHARE_ALL, None, _OPEN_EXISTING, 0, None
    )
    if handle == -1:
        raise ctypes.WinError(ctypes.get_last_error())
    return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)


def changed_ns(path: Path | str) -> int:
    """When a file or its attributes last changed, or 0 if its drive does not say. `st_ctime` is its birth."""
    times = (ctypes.c_int64 * 5)()  # Made, read, written, changed; then the attributes.
    try:
        descriptor = open_shared(path, _READ_ATTRIBUTES)
    except OSError:
        return 0
    try:
        handle = ctypes.c_ssize_t(msvcrt.get_osfhandle(descriptor))
        _kernel.GetFileInformationByHandleEx(handle, _FILE_BASIC_INFO, times, ctypes.sizeof(times))
    finally:
        os.close(descriptor)
    return max(int(times[3]) - _TICKS_TO_1970, 0) * 100
