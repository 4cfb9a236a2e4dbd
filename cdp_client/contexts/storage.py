"""Saving and loading a context's cookies, local and session storage, and IndexedDB."""

from __future__ import annotations

import time
from collections.abc import Awaitable, Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from cdp_client.contexts.cookies import CookieStore
from cdp_client.contexts.origin_storage import Kind, OriginStorage
from cdp_client.contexts.origins import OriginTabs
from cdp_client.contexts.session_storage import WaitingItems
from cdp_client.contexts.state import ContextState
from cdp_client.contexts.storage_state import (
    Item,
    Origin,
    State,
    as_json,
    check_state,
    is_state,
    parse_state,
)
from cdp_client.contexts.targets import Targets
from cdp_client.errors import (
    CdpError,
    CdpTimeoutError,
    InvalidInputError,
    NoBrowserError,
    ProtocolError,
    TabClosedError,
    UnsupportedError,
)
from cdp_client.tab.deadline import Deadline, retry
from cdp_client.tab.results import show_url
from cdp_client.tab.tab import Tab
from cdp_client.util.access import limits
from cdp_client.util.files import FileKind, FilePath, read_text, replace_file
from cdp_client.util.text import printable

StateLike = FilePath | Mapping[str, Any]
Changes = Sequence[tuple[str, str | None]]


def read_state(given: StateLike) -> State:
    if isinstance(given, Mapping):
        return check_state(dict(given), "The value")
    return parse_state(read_text(given), printable(str(given)))


def write_state(path: FilePath, state: State) -> None:
    kind = FileKind("a saved login", lambda file: is_state(file.read_bytes()))
    replace_file(path, f"{as_json(state, 2)}\n".encode(), kind, private=True)


async def open_cookie_store(
    targets: Targets, context_state: ContextState, tab: Tab | None, deadline: Deadline
) -> CookieStore:
    if (
        context_state.id is None
        and tab is not None
        and not (tab.session.ended or tab.session.blocked)
    ):
        return CookieStore(tab.session)
    store = CookieStore(targets.connection.root, context_state.id)
    if context_state.id is None:
        try:
            await store.read()
        except ProtocolError as error:
            if not (tabs := await targets.tabs()):
                raise UnsupportedError(f"This host gives no cookies ({error.reason}).") from None
            return CookieStore(
                (await targets.attach(tabs[0].target_id, deadline.remaining)).session
            )
    return store


async def read_items(tab: Tab, kind: Kind, deadline: Deadline) -> dict[str, str]:
    async def attempt() -> list[tuple[str, str]] | None:
        world = tab.frames.main.document.world
        return await world.call(list[tuple[str, str]] | None, "storageItems", kind)

    if (items := await retry(deadline, attempt)) is None:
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


class Transfer(NamedTuple):
    #: What was saved or loaded.
    state: State
    #: A sentence for each thing that was not.
    left_out: list[str]


async def _reach(
    tabs: OriginTabs, origin: str, left: list[str], use: Callable[[list[str]], Awaitable[None]]
) -> CdpError | None:
    """One origin that is out of reach does not stop the others. Returns why it was."""

    async def attempt() -> None:
        notes: list[str] = []
        await use(notes)
        left.extend(notes)

    try:
        await retry(tabs.deadline, attempt)
    except (NoBrowserError, TabClosedError, CdpTimeoutError):
        raise
    except CdpError as error:
        left.append(f"the storage of {printable(origin)}. {error.message} {error.hint}".strip())
        return error
    return None


async def _storages(
    tabs: OriginTabs, origin: str, left: list[str]
) -> tuple[OriginStorage, list[OriginStorage]]:
    """One for what all tabs share, and that of each open tab, for its session storage."""
    shared, *own = (
        OriginStorage(tab.frames.main.document.world, origin, left)
        for tab in (await tabs.at(origin), *tabs.showing(origin))
    )
    if origin in tabs.silent:
        left.append(f"the session storage of a tab at {printable(origin)} that is out of reach.")
    return shared, own


async def save_state(tabs: OriginTabs, store: CookieStore) -> Transfer:
    state = State(
        cookies=[it for it in await store.read() if limits().allows_cookies_of(it.domain)]
    )
    left: list[str] = []

    async def save(origin: str, notes: list[str]) -> None:
        shared, own = await _storages(tabs, origin, notes)
        sessions = [items for storage in own if (items := await storage.items("session"))]
        if (waiting := tabs.context_state.session_items.get(origin)) and waiting.is_waiting:
            sessions.append([Item(*item) for item in sorted(waiting.items.items())])
        if any(items != sessions[0] for items in sessions):
            notes.append(
                f"the session storage of other tabs at {printable(origin)}, which differs."
            )
        local, session = await shared.items("local"), next(iter(sessions), [])
        databases = await shared.databases(lambda: tabs.deadline.remaining)
        if local or session or databases:
            state.origins.append(Origin(origin, local, session, databases))

    await tabs.attach_to_others(None)
    for origin in sorted(tabs.context_state.origins):
        if not origin.startswith("http") or limits().allows_url(origin):
            await _reach(tabs, origin, left, partial(save, origin))
    return Transfer(state, [f"Not saved: {what}" for what in left])


async def load_state(
    tabs: OriginTabs, store: CookieStore, state: State, *, clear: bool, lasts: bool = True
) -> Transfer:
    """Unless the connection `lasts`, session storage cannot wait for a tab."""
    context_state, loaded = tabs.context_state, State()
    left = ["the passkeys."] if state.credentials else []

    async def load(entry: Origin, notes: list[str]) -> None:
        shared, own = await _storages(tabs, entry.origin, notes)
        await shared.add_items("local", entry.local_storage, clear=clear)
        await shared.add_databases(entry.indexed_db, clear=clear)
        for storage in own:
            await storage.add_items("session", entry.session_storage, clear=clear)
        is_placed = tabs.current in tabs.showing(entry.origin) if tabs.current else bool(own)
        if entry.session_storage and not is_placed and lasts:
            _keep_for_a_tab(tabs, entry)
        elif entry.session_storage and not own:
            notes.append(f"the session storage of {printable(entry.origin)}. Open its page first.")
        if entry.opfs:
            notes.append(f"the private files (OPFS) of {printable(entry.origin)}.")

    wanted = _merged(state.origins)
    if clear:
        await tabs.attach_to_others(None)
        wanted |= {name: Origin(name, []) for name in context_state.origins if name not in wanted}
        await store.remove(await store.read())
        while context_state.session_items:
            context_state.session_items.popitem()[1].withdraw()
    else:
        await tabs.attach_to_others(wanted)
        tabs.silent &= {entry.origin for entry in state.origins if entry.session_storage}
    # Setting one that has expired would delete its successor.
    now = time.time()
    left += [f"the cookie {c!r}, which has expired." for c in state.cookies if c.has_expired(now)]
    fresh = [cookie for cookie in state.cookies if not cookie.has_expired(now)]
    refused = await store.add_accepted(fresh)
    left += [f"the cookie {cookie!r}, which the browser refuses." for cookie in refused]
    loaded.cookies = [cookie for cookie in fresh if cookie not in refused]
    failure = None
    for origin, entry in wanted.items():
        if error := await _reach(tabs, origin, left, partial(load, entry)):
            failure = error
            failure.message = f"The storage of {printable(origin)} was not loaded. {error.message}"
        else:
            loaded.origins.append(entry)
            context_state.note_visit(origin)
    if failure and not (clear or loaded.cookies or loaded.origins):
        raise failure
    return Transfer(loaded, [f"Not loaded: {what}" for what in left])


def _merged(entries: list[Origin]) -> dict[str, Origin]:
    merged = {entry.origin: Origin(entry.origin, []) for entry in entries}
    for entry in entries:
        whole = merged[entry.origin]
        whole.local_storage += entry.local_storage
        whole.session_storage += entry.session_storage
        whole.indexed_db += entry.indexed_db
        whole.opfs += entry.opfs
    return merged


def _keep_for_a_tab(tabs: OriginTabs, entry: Origin) -> None:
    items = {item.name: item.value for item in entry.session_storage}
    if (earlier := tabs.context_state.session_items.get(entry.origin)) and earlier.is_waiting:
        earlier.withdraw()
        items = earlier.items | items
    waiting = tabs.context_state.session_items[entry.origin] = WaitingItems(entry.origin, items)
    for tab in tabs.targets.tabs_in(tabs.context_state):
        with suppress(CdpError):
            waiting.offer(tab)
