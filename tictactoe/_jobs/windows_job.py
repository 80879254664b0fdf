"""A job object, which on Windows does the work of a process group.

The descendants of a process in a job are in that job too. They are all killed when the job's
handle is closed, which Windows does itself if we die.
"""

from __future__ import annotations

import ctypes
import sys
import weakref

assert sys.platform == "win32"

CREATE_SUSPENDED = 4
EXTENDED_LIMITS, KILL_ON_JOB_CLOSE = 9, 0x2000
MAY_ADOPT_AND_RESUME = 0x0901  # The rights to terminate, to set quotas, and to suspend or resume.

# Not `ctypes.windll`, which is shared: the result types set here would affect its other users.
_kernel, _native = ctypes.WinDLL("kernel32"), ctypes.WinDLL("ntdll")
_kernel.CreateJobObjectW.restype = _kernel.OpenProcess.restype = ctypes.c_void_p


class _ExtendedLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are used."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", ctypes.c_uint32),
        ("working_set", ctypes.c_size_t * 2),
        ("process_limit", ctypes.c_uint32),
        ("affinity", ctypes.c_size_t),
        ("priorities", ctypes.c_uint32 * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class WindowsJob:
    def __init__(self) -> None:
        self._handle = ctypes.c_void_p(_kernel.CreateJobObjectW(None, None))
        self.close = weakref.finalize(self, _kernel.CloseHandle, self._handle)
        self.close.atexit = False  # The program first gets its chance to end by itself.
        limits = _ExtendedLimits(flags=KILL_ON_JOB_CLOSE)
        _kernel.SetInformationJobObject(
            self._handle, EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
        )

    def adopt_and_resume(self, pid: int) -> None:
        """Put a suspended process in the job before it can start any other, and let it run.

        If Windows will not assign it to the job, it still runs, but its descendants are not killed.
        """
        process = ctypes.c_void_p(_kernel.OpenProcess(MAY_ADOPT_AND_RESUME, False, pid))
        _kernel.AssignProcessToJobObject(self._handle, process)
        status = _native.NtResumeProcess(process)
        _kernel.CloseHandle(process)
        if status < 0:
            raise OSError(f"Windows would not let it run (status {status & 0xFFFFFFFF:#x})")
