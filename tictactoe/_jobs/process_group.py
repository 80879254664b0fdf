"""A child process that can be killed together with all that it starts."""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
from collections.abc import Sequence


class ProcessGroup(subprocess.Popen[bytes]):
    """Its input and output are unbuffered pipes, and the terminal's Ctrl-C does not reach it."""

    def __init__(self, command: Sequence[str], cwd: str | None, *, keeps_errors: bool) -> None:
        flags = 0
        if sys.platform == "win32":
            from .windows_job import CREATE_SUSPENDED, WindowsJob

            self._job = WindowsJob()
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED
        super().__init__(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE if keeps_errors else subprocess.DEVNULL,
            cwd=cwd,
            bufsize=0,
            start_new_session=True,
            creationflags=flags,
        )
        if sys.platform == "win32":
            try:
                self._job.adopt_and_resume(self.pid)
            except BaseException:
                self.kill()  # It would stay suspended for ever.
                raise

    def kill_all(self) -> None:
        if sys.platform == "win32":
            self._job.close()
        else:
            with contextlib.suppress(OSError):
                os.killpg(self.pid, signal.SIGKILL)
        self.kill()
