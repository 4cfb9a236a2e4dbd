"""Emulation and init scripts, sent to each of a tab's processes. They end when we detach."""

from __future__ import annotations

from contextlib import ExitStack, suppress
from functools import partial
from typing import Any, cast

import anyio
import msgspec

from cdp_client.emulation.settings import MEDIA_SETTINGS, Emulation, check_emulation, with_device
from cdp_client.emulation.throttling import Throttle, is_throttled
from cdp_client.errors import CdpError, InvalidInputError, ProtocolError, UnsupportedError
from cdp_client.protocol import Command, Empty, emulation, page, target
from cdp_client.tab.child_targets import confirm, set_up_sessions
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.tab import Tab
from cdp_client.util.client_hints import hints_for
from cdp_client.wire.call import PendingCall
from cdp_client.wire.session import Session

_FINGERS = 5
_SECONDS_BETWEEN_REPEATS = (0.05, 0.5)
_BAD_PARAMETER = -32602
# Tabs and frames that share a process share these two, and only the first may set them.
_SET_FOR_PROCESS = "already in effect"


class _Added(msgspec.Struct):
    identifier: str = ""


class Environment:
    def __init__(self, tab: Tab) -> None:
        self.settings: Emulation = {}
        self.scripts: list[str] = []
        self._tab = tab
        self._added: dict[Session, list[PendingCall[_Added]]] = {}
        self._is_set_up = False

    def emulate(self, changes: Emulation) -> list[PendingCall[Any]]:
        self._set_up_tab()
        self.settings = self.settings | changes
        calls = [call for session in self._tab.sessions() for call in self._send(session, changes)]
        return calls + self._throttle() if changes.keys() & {"offline", "network"} else calls

    def add_script(self, source: str) -> list[PendingCall[Any]]:
        self._set_up_tab()
        self.scripts.append(source)
        return [self._add(session, source) for session in self._tab.sessions()]

    def remove_script(self, source: str) -> None:
        def remove(session: Session, call: PendingCall[_Added]) -> None:
            with suppress(CdpError):
                identifier = call.result().identifier
                session.post(page.RemoveScriptToEvaluateOnNewDocument(identifier=identifier))

        if source in self.scripts:
            place = self.scripts.index(source)
            del self.scripts[place]
            for session, calls in self._added.items():
                call = calls.pop(place)
                call.on_done = partial(remove, session, call)
                if call.done:
                    remove(session, call)

    async def clear_scripts(self) -> None:
        added, self._added, self.scripts = self._added, {}, []
        for session, calls in added.items():
            for call in calls:
                with suppress(CdpError):
                    identifier = (await call).identifier
                    session.post(page.RemoveScriptToEvaluateOnNewDocument(identifier=identifier))

    def _throttle(self) -> list[PendingCall[Any]]:
        throttle = self._tab.part(Throttle)
        calls = throttle.change(self.settings)
        if throttle.stop is not None or not is_throttled(self.settings):
            return calls
        tab, undo = self._tab, ExitStack()
        undo.callback(set_up_sessions(tab, throttle.add, workers=True, service_workers=True))
        root = tab.session.connection.root
        stop_repeating = root.listen(
            target.DetachedFromTarget, Empty, lambda _: self._stay_offline()
        )
        undo.callback(stop_repeating)
        undo.callback(tab.events.close.listen(stop_repeating))
        throttle.stop = undo.close
        self._stay_offline()
        return throttle.calls

    def _stay_offline(self) -> None:
        """Any session that leaves a process makes `navigator.onLine` true there. That happens a
        moment after the browser has reported it, and nothing tells when."""

        async def repeat() -> None:
            for seconds in _SECONDS_BETWEEN_REPEATS:
                await anyio.sleep(seconds)
                self._tab.part(Throttle).repeat()

        if self.settings.get("offline"):
            self._tab.session.connection.tasks.start_soon(repeat)

    def _set_up_tab(self) -> None:
        if not self._is_set_up:
            self._is_set_up = True
            set_up_sessions(self._tab, self._apply_to)

    def _apply_to(self, session: Session, undo: ExitStack) -> None:
        undo.callback(lambda: self._added.pop(session, None))
        self._send(session, self.settings)
        for source in self.scripts:
            self._add(session, source)

    def _add(self, session: Session, source: str) -> PendingCall[_Added]:
        call = session.start_as(page.AddScriptToEvaluateOnNewDocument(source=source), _Added)
        self._added.setdefault(session, []).append(call)
        return call

    def _send(self, session: Session, changed: Emulation) -> list[PendingCall[Any]]:
        now = self.settings
        commands: list[Command[Any]] = []
        if session is self._tab.session:
            if changed.keys() & {"viewport", "device_scale_factor", "is_mobile"}:
                commands.append(_metrics(now))
            if "geolocation" in changed:
                commands.append(_position(now))
        if "has_touch" in changed:
            commands.append(
                emulation.SetTouchEmulationEnabled(
                    enabled=bool(now["has_touch"]), max_touch_points=_FINGERS
                )
            )
        if changed.keys() & {"user_agent", "locale"}:
            agent = now.get("user_agent") or ""
            commands.append(
                emulation.SetUserAgentOverride(
                    user_agent=agent,
                    accept_language=now.get("locale"),
                    user_agent_metadata=hints_for(agent) if agent else None,
                )
            )
        if "locale" in changed:
            commands.append(emulation.SetLocaleOverride(locale=now["locale"]))
        if "timezone_id" in changed:
            commands.append(emulation.SetTimezoneOverride(timezone_id=now["timezone_id"] or ""))
        if changed.keys() & MEDIA_SETTINGS:
            commands.append(_media(now))
        return [session.start_as(command, Empty) for command in commands]


def _media(settings: Emulation) -> Command[Any]:
    features = {
        "prefers-color-scheme": settings.get("color_scheme"),
        "prefers-reduced-motion": settings.get("reduced_motion"),
    }
    return emulation.SetEmulatedMedia(
        media=settings.get("media") or "",
        features=[emulation.MediaFeature(name=k, value=v or "") for k, v in features.items()],
    )


def _position(settings: Emulation) -> Command[Any]:
    place = settings.get("geolocation")
    if place is None:
        return emulation.ClearGeolocationOverride()
    if isinstance(place, str):
        return emulation.SetGeolocationOverride()
    return emulation.SetGeolocationOverride(
        latitude=place["latitude"],
        longitude=place["longitude"],
        accuracy=place.get("accuracy") or 0,
    )


def _metrics(settings: Emulation) -> Command[Any]:
    size, scale = settings.get("viewport"), settings.get("device_scale_factor")
    is_mobile, orientation = bool(settings.get("is_mobile")), None
    if size is None and scale is None and not is_mobile:
        return emulation.ClearDeviceMetricsOverride()
    if is_mobile and size:
        orientation = (
            emulation.ScreenOrientation(type="landscapePrimary", angle=90)
            if size["width"] > size["height"]
            else emulation.ScreenOrientation(type="portraitPrimary", angle=0)
        )
    return emulation.SetDeviceMetricsOverride(
        width=size["width"] if size else 0,
        height=size["height"] if size else 0,
        device_scale_factor=scale or 0,
        mobile=is_mobile,
        screen_orientation=orientation,
        screen_width=size["width"] if size else None,
        screen_height=size["height"] if size else None,
    )


async def take_effect(tab: Tab, calls: list[PendingCall[Any]]) -> None:
    """Wait until the tab has taken these settings."""
    for call in calls:
        if call.session is not tab.session:
            continue
        try:
            await call
        except ProtocolError as error:
            if error.number == _BAD_PARAMETER:
                raise InvalidInputError(f"The browser refuses it: {error.reason}.") from None
            if _SET_FOR_PROCESS not in error.reason:
                raise UnsupportedError(f"This host lacks {error.method}: {error.reason}") from None
    await confirm(tab, [call for call in calls if call.session is not tab.session], "emulation")


async def _require_shared_settings(tab: Tab, changes: Emulation) -> None:
    wanted = changes.get("locale"), changes.get("timezone_id")
    if not await tab.frames.main.document.world.call(bool, "formatsWith", *wanted):
        raise UnsupportedError(
            "This tab shares its process with one that has set another time zone or locale.",
            hint="Set it on the context, or give each tab a context of its own.",
        )


async def emulate(tab: Tab, changes: Emulation) -> None:
    """Change all of these settings or, if the browser refuses one, none."""
    environment = tab.part(Environment)
    before = cast(Emulation, {name: environment.settings.get(name) for name in changes})
    try:
        calls = environment.emulate(changes)
        await take_effect(tab, calls)
        if not all(call.has_reply for call in calls if call.session is tab.session):
            await _require_shared_settings(tab, changes)
    except CdpError:
        environment.emulate(before)
        raise


async def change_settings(tab: Tab, changes: Emulation, timeout: float | None) -> None:
    """Check the settings, then `emulate` under a deadline of its own."""
    check_emulation(changes)
    with start_deadline("Emulating", timeout, tab.timeout):
        await emulate(tab, with_device(changes, tab.session.connection.chrome_version))


async def add_init_script(tab: Tab, source: str, timeout: float | None) -> None:
    with start_deadline("Adding the init script", timeout, tab.timeout):
        tab.session.raise_if_unusable()
        await take_effect(tab, tab.part(Environment).add_script(source))
