"""Start a browser of our own, and leave nothing of it behind."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import anyio
import anyio.to_thread

from cdp_client.errors import CdpError, InvalidInputError, LaunchError
from cdp_client.launcher.executables import find_browser
from cdp_client.launcher.libraries import libraries_hint
from cdp_client.launcher.profiles import (
    is_ours,
    mark_if_new,
    prepare_profile,
    require_free,
    reserved,
)
from cdp_client.spelling import option, phrase, timeout_option
from cdp_client.wire.address import find_routes
from cdp_client.wire.connect import checked_timeout, connect_socket
from cdp_client.wire.endpoint import parse_url
from cdp_client.wire.http_get import fetch

_NO_KEYCHAIN = ("--password-store=basic", "--use-mock-keychain")
_DEFAULT_FLAGS = (
    "--remote-debugging-port=0",
    "--window-size=1280,900",
    # Without it, off-screen `content-visibility: auto` content is missing from the tree.
    "--force-renderer-accessibility",
    "--no-first-run",
    "--no-default-browser-check",
    "--disable-search-engine-choice-screen",
    "--hide-crash-restore-bubble",
    *_NO_KEYCHAIN,
    "--disable-background-networking",
    "--disable-component-update",
    # Some components are fetched on demand in spite of the flag above.
    "--component-updater=url-source=about:blank",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--disable-domain-reliability",
    "--disable-client-side-phishing-detection",
    "--disable-breakpad",
    "--disable-sync",
    "--disable-quic",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    # A container's /dev/shm is so small that tabs crash.
    "--disable-dev-shm-usage",
    # Or Edge, and any browser in an elevated Windows shell, exits and starts itself again.
    "--edge-skip-compat-layer-relaunch",
    "--do-not-de-elevate",
)
# A headless browser would say that it cannot hover, and pages would switch their menus off.
_MOUSE = "primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4"
_SCREEN = (1920, 1080)
_DISABLED_FEATURES = (
    "AutofillServerCommunication",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    # The address bar's suggestions, as pages that each window loads. They double a start's work.
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
)
_RESERVED_FLAGS = {
    "--user-data-dir": "Give the folder as the profile.",
    "--remote-debugging-pipe": "Leave it out: the connection is a websocket.",
}
# Longer than the watchdog can take to ask, kill and remove.
_EXIT_TIMEOUT = 25.0
_QUIT_TIMEOUT = 5.0
_PROFILE_IN_USE = 21


@dataclass(frozen=True, slots=True)
class BrowserProcess:
    ws_url: str
    port: int
    pid: int
    profile: Path
    executable: Path


@asynccontextmanager
async def start_browser(
    *,
    executable: str | os.PathLike[str] | None = None,
    headless: bool = True,
    args: Iterable[str] = (),
    user_data_dir: str | os.PathLike[str] | None = None,
    kept_profile: Path | None = None,
    timeout: float = 30.0,
) -> AsyncIterator[BrowserProcess]:
    """Run a browser until the block ends. On entry its port answers and its first tab is open."""
    deadline = anyio.current_time() + checked_timeout(timeout)
    flags = browser_flags(args, headless=headless)
    path = find_browser(executable)
    profile = None if user_data_dir is None else _own_profile(user_data_dir)
    if kept_profile is not None:
        prepare_profile(profile := kept_profile, path)
        if is_ours(profile):
            flags.insert(0, "--restore-last-session")  # Many logins are session cookies.
        else:  # Without the keychain, the browser would drop the cookies that it cannot read.
            flags = [flag for flag in flags if flag not in _NO_KEYCHAIN or flag in args]
    with nullcontext() if profile is None else reserved(profile):
        watchdog = _WatchdogHandle([str(path), *flags], profile, timeout)
        process = None
        try:
            report = await watchdog.read_report(deadline)
            if "ws_url" not in report:
                raise _launch_error(path, report, timeout, own_profile=profile is not None)
            port = parse_url(report["ws_url"]).port
            started = BrowserProcess(
                report["ws_url"], port, report["pid"], Path(report["profile"]), path
            )
            with anyio.CancelScope(deadline=deadline):
                await _await_first_tab(
                    started, watchdog, expected="--no-startup-window" not in flags
                )
                process = started
            if process is None:
                raise _launch_error(path, {"failure": "silent"}, timeout, own_profile=False)
            yield process
        finally:
            try:
                if process is not None and profile is not None and watchdog.running:
                    await _quit(process, watchdog)
            finally:
                await watchdog.aclose()


def checked_args(args: Iterable[str]) -> list[str]:
    hint = 'Give a list of strings, like args=["--lang=de"].'
    if isinstance(args, str | bytes) or not isinstance(args, Iterable):
        raise InvalidInputError(f"`args` is of type {type(args).__name__}.", hint=hint)
    theirs = list(args)
    if not all(isinstance(arg, str) and arg and "\0" not in arg for arg in theirs):
        raise InvalidInputError("`args` holds something other than a flag or URL.", hint=hint)
    return theirs


def browser_flags(args: Iterable[str], *, headless: bool) -> list[str]:
    """Our flags and the caller's. A flag of theirs replaces ours of the same name."""
    theirs = checked_args(args)
    names = {arg.partition("=")[0] for arg in theirs}
    for name in names & _RESERVED_FLAGS.keys():
        raise InvalidInputError(f"{_args()} may not hold {name}.", hint=_RESERVED_FLAGS[name])
    ours = list(_DEFAULT_FLAGS)
    lists = {
        "--disable-features": list(_DISABLED_FEATURES),
        # A screenshot then does not wait for a second redraw.
        "--enable-features": ["CDPScreenshotNewSurface"],
    }
    if headless:
        ours += ["--headless", "--mute-audio", _screen_flag(theirs)]
        lists["--blink-settings"] = [_MOUSE]
    if hasattr(os, "geteuid") and os.geteuid() == 0:
        ours.append("--no-sandbox")
    flags = [flag for flag in ours if flag.partition("=")[0] not in names]
    # The browser heeds only the last flag of a name, so lists are joined.
    for name, items in lists.items():
        items += [arg.partition("=")[2] for arg in theirs if arg.startswith(f"{name}=")]
        flags.append(f"{name}={','.join(items)}")
    flags += [arg for arg in theirs if arg.partition("=")[0] not in lists]
    if all(arg.startswith("-") for arg in theirs) and not names & {"--no-startup-window", "--app"}:
        flags.append("about:blank")
    return flags


def _args() -> str:
    return option("browser-arg", python="`args`")


def _screen_flag(theirs: list[str]) -> str:
    """A headless screen that holds the window. The flag counts in the device's pixels."""
    given = dict(arg.partition("=")[::2] for arg in theirs)
    window = re.fullmatch(r"(\d+)[,x](\d+)", given.get("--window-size", ""))
    scale = re.fullmatch(r"\d*\.?\d+", given.get("--force-device-scale-factor", ""))
    sides = map(max, _SCREEN, map(int, window.groups())) if window else _SCREEN
    width, height = (round(side * (float(scale[0]) if scale else 1)) for side in sides)
    return f"--screen-info={{{width}x{height}}}"


def _own_profile(folder: str | os.PathLike[str]) -> Path:
    hint = "Give a folder that you can write to, or leave it out for a temporary profile."
    if not isinstance(folder, str | os.PathLike) or not os.fspath(folder):
        raise InvalidInputError("`user_data_dir` is not a path.", hint=hint)
    try:
        path = Path(os.path.abspath(os.path.expanduser(folder)))
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        message = f"`user_data_dir` cannot be used as a folder: {error}."
        raise InvalidInputError(message, hint=hint) from None
    # Given a folder that it cannot use, the browser falls back on the user's everyday profile.
    if not os.access(path, os.W_OK | os.X_OK):
        raise InvalidInputError(f"`user_data_dir` {str(path)!r} is not writable.", hint=hint)
    require_free(path)
    with suppress(OSError):
        mark_if_new(path)
    return path


class _WatchdogHandle:
    """The owner's end of `watchdog.py`.

    This is a plain `Popen`, because event loops kill their own subprocesses when cancelled, and
    this one has to finish its work.
    """

    def __init__(self, command: list[str], profile: Path | None, timeout: float) -> None:
        self._folders: list[str] = []
        # Out of reach of Ctrl-C and of signals to our process group.
        apart: dict[str, Any] = {"start_new_session": True}
        if sys.platform == "win32":
            apart = {
                "creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW
            }
        script = str(Path(__file__).with_name("watchdog.py"))
        try:
            orders = {
                "command": command,
                "profile": profile and str(profile),
                "temp": tempfile.gettempdir(),
                "owner": os.getpid(),
                "timeout": timeout,
            }
            self._process = subprocess.Popen(
                [sys.executable, "-I", "-S", script, json.dumps(orders)],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                bufsize=0,
                **apart,
            )
        except OSError as error:
            raise LaunchError(f"The browser's watchdog could not be started: {error}.") from None

    @property
    def running(self) -> bool:
        return self._process.poll() is None

    async def read_report(self, deadline: float) -> dict[str, Any]:
        """The watchdog keeps the deadline itself, so as to report what the browser has said."""
        assert self._process.stdout is not None
        line = b""
        with anyio.CancelScope(deadline=deadline + _EXIT_TIMEOUT):
            line = await anyio.to_thread.run_sync(
                self._process.stdout.readline, abandon_on_cancel=True
            )
        if not line.endswith(b"\n"):
            return {"failure": "unstartable", "detail": "its watchdog process ended early"}
        report: dict[str, Any] = json.loads(line)
        self._folders = report.get("folders", [])
        return report

    async def wait(self) -> None:
        while self.running:
            await anyio.sleep(0.01)

    async def aclose(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError, ValueError), self._process.stdin as stdin:
            stdin.write(b"\n")
        try:
            with anyio.move_on_after(_EXIT_TIMEOUT, shield=True):
                await self.wait()
        except BaseException:
            # asyncio's own cancellation and Ctrl-C pass through shields.
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_EXIT_TIMEOUT)
            raise
        finally:
            if not self.running:
                assert self._process.stdout is not None
                self._process.stdout.close()
                if self._process.returncode != 0:  # It was killed before it could clear up.
                    for folder in self._folders:
                        shutil.rmtree(folder, ignore_errors=True)


async def _await_first_tab(
    process: BrowserProcess, watchdog: _WatchdogHandle, *, expected: bool
) -> None:
    """The port opens before the first tab does."""
    routes = await find_routes(parse_url(process.ws_url), {})
    while watchdog.running:
        for route in routes:
            with suppress(CdpError):
                reply = await fetch(route, "/json/list")
                if not expected or re.search(rb'"type":\s*"page"', reply.body):
                    return
                break
        await anyio.sleep(0.02)
    raise LaunchError(
        f"{process.executable} quit just after it had started.",
        hint=f"Run it by hand{phrase(' with the same `args`', cli='')} to see why.",
    )


async def _quit(process: BrowserProcess, watchdog: _WatchdogHandle) -> None:
    """Have the browser save its profile and quit. Unlike a signal, this also works on Windows."""
    with anyio.move_on_after(_QUIT_TIMEOUT, shield=True), suppress(CdpError):
        async with connect_socket(process.ws_url) as link:
            await link.transport.send(b'{"id":1,"method":"Browser.close"}')
            await watchdog.wait()


def _launch_error(
    executable: Path, report: dict[str, Any], timeout: float, *, own_profile: bool
) -> LaunchError:
    detail = _printable(report.get("detail", ""))
    status = report.get("status")
    hint = "Check that it is Chrome, Chromium or Edge, and that it starts by hand."
    match report["failure"]:
        case "unstartable":
            return LaunchError(f"{executable} could not be run: {detail}.", hint=hint)
        case "silent":
            what = f"was not ready within {timeout:g} s"
            hint = f"Allow more time with {timeout_option()}. {hint}"
        case "no_port":
            what = "would not open a debugging port"
            hint = (
                "Choose a free port, and a profile other than the default one, on "
                "which Chrome 136 and later open none. A company policy can also forbid it."
            )
        case _ if status is not None and status < 0:
            what = f"was ended by signal {-status} before it opened a debugging port"
        case _:
            what = f"quit with status {status} before it opened a debugging port"
    if own_profile and status in (0, _PROFILE_IN_USE):
        hint = "Another browser may be using the profile: close it, or attach to it."
    elif re.search(r"Missing X server|platform failed to initialize", detail):
        headless = phrase("launch headless", cli=f"run it with {option('headless')}")
        hint = f"There is no display: {headless}, or under xvfb-run."
    elif lacking := libraries_hint(executable, detail):
        hint = lacking
    elif "No usable sandbox" in detail:
        hint = "Allow user namespaces or, for pages that you trust, " + phrase(
            'pass args=["--no-sandbox"].',
            cli=f"open them with {option('browser-arg')}=--no-sandbox.",
        )
    output = f" Its last output:\n{detail}" if detail else ""
    return LaunchError(f"{executable} {what}.{output}", hint=hint)


def _printable(output: str) -> str:
    """The browser may repeat its arguments, so take the logins and queries out of URLs."""
    output = re.sub(r"(?<=://)[^\s/]*@", "", output)
    output = re.sub(r"(://[^\s?]*)\?\S+", r"\1", output)
    return "".join(c if c.isprintable() or c == "\n" else " " for c in output)
