"""Note text that is about to go into a secret field, so that output masks it from then on."""

from __future__ import annotations

import re
from contextlib import suppress

import anyio

from cdp_client.errors import CdpError
from cdp_client.tab.tab import Tab
from cdp_client.util.typed_secrets import typed_secrets

_FRAME_TIMEOUT = 1.0


class _Pieces:
    """A code that is entered box by box, or key by key, is sent whole."""

    def __init__(self, tab: Tab) -> None:
        self.text = ""
        self.at: object = None


def note_secret(tab: Tab, text: str, held: str = "") -> None:
    """`held` is what the field holds already, if the text is added to it."""
    pieces = tab.part(_Pieces)
    if len(text) != 1:
        pieces.text = ""
        typed_secrets.add(text)
        typed_secrets.add(held + text)
        return
    document = tab.frames.main.document
    earlier = held or (pieces.text if pieces.at is document else "")
    pieces.text, pieces.at = earlier + text, document
    typed_secrets.add(pieces.text)
    # It may be a second try at a code, of which most have six digits.
    typed_secrets.add(pieces.text[-6:] if pieces.text.isdigit() else "")


async def note_if_focus_is_secret(tab: Tab, text: str) -> None:
    """For keys that go to whatever has the focus."""
    own = re.split(r"[\t\r\n]", text)[0]
    frames = [tab.frames.main] if own else []
    for frame in frames:
        # A frame that is busy or going must not hold the keys up.
        with anyio.move_on_after(_FRAME_TIMEOUT), suppress(CdpError):
            held = await frame.document.world.call(str | bool | None, "focusedSecret")
            if isinstance(held, str):
                note_secret(tab, own, held)
            elif held:
                frames += tab.frames.children(frame)
