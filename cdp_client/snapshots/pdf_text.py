"""The text of a PDF that the browser's viewer shows.

The protocol's accessibility tree ends at the viewer's plugin, so the plugin is asked for what
"Select all" and "Copy" would give.
"""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

import anyio

from cdp_client.errors import ProtocolError, TabClosedError, TabCrashedError
from cdp_client.model.node import Node
from cdp_client.protocol import runtime
from cdp_client.tab.frames import Document, Frame
from cdp_client.tab.world import Evaluated
from cdp_client.util.text import squash

_VIEWER = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/"
_STATE = """((viewer) => viewer?.showPasswordDialog_ ? "locked" : viewer?.loadState_)(
  document.querySelector("pdf-viewer"))"""
_LOADING_SECONDS = 8.0
_POLL_SECONDS = 0.05
_NOTES = {
    "loading": "This PDF has not loaded yet, or this browser does not give its text.",
    "locked": "This PDF needs its password.",
    "failed": "This PDF could not be opened.",
    "success": "This PDF has no text that can be copied. A screenshot shows its pages.",
}


async def pdf_nodes(document: Document) -> list[Node]:
    """A node for each line, or a note that says why there is none. Only the first look waits."""
    state = "loading"
    if not document.pdf_lines:
        is_first = document.pdf_lines is None
        remaining = anyio.current_effective_deadline() - anyio.current_time()
        with anyio.move_on_after(remaining / 2):
            give_up = anyio.current_time() + (_LOADING_SECONDS if is_first else 0)
            while (state := await _read(document)) == "loading" and document.is_current:
                if anyio.current_time() > give_up:
                    break
                await anyio.sleep(_POLL_SECONDS)
        document.pdf_lines = document.pdf_lines or []
    return [Node("text", line) for line in document.pdf_lines] or [Node("note", _NOTES[state])]


async def _read(document: Document) -> str:
    """The viewer's state. Once it has loaded, the lines are kept, as reading ends a selection."""
    frames = document.frame.tree
    for viewer in frames.children(document.frame):
        if not viewer.url.startswith(_VIEWER):
            continue
        with suppress(ProtocolError, TabClosedError, TabCrashedError):
            state = await _evaluate(viewer, _STATE)
            if state in ("locked", "failed"):
                return state
            for plugin in frames.children(viewer) if state == "success" else ():
                source = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
                if (text := await _evaluate(plugin, f"({source})()")) is not None:
                    document.pdf_lines = list(filter(None, map(squash, text.splitlines())))
                    return "success"
    return "loading"


async def _evaluate(frame: Frame, script: str) -> str | None:
    if not frame.is_session_root:
        return None
    asking = runtime.Evaluate(expression=script, await_promise=True, silent=True)
    value = (await frame.session.start_as(asking, Evaluated)).result.value
    return value if isinstance(value, str) else None
