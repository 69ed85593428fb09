"""How much more Windows' Recycle Bin keeps. Past its quota it destroys its oldest items without a word."""

import ctypes
import shutil
import sys
import winreg
from contextlib import suppress

assert sys.platform == "win32"

_VOLUMES = r"Software\Microsoft\Windows\CurrentVersion\Explorer\BitBucket\Volume"
_POLICIES = r"Software\Microsoft\Windows\CurrentVersion\Policies\Explorer"
# Windows' own default is 10% of a drive's first 40 GB and 5% of the rest.
_LEAST_DEFAULT_PERCENT = 5


class _Contents(ctypes.Structure):
    """SHQUERYRBINFO."""

    _fields_ = (("length", ctypes.c_uint32), ("size", ctypes.c_int64), ("items", ctypes.c_int64))


def room(drive: str) -> int:
    """In bytes, for the drive with this root. It is 0 where Windows does not tell, as for a share."""
    root, volume = drive.rstrip("\\") + "\\", ctypes.create_unicode_buffer(64)
    held = _Contents(ctypes.sizeof(_Contents))
    if not ctypes.windll.kernel32.GetVolumeNameForVolumeMountPointW(root, volume, len(volume)):
        return 0
    if ctypes.windll.shell32.SHQueryRecycleBinW(root, ctypes.byref(held)):
        return 0
    own = rf"{_VOLUMES}\{volume.value.rstrip(chr(92)).partition('Volume')[2]}"
    if _setting(own, "NukeOnDelete") or _setting(_POLICIES, "NoRecycleFiles"):
        return 0
    percent, megabytes = _setting(_POLICIES, "RecycleBinSize"), _setting(own, "MaxCapacity")
    total = shutil.disk_usage(root).total
    limits = [total * percent // 100] if percent is not None else []
    limits.append(total * _LEAST_DEFAULT_PERCENT // 100 if megabytes is None else megabytes << 20)
    return max(min(limits) - int(held.size), 0)


def _setting(key: str, name: str) -> int | None:
    for hive in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
        with suppress(OSError, ValueError), winreg.OpenKey(hive, key) as opened:
            return int(winreg.QueryValueEx(opened, name)[0])
    return None
