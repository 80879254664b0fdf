"""Starts a program so that it can be killed with its descendants, and cannot outlive us.

On Windows a job object sees to that. Elsewhere the program runs under `supervisor.py`.
"""

from __future__ import annotations

import contextlib
import os
import selectors
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence

# The longest single wait. An exception that another thread raises in this one, as a time limit
# does, arrives only between waits. So does Ctrl-C on Windows.
WAIT_SLICE_SECONDS = 0.02
KILL_SECONDS = 5.0  # How long the killing of all the processes is waited for.

_SUPERVISOR = os.path.join(os.path.dirname(__file__), "supervisor.py")
# The supervisor needs a Python to run it, which a frozen application does not have.
_HAS_SUPERVISOR = os.name == "posix" and bool(sys.executable) and not hasattr(sys, "frozen")


class ProcessGroup:
    """A program and its descendants. The terminal's Ctrl-C does not reach them.

    `leader` is the supervisor, or without one the program itself. Its three streams are unbuffered
    pipes to the program. Raises `OSError` if the program cannot be started.
    """

    def __init__(self, command: Sequence[str], cwd: str | None, env: Mapping[str, str]) -> None:
        if sys.platform == "win32":
            from .windows_job import CREATE_SUSPENDED, WindowsJob

            self._job = WindowsJob()
            flags = subprocess.CREATE_NEW_PROCESS_GROUP | CREATE_SUSPENDED
            self.leader = _spawn(command, cwd, env, flags=flags)
            try:
                self._job.adopt_and_resume(self.leader.pid)
            except BaseException:
                self._abandon()  # It would stay suspended for ever.
                raise
        elif _HAS_SUPERVISOR:
            self._start_supervised(command, cwd, env)
        else:
            self.leader = _spawn(command, cwd, env)

    def _start_supervised(
        self, command: Sequence[str], cwd: str | None, env: Mapping[str, str]
    ) -> None:
        read_fd, write_fd = os.pipe()
        with open(read_fd, "rb", buffering=0) as status, selectors.DefaultSelector() as selector:
            supervisor = [sys.executable, "-I", "-S", _SUPERVISOR, str(os.getpid()), str(write_fd)]
            try:
                self.leader = _spawn([*supervisor, *command], cwd, env, pass_fds=[write_fd])
            finally:
                os.close(write_fd)
            try:
                selector.register(status, selectors.EVENT_READ)
                while not selector.select(WAIT_SLICE_SECONDS):
                    pass
                # A supervisor that dies writes no status. Its standard error then says why.
                if errno := int(status.read(16) or 0):
                    raise OSError(errno, os.strerror(errno))
            except BaseException:
                self._abandon()
                raise

    def _abandon(self) -> None:
        """Kill a program whose start has failed, and close its pipes."""
        self.kill()
        for pipe in (self.leader.stdin, self.leader.stdout, self.leader.stderr):
            assert pipe is not None
            pipe.close()

    def wait(self, seconds: float) -> None:
        """Wait for the leader to end, for at most `seconds`."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.leader.wait(seconds)

    def kill(self) -> None:
        """Kill the program and its descendants."""
        if sys.platform == "win32":
            self._job.close()
        else:
            if _HAS_SUPERVISOR:  # Only it can find the descendants that have left the group.
                self.leader.terminate()
                self.wait(KILL_SECONDS)
            with contextlib.suppress(OSError):
                os.killpg(self.leader.pid, signal.SIGKILL)
        with contextlib.suppress(OSError):  # Windows refuses to kill a process that is dying.
            self.leader.kill()
        self.wait(KILL_SECONDS)


def _spawn(
    command: Sequence[str],
    cwd: str | None,
    env: Mapping[str, str],
    *,
    flags: int = 0,
    pass_fds: Sequence[int] = (),
) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        command,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        bufsize=0,
        cwd=cwd,
        env=env,
        pass_fds=pass_fds,
        start_new_session=True,
        creationflags=flags,
    )
