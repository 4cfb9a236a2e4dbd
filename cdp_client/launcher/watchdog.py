"""A small process that runs the browser for its owner, and clears up however the owner ends.

It is started as a script, in a session of its own, and imports only the standard library. Its one
argument is a JSON object: `command`, `profile` (null for a temporary one), `temp`, `owner` and
`timeout`. It writes one line of JSON, with `ws_url` or `failure`. A byte or end of file on stdin,
the owner's death, a signal or the browser's exit makes it end every process and remove its files.
"""

from __future__ import annotations

import collections
import contextlib
import ctypes
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
import time
from typing import Any

GRACEFUL_EXIT = 10.0
_KILL_TIMEOUT = 5.0
_TICK = 0.02
_IDLE_TICK = 0.2
# The browser binds a Unix socket some 45 bytes below TMPDIR, and such paths end at about 104.
_LONGEST_TMPDIR = 56
_LISTENING = re.compile(r"DevTools listening on (ws://\S+)")
_NO_PORT = re.compile(r"Cannot start http server for devtools|DevTools remote debugging (is|req)")

if sys.platform == "win32":

    class Family:
        """The browser and all that it starts, held in a job that ends with us."""

        def __init__(self, command: list[str], **options: Any) -> None:
            self._kernel = ctypes.WinDLL("kernel32")
            self._kernel.CreateJobObjectW.restype = ctypes.c_void_p
            self._kernel.OpenProcess.restype = ctypes.c_void_p
            self._job = ctypes.c_void_p(self._kernel.CreateJobObjectW(None, None))
            # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with LimitFlags = KILL_ON_JOB_CLOSE.
            limits = (ctypes.c_uint32 * (36 if ctypes.sizeof(ctypes.c_void_p) == 8 else 28))()
            limits[4] = 0x2000
            self._kernel.SetInformationJobObject(self._job, 9, limits, ctypes.sizeof(limits))
            self.browser = subprocess.Popen(command, **options)
            set_quota_and_terminate = 0x0101
            handle = self._kernel.OpenProcess(set_quota_and_terminate, False, self.browser.pid)
            self._kernel.AssignProcessToJobObject(self._job, ctypes.c_void_p(handle))

        def ask_to_quit(self) -> None:
            subprocess.run(["taskkill", "/PID", str(self.browser.pid)], capture_output=True)

        def kill(self) -> None:
            self._kernel.TerminateJobObject(self._job, 1)
            self.browser.kill()
            self.browser.wait()

    def _owner_is_gone(owner: int) -> bool:
        return False  # Nothing forks here, so the end of stdin always tells.

else:
    _PR_SET_PDEATHSIG = 1
    _PR_SET_CHILD_SUBREAPER = 36

    def _prctl(option: int, value: int) -> None:
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(option, ctypes.c_ulong(value), 0, 0, 0)

    class Family:
        """The browser's process group and, on Linux, those that left it, as crashpad does."""

        def __init__(self, command: list[str], **options: Any) -> None:
            _prctl(_PR_SET_CHILD_SUBREAPER, 1)
            self.browser = subprocess.Popen(
                command,
                process_group=0,
                preexec_fn=lambda: _prctl(_PR_SET_PDEATHSIG, signal.SIGKILL),
                **options,
            )

        def ask_to_quit(self) -> None:
            self.browser.send_signal(signal.SIGCONT)
            # Not SIGTERM, which the browser takes for a logout and answers in more haste.
            self.browser.send_signal(signal.SIGINT)

        def kill(self) -> None:
            with contextlib.suppress(OSError):
                os.killpg(self.browser.pid, signal.SIGKILL)
            self.browser.wait()
            deadline = time.monotonic() + _KILL_TIMEOUT
            # Orphans become our children, so when we have none left, the whole family is gone.
            with contextlib.suppress(ChildProcessError):
                while time.monotonic() < deadline:
                    if os.waitpid(-1, os.WNOHANG)[0] == 0:
                        for child in _children():
                            with contextlib.suppress(OSError):
                                os.kill(child, signal.SIGKILL)
                        time.sleep(0.005)

    def _children() -> list[int]:
        found = []
        for name in os.listdir("/proc") if os.path.isdir("/proc") else ():
            if name.isdigit():
                with (
                    contextlib.suppress(OSError, IndexError),
                    open(f"/proc/{name}/stat", "rb") as f,
                ):
                    if int(f.read().rpartition(b")")[2].split()[1]) == os.getpid():
                        found.append(int(name))
        return found

    def _owner_is_gone(owner: int) -> bool:
        # A forked child of the owner can keep our stdin open after the owner has died.
        return os.getppid() != owner


class Watchdog:
    def __init__(self, orders: dict[str, Any]) -> None:
        self._orders = orders
        self._folders: list[str] = []
        self._stderr: collections.deque[str] = collections.deque(maxlen=15)
        self._ws_url: str | None = None
        self._refused_port = False
        self._dismissed = False
        self._wake = threading.Event()

    def run(self) -> None:
        for name in ("SIGINT", "SIGTERM", "SIGHUP"):
            if hasattr(signal, name):
                signal.signal(getattr(signal, name), self._on_signal)
        try:
            self._supervise()
        except OSError as error:
            self._report(failure="unstartable", detail=error.strerror or str(error))
        finally:
            for folder in self._folders:
                _remove(folder)

    def _supervise(self) -> None:
        deadline = time.monotonic() + self._orders["timeout"]
        scratch = self._make_folder(self._orders["temp"])
        temp = scratch
        if sys.platform != "win32" and len(os.fsencode(temp)) > _LONGEST_TMPDIR:
            temp = self._make_folder("/tmp")
        profile = self._orders["profile"] or os.path.join(scratch, "profile")
        port_file = os.path.join(profile, "DevToolsActivePort")
        stale = _read_ws_url(port_file)
        executable, *arguments = self._orders["command"]
        # What a killed browser would leave in the temporary and home folders lands in ours.
        redirected = dict.fromkeys(("TMPDIR", "TMP", "TEMP", "MAC_CHROMIUM_TMPDIR"), temp)
        redirected["BREAKPAD_DUMP_LOCATION"] = os.path.join(scratch, "crashes")
        family = Family(
            [executable, f"--user-data-dir={profile}", *arguments],
            env=os.environ | redirected,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        browser = family.browser
        try:
            reader = threading.Thread(target=self._read_output, args=[browser], daemon=True)
            reader.start()
            threading.Thread(target=self._await_dismissal, daemon=True).start()
            while not (self._ws_url or self._refused_port) and self._watching(browser, _TICK):
                # Some wrappers swallow stderr; a sandboxed package hides the file.
                if (noted := _read_ws_url(port_file)) not in (None, stale):
                    self._ws_url = noted
                if time.monotonic() > deadline:
                    break
            if self._ws_url:
                self._report(
                    ws_url=self._ws_url, pid=browser.pid, profile=profile, folders=self._folders
                )
                while self._watching(browser, _IDLE_TICK):
                    pass
            else:
                status = browser.poll()
                if status is not None:
                    reader.join(0.5)
                failure = "exited" if status is not None else "silent"
                failure = "no_port" if self._refused_port else failure
                self._report(failure=failure, status=status, detail="\n".join(self._stderr.copy()))
            if self._orders["profile"] and browser.poll() is None:
                family.ask_to_quit()
                with contextlib.suppress(subprocess.TimeoutExpired):
                    browser.wait(GRACEFUL_EXIT if self._ws_url else 1)
        finally:
            family.kill()

    def _watching(self, browser: subprocess.Popen[bytes], tick: float) -> bool:
        if self._wake.wait(tick):
            self._wake.clear()
        gone = self._dismissed or _owner_is_gone(self._orders["owner"])
        return not gone and browser.poll() is None

    def _make_folder(self, parent: str) -> str:
        self._folders.append(tempfile.mkdtemp(prefix="cdp-", dir=parent))
        return self._folders[-1]

    def _on_signal(self, number: int, frame: object) -> None:
        self._dismissed = True

    def _await_dismissal(self) -> None:
        with contextlib.suppress(OSError):
            os.read(0, 1)
        self._dismissed = True
        self._wake.set()

    def _read_output(self, browser: subprocess.Popen[bytes]) -> None:
        """Read for as long as the browser lives: a full pipe would block it."""
        assert browser.stdout is not None
        while raw := browser.stdout.readline(1000):
            line = raw.decode(errors="replace").rstrip()
            if self._ws_url or not line:
                continue
            self._stderr.append(line)
            if match := _LISTENING.search(line):
                self._ws_url = match[1]
                self._wake.set()
            elif _NO_PORT.search(line):
                self._refused_port = True

    def _report(self, **fields: object) -> None:
        with contextlib.suppress(OSError):  # The owner may be dead already.
            os.write(1, json.dumps(fields).encode() + b"\n")


def _read_ws_url(port_file: str) -> str | None:
    try:
        with open(port_file, encoding="ascii") as file:
            match = re.fullmatch(r"(\d+)\n(/devtools/browser/[\w-]{36})\s*", file.read(1024))
    except (OSError, ValueError):
        return None
    return f"ws://localhost:{match[1]}{match[2]}" if match else None


def _remove(folder: str) -> None:
    """Try for a while: a dying process may still write there, or on Windows hold a file."""
    deadline = time.monotonic() + _KILL_TIMEOUT
    shutil.rmtree(folder, ignore_errors=True)
    while os.path.exists(folder) and time.monotonic() < deadline:
        time.sleep(_TICK)
        shutil.rmtree(folder, ignore_errors=True)


if __name__ == "__main__":
    Watchdog(json.loads(sys.argv[1])).run()
    os._exit(0)  # The threads may still be blocked in reads.
