"""Key events."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import anyio

from cdp_client.errors import InvalidInputError
from cdp_client.protocol import Empty, target
from cdp_client.protocol import input as input_
from cdp_client.tab.frames import Document
from cdp_client.tab.keys import MODIFIER_BITS, SHIFT, Key, key_for, with_shift
from cdp_client.tab.mac_keys import editing_commands
from cdp_client.tab.tab import Tab
from cdp_client.wire.call import PendingCall

# What an on-screen keyboard reports around the text that it inserts. No shortcut is bound to it.
UNIDENTIFIED = Key("Unidentified", key_code=229)
_LATE_INPUT_SECONDS = 3.0
# In seconds. The guards in the page must outlast it.
_LONGEST_DELAY = 4


def held_modifiers(tab: Tab) -> int:
    return sum({MODIFIER_BITS.get(key.key, 0) for key in tab.held_keys})


def _send(tab: Tab, key: Key, *, down: bool) -> PendingCall[Any]:
    modifiers = held_modifiers(tab) | (SHIFT if key.needs_shift else 0)
    key = with_shift(key) if modifiers & SHIFT else key
    text = key.text if down and not modifiers & ~SHIFT else ""
    event = input_.DispatchKeyEvent(
        type="keyUp" if not down else "keyDown" if text else "rawKeyDown",
        modifiers=modifiers,
        key=key.key,
        code=key.code,
        windows_virtual_key_code=key.key_code,
        text=text,
        unmodified_text=text,
        location=key.location,
        is_keypad=key.location == 3,
        commands=editing_commands(key, modifiers) if down and tab.is_mac else None,
    )
    return tab.session.start(event)


def key_down(tab: Tab, key: Key) -> PendingCall[Any]:
    tab.held_keys.add(key)
    return _send(tab, key, down=True)


def key_up(tab: Tab, key: Key) -> PendingCall[Any]:
    tab.held_keys.discard(key)
    return _send(tab, key, down=False)


async def press(tab: Tab, chord: Sequence[Key], times: int = 1) -> None:
    """Sent all at once, so that no cancellation can leave a key down."""
    calls = []
    for _ in range(times):
        calls += [key_down(tab, key) for key in chord]
        calls += [key_up(tab, key) for key in reversed(chord)]
    for call in calls:
        await call


async def hold_for(tab: Tab, chord: Sequence[Key], delay: float) -> None:
    """A press that lasts `delay` seconds."""
    if not _copies(tab, chord):
        await _hold_for(tab, chord, delay)
        return
    from cdp_client.contexts.clipboard import copying

    async with copying(tab):
        await _hold_for(tab, chord, delay)


def _copies(tab: Tab, chord: Sequence[Key]) -> bool:
    down = {key.key.lower() for key in (*tab.held_keys, *chord)}
    if tab.is_mac:
        return down in ({"meta", "c"}, {"meta", "x"})
    return down in ({"control", "c"}, {"control", "x"}, {"control", "insert"}, {"shift", "delete"})


async def _hold_for(tab: Tab, chord: Sequence[Key], delay: float) -> None:
    if not delay:
        await press(tab, chord)
        return
    try:
        for call in [key_down(tab, key) for key in chord]:
            await call
        await anyio.sleep(delay)
    except BaseException:
        for key in reversed(chord):
            _let_go(tab, key)
        raise
    for call in [key_up(tab, key) for key in reversed(chord)]:
        await call


def checked_delay(delay: object, presses: int = 1) -> float:
    if delay is None:
        return 0
    most = _LONGEST_DELAY / presses
    if isinstance(delay, bool) or not (isinstance(delay, int | float) and 0 <= delay <= most):
        raise InvalidInputError(
            f"The delay cannot be {delay!r}.", hint=f"Give 0 to {most:.2g} seconds, such as 0.1."
        )
    return delay


async def type_keys(tab: Tab, text: str, delay: float = 0) -> None:
    for place, character in enumerate(text.replace("\r\n", "\n")):
        if place and delay:
            await anyio.sleep(delay)
        await press(tab, [key_for(character)])


@contextmanager
def holding(tab: Tab, keys: Sequence[Key]) -> Iterator[None]:
    fresh = [key for key in keys if key not in tab.held_keys]
    for key in fresh:
        key_down(tab, key).abandon()
    try:
        yield
    finally:
        for key in reversed(fresh):
            _let_go(tab, key)


@contextmanager
def with_modifiers(tab: Tab, keys: Sequence[Key] | None) -> Iterator[None]:
    """Hold just these modifiers, and afterwards those of before. None leaves them as they are."""
    wanted = {key.key for key in (tab.held_keys if keys is None else keys)}
    lifted = [key for key in tab.held_keys if key.key in MODIFIER_BITS.keys() - wanted]
    for key in lifted:
        key_up(tab, key).abandon()
    try:
        with holding(tab, keys or ()):
            yield
    finally:
        for key in lifted:
            key_down(tab, key).abandon()


def _let_go(tab: Tab, key: Key) -> None:
    """The browser drops input while a dialog is open, so a release that met one is sent again."""

    def again() -> None:
        if key not in tab.held_keys:
            key_up(tab, key).abandon()

    def check() -> None:
        if tab.dialog is not None:
            tab.after_dialog.append(again)

    key_up(tab, key).abandon()
    if tab.dialog is not None:
        tab.after_dialog.append(again)
    else:
        # The release itself may never be answered. This is, after word of any dialog that it met.
        tab.session.connection.root.start_as(target.GetTargetInfo(), Empty).on_done = check


async def insert_text(tab: Tab, text: str) -> None:
    await tab.session.start(input_.InsertText(text=text))


async def insert_as_key(tab: Tab, document: Document, text: str) -> None:
    """Insert the text within a key press, as some pages listen only for those."""
    with holding(tab, [UNIDENTIFIED]):
        inserted = tab.session.start(input_.InsertText(text=text))
    # Input is never acknowledged if its frame goes meanwhile.
    inserted.on_done = tab.notify
    try:
        await tab.until(lambda: inserted.done or not document.is_current)
    finally:
        inserted.abandon()
    if inserted.done:
        inserted.result()
        return
    # The text may still be on its way, so the guard of the frame's new document has to stay.
    # Input keeps its order: once a later release is acknowledged, the text has gone by.
    with anyio.move_on_after(_LATE_INPUT_SECONDS):
        await key_up(tab, UNIDENTIFIED)
