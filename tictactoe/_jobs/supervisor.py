"""A script that runs a program, and kills it and its descendants once their owner is gone.

An owner that is killed cannot clean up, so the supervisor has to be a process of its own. It leads
the program's process group. On Linux it also adopts the program's orphans, and so finds those that
have left the group. It imports only the standard library, and does not run on Windows.

    python supervisor.py OWNER_PID STATUS_FD COMMAND...

The program inherits the three standard streams and the environment. The supervisor writes 0 to
STATUS_FD once the program has started, or else the `errno`. SIGTERM makes it kill everything.
"""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys

POLL_SECONDS = 0.1  # Between checks that the owner is alive.
# Options of Linux's prctl.
PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36


def supervise(owner: int, status_fd: int, command: list[str]) -> None:
    """Run `command` until it and its descendants have ended, or the owner has, or SIGTERM comes."""

    def check_on_owner(*_: object) -> None:
        # Waiting for a pipe to close would not work, since the owner's forks would hold it open.
        if os.getppid() != owner:
            _kill_everything()

    signal.signal(signal.SIGTERM, _kill_everything)
    signal.signal(signal.SIGALRM, check_on_owner)
    # Signals that the owner had blocked or ignored are inherited in that state.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM, signal.SIGALRM])
    signal.setitimer(signal.ITIMER_REAL, POLL_SECONDS, POLL_SECONDS)
    _prctl(PR_SET_CHILD_SUBREAPER, 1)
    try:
        subprocess.Popen(command, preexec_fn=_die_with_supervisor)
    except OSError as error:
        os.write(status_fd, str(error.errno).encode())
        return
    try:
        _release_streams()
        os.write(status_fd, b"0")  # This raises if the owner has stopped waiting for the start.
        with contextlib.suppress(ChildProcessError):
            while True:  # The command may be a launcher that exits and leaves the program running.
                os.wait()
    finally:
        _kill_everything()


def _prctl(option: int, value: int) -> None:
    """Call prctl, on a system that has it."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError):
            import ctypes

            ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value))


def _die_with_supervisor() -> None:
    _prctl(PR_SET_PDEATHSIG, signal.SIGKILL)


def _release_streams() -> None:
    """Close our ends of the pipes, or the owner would never see the program's output end."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        os.dup2(nowhere, stream.fileno())


def _kill_everything(*_: object) -> None:
    """Kill each generation of descendants as it is adopted, and then our own process group."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGALRM])
    try:
        while killed := [child for child in _children() if _kill(child)]:
            for child in killed:
                os.waitpid(child, 0)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


def _kill(pid: int) -> bool:
    """Send SIGKILL. Return False if that is refused, as for a process of another user."""
    try:
        os.kill(pid, signal.SIGKILL)
    except OSError:
        return False
    return True


def _children() -> list[int]:
    """Return the ids of this process's children on Linux, and none elsewhere."""
    children = []
    for name in os.listdir("/proc") if sys.platform == "linux" else []:
        if name.isdigit():
            # The process may have ended since it was listed.
            with contextlib.suppress(OSError, ValueError), open(f"/proc/{name}/stat", "rb") as stat:
                _state, parent, *_ = stat.read().rpartition(b")")[2].split()
                if int(parent) == os.getpid():
                    children.append(int(name))
    return children


if __name__ == "__main__":
    supervise(int(sys.argv[1]), int(sys.argv[2]), sys.argv[3:])
