"""From a ref to the element that it was shown for, checked just before use."""

from __future__ import annotations

import dataclasses
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from cdp_client.elements.field_state import Field
from cdp_client.errors import InvalidRefError, PageChangedError, StaleRefError
from cdp_client.model import roles
from cdp_client.model.ax import DomFacts
from cdp_client.model.pixel_targets import VisualEntry
from cdp_client.snapshots.take import read_document
from cdp_client.tab.deadline import Deadline
from cdp_client.tab.frames import Document, Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.text import mention


@dataclass(frozen=True)
class Found:
    """An element, and what to call it."""

    handle: Handle
    role: str
    name: str
    ref: str
    healed: bool = False
    renamed_from: str | None = None
    # For a chain: the type of the strategy that matched, and its place in the chain.
    strategy: str | None = None
    strategy_index: int | None = None
    # For a text field: its state, if the search has just read it.
    field: Field | None = dataclasses.field(default=None, compare=False, repr=False)

    def __str__(self) -> str:
        return mention(self.role, self.name, self.ref)


class Finder(Protocol):
    """Finds the element anew for each attempt, or raises `Retry`."""

    async def __call__(self, deadline: Deadline, /) -> Found: ...


class PixelResolver:
    """Finds a ref to pixels again. The visual feature sets `find` when it gives one out."""

    def __init__(self, tab: Tab) -> None:
        self.find: Callable[[Tab, Document, VisualEntry], Awaitable[Found]]


def document_with(tab: Tab, ref: str) -> Document:
    """The document in which a ref, to an element or to pixels, is alive."""
    for frame in tab.frames:
        refs = frame.document.refs
        if ref in refs.entries or ref in refs.visual:
            return frame.document
        if ref in refs.retired:
            raise StaleRefError(
                f"{ref} {refs.retired[ref]}.", hint="Take a new snapshot or visual scan."
            )
    if not tab.frames.counter.was_issued(ref):
        raise InvalidRefError(f"{ref} was never issued by this connection.")
    raise StaleRefError(
        f"{ref} is from a document that this tab does not show: the page or its frame has "
        "navigated since, or the ref is another tab's."
    )


async def identify(handle: Handle) -> DomFacts | None:
    """The element's signature and records as they are now; None if it has been removed."""
    try:
        return await handle.world.call(DomFacts | None, "identify", handle.arg)
    except PageChangedError:
        if handle.document.is_current:
            return None
        raise


async def resolve_ref(tab: Tab, ref: str) -> Found:
    tab.session.raise_if_unusable()
    document = document_with(tab, ref)
    entry = document.refs.entries.get(ref)
    if entry is None:
        return await tab.part(PixelResolver).find(tab, document, document.refs.visual[ref])
    then = entry.shown
    handle = Handle(document, then.node)
    now = await identify(handle)
    if now is not None:
        surroundings = [now.records[index].cells for index in now.facts[0].records]
        is_in_place = then.is_in(surroundings) and then.reads_the_same(surroundings)
        [facts] = now.facts
        if is_in_place and facts.signature == then.signature and then.is_asked(facts.question):
            return Found(handle, then.role, then.name, ref)
    # Something changed. That is judged against its duplicates, so read its whole document.
    await read_document(document)
    if now is None:
        successor = document.refs.heal(entry)
        return Found(Handle(document, successor.node), then.role, then.name, ref, healed=True)
    current = document.refs.confirm(entry)
    # A paragraph that a locator found has no ref in any snapshot, and its words may change.
    if current is None and then.role not in roles.CONTROLS and then.is_in(surroundings):
        return Found(handle, then.role, then.name, ref)
    if current is None:
        raise StaleRefError(f"{entry} has changed, and is no longer shown.")
    renamed_from = then.name if current.name != then.name else None
    return Found(handle, current.role, current.name, ref, renamed_from=renamed_from)
