"""A script that runs an engine, and kills it and all that it started once its owner is gone.

A process that is killed cannot tidy up, so this has to be a process of its own. It leads the
engine's process group. On Linux it also adopts the engine's orphans, so it finds those that have
left the group. It needs only the standard library, and Windows cannot run it.

Its arguments are the owner's process id and the engine's command. The engine gets its standard
input and output. If the engine cannot be started, the error's number goes to standard error, which
is closed in any case. SIGTERM makes it kill everything at once.
"""

from __future__ import annotations

import contextlib
import os
import signal
import subprocess
import sys
from pathlib import Path

WATCH_SECONDS = 0.1
# Options of Linux's prctl.
PR_SET_PDEATHSIG = 1
PR_SET_CHILD_SUBREAPER = 36


def keep(owner: int, command: list[str]) -> None:
    """Run the engine until it and all that it started have ended, or until they must."""

    def check_on_owner(*_: object) -> None:
        # A pipe's end would not do as a sign, since the owner's forks would hold it open.
        if os.getppid() != owner:
            _kill_everything()

    signal.signal(signal.SIGTERM, _kill_everything)
    signal.signal(signal.SIGALRM, check_on_owner)
    # What the owner has blocked or ignored is inherited.
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM, signal.SIGALRM])
    signal.setitimer(signal.ITIMER_REAL, WATCH_SECONDS, WATCH_SECONDS)
    _ask_linux(PR_SET_CHILD_SUBREAPER, 1)
    try:
        subprocess.Popen(command, stderr=subprocess.DEVNULL, preexec_fn=_die_with_keeper)
    except OSError as error:
        print(error.errno, file=sys.stderr)
        return
    try:
        _let_go_of_pipes()
        with contextlib.suppress(ChildProcessError):
            while True:  # The command may have been a launcher, whose engine plays on.
                os.wait()
    finally:
        _kill_everything()


def _ask_linux(option: int, value: int) -> None:
    """Call prctl, where there is one."""
    if sys.platform == "linux":
        with contextlib.suppress(ImportError, OSError):
            import ctypes

            ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value))


def _die_with_keeper() -> None:
    _ask_linux(PR_SET_PDEATHSIG, signal.SIGKILL)


def _let_go_of_pipes() -> None:
    """The owner sees the engine's output end only if nobody else has it open."""
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        os.dup2(nowhere, stream.fileno())


def _kill_everything(*_: object) -> None:
    """Kill one generation after another as they are adopted, and then the group, this included."""
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM, signal.SIGALRM])
    try:
        while killed := [child for child in _children() if _kill(child)]:
            for child in killed:
                os.waitpid(child, 0)
    finally:
        os.killpg(os.getpid(), signal.SIGKILL)


def _kill(process: int) -> bool:
    """Whether the signal was sent. It is not if the process has become another user's."""
    try:
        os.kill(process, signal.SIGKILL)
    except OSError:
        return False
    return True


def _children() -> list[int]:
    """This process's children, on a system that lists processes as Linux does."""
    children = []
    for name in os.listdir("/proc") if sys.platform == "linux" else []:
        if name.isdigit():
            with contextlib.suppress(OSError, ValueError):  # It may have ended meanwhile.
                after_name = Path("/proc", name, "stat").read_bytes().rpartition(b")")[2]
                _state, parent, *_ = after_name.split()
                if int(parent) == os.getpid():
                    children.append(int(name))
    return children


if __name__ == "__main__":
    keep(int(sys.argv[1]), sys.argv[2:])
