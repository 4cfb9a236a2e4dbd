"""Saving and loading a context's cookies and local storage."""

from __future__ import annotations

from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from typing import Any, Literal

import msgspec

from cdp_client.driver.cookies import Jar
from cdp_client.driver.network.interception import Paused, Rule, add_rule
from cdp_client.driver.profile import Profile, origin_of
from cdp_client.driver.tab import Tab
from cdp_client.driver.targets import Targets
from cdp_client.engine.deadline import Progress, retry
from cdp_client.engine.files import FileKind, FilePath, read_text, replace_file
from cdp_client.engine.navigate import navigate
from cdp_client.errors import InvalidInputError, ProtocolError, UnsupportedError
from cdp_client.model.network.storage_state import (
    Item,
    Origin,
    State,
    check_state,
    is_state,
    parse_state,
)
from cdp_client.model.results import show_url
from cdp_client.model.text import printable
from cdp_client.protocol import network, target

StateLike = FilePath | Mapping[str, Any]
Kind = Literal["local", "session"]
Changes = Sequence[tuple[str, str | None]]


def read_state(given: StateLike) -> State:
    if isinstance(given, Mapping):
        return check_state(dict(given), "The value")
    return parse_state(read_text(given), printable(str(given)))


def write_state(path: FilePath, state: State) -> None:
    kind = FileKind("a saved login", lambda file: is_state(file.read_bytes()))
    replace_file(path, msgspec.json.format(msgspec.json.encode(state)) + b"\n", kind, private=True)


async def open_jar(targets: Targets, profile: Profile, tab: Tab | None, progress: Progress) -> Jar:
    if profile.id is None and tab is not None and not (tab.session.ended or tab.session.blocked):
        return Jar(tab.session)
    jar = Jar(targets.connection.root, profile.id)
    if profile.id is None:
        try:
            await jar.read()
        except ProtocolError as error:
            if not (tabs := await targets.tabs()):
                raise UnsupportedError(f"This host gives no cookies ({error.reason}).") from None
            return Jar((await targets.attach(tabs[0].target_id, progress.remaining)).session)
    return jar


async def read_items(tab: Tab, kind: Kind, progress: Progress) -> dict[str, str]:
    async def attempt() -> list[tuple[str, str]] | None:
        world = tab.frames.main.document.world
        return await world.call(list[tuple[str, str]] | None, "storageItems", kind)

    if (items := await retry(progress, attempt)) is None:
        raise _no_storage(tab)
    return dict(items)


async def change_items(tab: Tab, kind: Kind, changes: Changes) -> None:
    """Set items or, for a value of None, remove them."""
    world = tab.frames.main.document.world
    refusal = await world.call(str | None, "storageChange", kind, [list(c) for c in changes])
    if refusal is None:
        raise _no_storage(tab)
    if refusal:
        raise InvalidInputError(
            f"The storage of {show_url(tab.frames.main.url)} refused an item: {refusal}.",
            hint="An origin holds about 5 MB. Remove some items first.",
        )


def _no_storage(tab: Tab) -> InvalidInputError:
    return InvalidInputError(
        f"{show_url(tab.frames.main.url)} has no storage.", hint="Open a page of the site first."
    )


class _Visitor:
    """Finds a tab at each origin: an open one, or a spare that never asks the server."""

    def __init__(
        self, targets: Targets, profile: Profile, progress: Progress, undo: AsyncExitStack
    ) -> None:
        self._targets, self._profile, self._progress, self._undo = targets, profile, progress, undo
        self._spare: Tab | None = None

    def open_tab_at(self, origin: str) -> Tab | None:
        for tab in self._targets.tabs_in(self._profile):
            main = tab.frames.main
            is_usable = not (tab.session.blocked or main.navigating or main.document.is_error_page)
            if is_usable and origin_of(main.url) == origin:
                return tab
        return None

    async def spare(self, origin: str) -> Tab:
        self._spare = self._spare or await self._open_spare(origin)
        return self._spare

    async def at(self, origin: str) -> Tab:
        if tab := self.open_tab_at(origin):
            return tab
        spare = await self.spare(origin)
        doing = f"Reaching the storage of {show_url(origin)}"
        await navigate(spare, doing, lambda trip: trip.goto(f"{origin}/"), "load", None, None)
        return spare

    async def _open_spare(self, origin: str) -> Tab:
        targets = self._targets
        try:
            target_id = await targets.create(self._profile.id)
        except UnsupportedError:
            raise UnsupportedError(
                f"This host opens no tabs, so it cannot reach the storage of {show_url(origin)}.",
                hint="Navigate the host's own tab to that origin first.",
            ) from None
        self._undo.push_async_callback(targets.discard, target_id)
        command = target.AttachToTarget(target_id=target_id, flatten=True)
        attached = await targets.connection.root.start(command)
        # Not adopted, so that no init script runs in it.
        session = targets.connection.sessions[attached.session_id]
        tab = Tab(target_id, session, targets.counter, targets.known)
        self._undo.push_async_callback(targets.discard, target_id, tab)
        tab.timeout = self._progress.seconds
        for call in tab.setup:
            await call.arrival()
        self._undo.enter_context(session.enabled(network.Enable(), network.Disable()))
        session.post(network.SetBypassServiceWorker(bypass=True))
        await add_rule(tab, Rule(on_request=_serve_nothing))
        return tab


def _serve_nothing(request: Paused) -> bool:
    request.fulfill(200, {"Content-Type": "text/html"}, b'<link rel=icon href="data:,">')
    return True


@asynccontextmanager
async def _visiting(
    targets: Targets, profile: Profile, progress: Progress
) -> AsyncIterator[_Visitor]:
    async with AsyncExitStack() as undo:
        yield _Visitor(targets, profile, progress, undo)


async def _known_origins(targets: Targets, profile: Profile) -> list[str]:
    for info in await targets.tabs():
        if targets.profile_of(info.target_id) is profile:
            profile.note_visit(info.url)
    return sorted(profile.origins)


async def save_state(
    targets: Targets, profile: Profile, jar: Jar, progress: Progress
) -> tuple[State, list[str]]:
    """The state, and a sentence for each thing that is missing from it."""
    state, missing = State(cookies=await jar.read()), []
    async with _visiting(targets, profile, progress) as visitor:
        for origin in await _known_origins(targets, profile):
            try:
                items = await read_items(await visitor.at(origin), "local", progress)
            except (UnsupportedError, InvalidInputError) as error:
                missing.append(f"Not saved: {error.message}")
                continue
            if items:
                state.origins.append(Origin(origin, [Item(*item) for item in items.items()]))
    return state, missing


async def load_state(
    targets: Targets, profile: Profile, jar: Jar, state: State, progress: Progress, *, clear: bool
) -> list[str]:
    """Returns a sentence for each thing that was left out."""
    wanted: dict[str, dict[str, str | None]] = {}
    for entry in state.origins:
        wanted.setdefault(entry.origin, {}).update({i.name: i.value for i in entry.local_storage})
    others = await _known_origins(targets, profile) if clear else []
    origins = list(dict.fromkeys([*wanted, *others]))
    async with _visiting(targets, profile, progress) as visitor:
        # If the host cannot reach one of them, nothing is changed.
        for origin in origins:
            if visitor.open_tab_at(origin) is None:
                await visitor.spare(origin)
        if clear:
            await jar.remove(await jar.read())
        await jar.add(state.cookies)
        for origin in origins:
            tab = await visitor.at(origin)
            old = await read_items(tab, "local", progress) if clear else {}
            await change_items(
                tab, "local", [*(dict.fromkeys(old) | wanted.get(origin, {})).items()]
            )
            profile.note_visit(origin)
    return [
        f"Not loaded: the IndexedDB of {show_url(entry.origin)}."
        for entry in state.origins
        if entry.indexed_db
    ]
