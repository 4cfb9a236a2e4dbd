"""Starting a navigation and following it to its end, whichever of the many ends it has."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

import anyio
import msgspec

from cdp_client.errors import InvalidInputError, NavigationError, ProtocolError
from cdp_client.network.in_flight import Traffic
from cdp_client.protocol import Command, page, runtime
from cdp_client.spelling import command, phrase
from cdp_client.tab.activity import ActivityLog
from cdp_client.tab.dialogs import let_refusal_land
from cdp_client.tab.frames import Frame
from cdp_client.tab.results import Navigation, show_url
from cdp_client.tab.tab import Tab
from cdp_client.util.access import limits

T = TypeVar("T")

WaitUntil = Literal["commit", "domcontentloaded", "load", "networkidle"]

LIFECYCLE_EVENTS = {
    "commit": None,
    "domcontentloaded": "DOMContentLoaded",
    "load": "load",
    "networkidle": "networkIdle",
}
# How long after the reply an event that belongs to it may still come.
STRAGGLER_SECONDS = 1.0
# The server did answer; the browser shows a page of its own for it.
ANSWERED = ("ERR_HTTP_RESPONSE_CODE_FAILURE", "ERR_INVALID_AUTH_CREDENTIALS")
_FORM_TRANSITIONS = ("form_submit", "reload")
_CLEAR_TIMERS = """
for (let id = setTimeout(() => {}); id > 0; id--) clearTimeout(id);
for (let id = requestAnimationFrame(() => {}); id > 0; id--) cancelAnimationFrame(id);
"""


class Started(msgspec.Struct, rename="camel"):
    loader_id: str = ""
    error_text: str = ""
    is_download: bool = False


class _Entry(msgspec.Struct, rename="camel"):
    id: int
    url: str = ""
    transition_type: str = ""


class _History(msgspec.Struct, rename="camel"):
    current_index: int
    entries: list[_Entry]


def has_reached(tab: Tab, wait_until: WaitUntil, frame: Frame | None = None) -> bool:
    event = LIFECYCLE_EVENTS[wait_until]
    top = frame or tab.frames.main
    frames = [top]
    if wait_until == "networkidle":
        frames += [f for f in tab.frames if f.url.startswith("http") and top in f.ancestors()]
    return event is None or all(event in each.document.reached for each in frames)


async def learn_new_frames(tab: Tab, wait_until: WaitUntil) -> None:
    """A frame of another site may load before it has told us its name and URL."""
    if wait_until in ("load", "networkidle"):
        with anyio.move_on_after(STRAGGLER_SECONDS):
            await tab.until(
                lambda: all(
                    frame.document.loader_id or frame.is_unresponsive or frame.session.blocked
                    for frame in tab.frames
                    if frame.parent_id and frame.is_session_root
                )
            )


def not_loaded(url: str, reason: str) -> NavigationError:
    error = NavigationError(f"{show_url(url)} could not be loaded: {reason}")
    if "ERR_INTERNET_DISCONNECTED" in reason:
        online = command("emulate", "--network", "online", python="`context.set_offline(False)`")
        error.hint = f"The browser is offline. If that is emulated, end it with {online}."
    if "ERR_CERT_" in reason:
        error.hint = "The browser does not trust the certificate. If you trust the site, " + phrase(
            "pass ignore_https_errors=True to launch(), connect() or new_context().",
            cli=f"add --ignore-https-errors, after {command('close')} if a session is open.",
            mcp="ask the user to start the server with --ignore-https-errors.",
        )
    return error


def _superseded() -> NavigationError:
    return NavigationError(
        "Another navigation of this tab began before this one had ended.",
        hint="Await one before starting the next, or give each its own tab.",
    )


@dataclass
class NavigationAttempt:
    """One navigation of a tab's main frame."""

    tab: Tab
    activity: ActivityLog
    traffic: Traffic
    wait_until: WaitUntil
    # The old page has yet to answer, so nothing has been asked of a server.
    is_busy: bool = False
    stopped_script: bool = False
    # How long a script of the old page may hold up the navigation.
    script_seconds: float = math.inf

    def __post_init__(self) -> None:
        self._prior_block = self.tab.session.blocked

    @property
    def committed(self) -> bool:
        return (
            self.activity.commits.get(self.tab.frames.main.id, "same_document") != "same_document"
        )

    @property
    def superseded(self) -> bool:
        return self.tab.latest_navigation is not self.activity

    async def goto(self, url: str) -> Navigation:
        limits().check_url(url)
        call = self.tab.session.start_as(page.Navigate(url=url), Started)
        call.on_done = self.tab.notify
        try:
            # A beforeunload dialog that is left open holds back the reply.
            await self._until(lambda: call.done)
            started = call.result()
        except ProtocolError as error:
            raise InvalidInputError(
                f"The browser will not open {show_url(url)}: {error.reason}",
                hint="Give a whole URL, such as https://example.com/.",
            ) from None
        finally:
            call.abandon()
        if "ERR_ABORTED" in started.error_text:
            return await self._stayed(url, is_download=started.is_download)
        if started.error_text:
            # Let the error page commit, or it would interrupt the next navigation.
            await self._briefly(lambda: self.committed)
            if not started.error_text.endswith(ANSWERED):
                raise not_loaded(url, started.error_text)
        elif started.loader_id:
            await self._until(lambda: self.committed)
        else:
            await self._briefly(lambda: self.activity.commits)
        return await self._arrival()

    async def traverse(self, steps: int) -> Navigation:
        history = await self._send_when_active(page.GetNavigationHistory(), _History)
        index = history.current_index + steps
        if not 0 <= index < len(history.entries):
            raise NavigationError(
                f"There is no page to go {'back' if steps < 0 else 'forward'} to.",
                hint="Navigate to a URL instead.",
            )
        entry = history.entries[index]
        await self._send_when_active(page.NavigateToHistoryEntry(entry_id=entry.id), Started)
        leaving = entry.url != history.entries[history.current_index].url
        try:
            return await self._follow(entry.url, any_frame=True, leaving=leaving)
        except NavigationError:
            # The browser looks for the answer to a form in its cache alone.
            if "ERR_CACHE_MISS" not in self.traffic.last_error:
                raise
        raise NavigationError(
            f"{show_url(entry.url)} was the answer to a form, and the browser has not kept it. "
            "The form was not sent again, and the tab shows an error page.",
            hint=f"Move on through the history, or load a URL. {_how_to_resend()}",
        )

    async def reload(self, *, resend: bool) -> Navigation:
        from cdp_client.navigation.form_resend import holding_back_forms, may_have_service_worker

        main = self.tab.frames.main
        if resend:
            return await self._reload()
        history = await self._send_when_active(page.GetNavigationHistory(), _History)
        may_be_form = history.entries[history.current_index].transition_type in _FORM_TRANSITIONS
        is_trial = may_be_form and await may_have_service_worker(self.tab)
        with holding_back_forms(self.tab, is_trial=is_trial) as aborted:
            await self._send_when_active(page.Reload(), Started)
            await self._until(lambda: aborted or self.committed or self._gave_up)
            if not aborted:
                return await self._follow(main.url, any_frame=False)
            await self._briefly(lambda: self._gave_up)
        if aborted != ["GET"]:
            raise NavigationError(
                f"{show_url(main.url)} is the answer to a form, which reloading would send again. "
                "Nothing was sent.",
                hint=f"To load it without the form, open its URL. {_how_to_resend()}",
            )
        self.activity.began.clear()
        return await self._reload()

    async def _reload(self) -> Navigation:
        await self._send_when_active(page.Reload(), Started)
        return await self._follow(self.tab.frames.main.url, any_frame=False)

    async def stop_endless_script(self, max_wait: float) -> None:
        """A page cannot be left while its script runs, so one that outlasts the wait is ended."""
        session, self.script_seconds = self.tab.session, max_wait
        # These hold up every call too, and the navigation itself ends them.
        if session.blocked or self.tab.frames.main.navigating:
            return
        self.is_busy = True
        is_stuck = not (await self._answers("0", max_wait) or self.tab.frames.main.navigating)
        while is_stuck:
            session.post(runtime.TerminateExecution())
            # Or a timer may begin the loop anew.
            if await self._answers(_CLEAR_TIMERS, STRAGGLER_SECONDS):
                break
        self.is_busy, self.stopped_script = False, is_stuck

    @property
    def is_held_by_old_page(self) -> bool:
        """Its handlers for leaving run before the server is asked, and after it has answered."""
        is_waiting = self.traffic.awaited_document or self.tab.session.blocked or self.tab.dialog
        is_leaving = self.tab.frames.main.navigating and not (self.committed or self.superseded)
        return is_leaving and not is_waiting

    async def _answers(self, script: str, seconds: float) -> bool:
        call = self.tab.session.start_as(runtime.Evaluate(expression=script, silent=True), dict)
        try:
            with anyio.move_on_after(seconds):
                await call.arrival()
            return call.done
        finally:
            call.abandon()

    async def _send_when_active(self, command: Command[Any], shape: type[T]) -> T:
        """Just after a commit, the browser briefly refuses these."""
        while True:
            try:
                return await self.tab.session.start_as(command, shape)
            except ProtocolError as error:
                if "Not attached to an active page" not in error.reason:
                    raise
            await anyio.sleep(0.01)

    async def _follow(self, url: str, *, any_frame: bool, leaving: bool = False) -> Navigation:
        activity, main = self.activity, self.tab.frames.main

        def arrived() -> bool:
            # While the main frame is on its way, what the old page's frames do is not the arrival.
            only_inner = any_frame and (main.id in activity.commits or not leaving)
            return self.committed or (only_inner and bool(activity.commits))

        while not arrived():
            await self._until(lambda: arrived() or self._gave_up)
            # A restored page reports that loading stopped before it reports itself.
            await self._briefly(lambda: arrived() or not self._gave_up or self._is_explained)
            if not arrived() and self._gave_up:
                return await self._stayed(url, is_download=False)
        return await self._arrival()

    @property
    def _gave_up(self) -> bool:
        main = self.tab.frames.main
        return (main.id in self.activity.began and not main.navigating) or self._was_refused

    @property
    def _was_refused(self) -> bool:
        dialogs = self.activity.dialogs
        return any(d.type == "beforeunload" and d.outcome == "dismissed" for d in dialogs)

    @property
    def _is_explained(self) -> bool:
        no_content = self.traffic.last_status in (204, 205)
        return no_content or self._was_refused or bool(self.activity.downloads)

    async def _stayed(self, url: str, *, is_download: bool) -> Navigation:
        await self._briefly(lambda: is_download or self._is_explained or self.superseded)
        status = self.traffic.last_status
        if self.superseded and not is_download:
            raise _superseded()
        # The browser calls a 204 without a type a download.
        if status in (204, 205):
            return Navigation(url, status, "no_content")
        if is_download or self.activity.downloads:
            return Navigation(url, status, "download")
        if self._was_refused:
            await let_refusal_land(self.tab)
            raise NavigationError(
                "The page asked whether to leave it (a beforeunload dialog), which was dismissed.",
                hint="To leave it and lose its unsaved changes, pass "
                + phrase('dialog="accept".', cli="--dialog accept.", mcp='dialog="accept".'),
            )
        raise NavigationError(
            f"The navigation to {show_url(url)} was aborted.",
            hint="Another navigation may have replaced it; check the tab's URL.",
        )

    async def _arrival(self) -> Navigation:
        main = self.tab.frames.main
        if not self.committed:
            await self.tab.until(self._inner_frames_arrived)
            return Navigation(main.url, None, "same_document")
        # If the page redirects itself meanwhile, this follows it to the next document.
        await self.tab.until(
            lambda: (
                self.superseded
                or self.activity.commits.get(main.id) == "cache_restore"
                or has_reached(self.tab, self.wait_until)
            )
        )
        await learn_new_frames(self.tab, self.wait_until)
        if self.superseded:
            raise _superseded()
        status = self.traffic.statuses.get(main.document.loader_id)
        if main.document.is_error_page and status is None:
            reason = self.traffic.last_error or "the browser shows its error page"
            raise not_loaded(main.url, reason)
        return Navigation(main.url, status, self.activity.commits[main.id])

    def _inner_frames_arrived(self) -> bool:
        """A step through history may move only an <iframe>."""
        event = LIFECYCLE_EVENTS[self.wait_until]
        moved = [f for f in self.tab.frames if self.activity.commits.get(f.id) == "document"]
        return event is None or all(event in frame.document.reached for frame in moved)

    async def _until(self, condition: Callable[[], object]) -> None:
        """Navigating clears a dialog or a crash from before it began, but not one during it."""
        while not condition():
            if self.tab.session.blocked not in (None, self._prior_block):
                self.tab.session.raise_if_unusable()
            await self.tab.until(
                lambda: condition() or self.is_held_by_old_page, despite_block=True
            )
            with anyio.move_on_after(self.script_seconds) as waiting:
                await self.tab.until(
                    lambda: condition() or not self.is_held_by_old_page, despite_block=True
                )
            if waiting.cancelled_caught:
                self.tab.session.post(runtime.TerminateExecution())
                self.stopped_script = True

    async def _briefly(self, condition: Callable[[], object]) -> None:
        with anyio.move_on_after(STRAGGLER_SECONDS):
            await self._until(condition)


def _how_to_resend() -> str:
    return "To send the form again, use " + phrase(
        f"{command('reload', '--resend')} (in Python, resend=True).",
        mcp=f"{command('reload')} and resend=true.",
    )
