"""The one element that a selector means, or an error that helps to name it better."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from heapq import nlargest

import anyio

from cdp_client.elements.by_ref import Found, identify, resolve_ref
from cdp_client.elements.query import run_query
from cdp_client.elements.search import Candidate, describe_element
from cdp_client.elements.selectors import ByRef, ByRole, ByText, FirstOf, HasText, Selector, spell
from cdp_client.errors import (
    AmbiguousError,
    ElementNotFoundError,
    PageChangedError,
    PageTooLargeError,
)
from cdp_client.model import roles
from cdp_client.model.fingerprints import take_fingerprints
from cdp_client.model.node import Node
from cdp_client.snapshots.take import read_document, take_snapshot
from cdp_client.tab.deadline import Deadline, Retry
from cdp_client.tab.frames import Handle
from cdp_client.tab.tab import Tab
from cdp_client.util.text import mention, printable, quote, shorten, squash

_MOST_CANDIDATES = 10
_MOST_NEAREST = 5
_FALLBACK_PAUSE = 0.15


async def name_element(element: Handle, candidate: Candidate | None = None) -> tuple[Found, Node]:
    """An element's role, name and ref, at a cost that does not grow with its page."""
    candidate = candidate if candidate and candidate.identity else None
    dom_facts = candidate.identity if candidate else await identify(element)
    if dom_facts is None:
        raise PageChangedError("The element was removed from the page.")
    [facts] = dom_facts.facts
    node = await describe_element(element, facts, candidate.computed if candidate else None)
    [fingerprint] = take_fingerprints([node], {element.node_id: facts}, dom_facts.records)
    refs = element.document.refs
    field = candidate.field if candidate else None
    if refs.has_changed(fingerprint):
        field = None
        # Whether it keeps its ref depends on its duplicates.
        await read_document(element.document)
    node.ref, node.context = refs.include(fingerprint), fingerprint.record_label
    return Found(element, node.role, node.name, node.ref, field=field), node


async def lasting_ref(found: Found) -> str:
    """A ref that can be kept. As in a snapshot, the element's duplicates are read first."""
    if found.handle.pixels is not None:
        return found.ref
    if found.handle.node_id not in found.handle.document.refs.current:
        await read_document(found.handle.document)
    return (await name_element(found.handle))[0].ref


async def ambiguity(what: str, elements: list[Handle]) -> AmbiguousError:
    lines = [f"{what} matches {len(elements)} elements:"]
    listed = elements[:_MOST_CANDIDATES]
    for document in dict.fromkeys(element.document for element in listed):
        with suppress(PageTooLargeError):
            await read_document(document)
    for element in listed:
        found, node = await name_element(element)
        entry = element.document.refs.entries[found.ref]
        text = "" if found.name else await element.world.call(str, "innerText", element.arg)
        place = entry.shown.record_label or node.context
        detail = f" in {quote(shorten(place, 60))}" if place else ""
        lines.append(f"  {mention(found.role, found.name or squash(text), found.ref)}{detail}")
    if len(elements) > len(listed):
        lines.append(f"  … and {len(elements) - len(listed)} more")
    return AmbiguousError("\n".join(lines))


def nearest(nodes: list[Node], role: str | None, words: str) -> str:
    """Lines for the elements most like the one that was asked for."""
    matcher = SequenceMatcher(None, b=words.lower())

    def likeness(node: Node) -> float:
        matcher.set_seq1(node.name[:100].lower())
        if words and matcher.quick_ratio() < 0.4:
            return 0.3 * (node.role == role)
        return (matcher.ratio() if words else 0) + 0.3 * (node.role == role)

    named = [n for n in nodes if n.name and (role is None or n.ref or n.role == role)]
    best = [node for node in nlargest(_MOST_NEAREST, named, key=likeness) if likeness(node)]
    best = best or [node for node in named if node.role in roles.CONTROLS][:_MOST_NEAREST]
    lines = "".join(f"\n  {mention(node.role, node.name, node.ref)}" for node in best)
    return f"\nNearest:{lines}" if lines else ""


def _sought(selector: Selector) -> tuple[str | None, str]:
    """The role and the words that a selector asks for."""
    sought: tuple[str | None, str] = (None, "")
    for step in selector:
        if isinstance(step, ByRole):
            sought = step.role, step.name.source if step.name else ""
        elif isinstance(step, ByText):
            sought = None, step.words.source
        elif isinstance(step, HasText) and not sought[1]:
            sought = sought[0], step.words.source
        elif isinstance(step, FirstOf):
            each = [_sought(alternative.selector) for alternative in step.alternatives]
            sought = max(reversed(each), key=lambda one: (bool(one[1]), bool(one[0])))
    return sought


class SelectorFinder:
    """Finds a selector's one element, for each attempt of one operation."""

    def __init__(self, tab: Tab, selector: Selector) -> None:
        self._tab = tab
        self._selector = selector
        self._nearest = ""
        self._has_waited = False
        self._next_snapshot: float | None = None

    async def __call__(self, deadline: Deadline, /) -> Found:
        match self._selector:
            case (ByRef(ref),):
                return await resolve_ref(self._tab, ref)
        query, elements = await run_query(self._tab, self._selector, deadline)
        element = await self._at_most_one(elements, deadline)
        if element is None:
            raise await self.miss(deadline)
        found, _ = await name_element(element, query.candidates.get(element))
        if query.matched is None:
            return found
        kind, place = query.matched
        if place and not self._has_waited:
            # The page may still be drawing the element that an earlier strategy means.
            self._has_waited = True
            await anyio.sleep(min(_FALLBACK_PAUSE, deadline.remaining / 4))
            return await self(deadline)
        return replace(found, strategy=kind, strategy_index=place)

    async def miss(self, deadline: Deadline) -> Retry:
        """The failure of an attempt in which nothing matched."""
        await self._find_nearest(deadline)
        return Retry(self._not_found())

    async def _at_most_one(self, elements: list[Handle], deadline: Deadline) -> Handle | None:
        if len(elements) > 1:
            error = AmbiguousError(f"{self} matches {len(elements)} elements.")
            with anyio.move_on_after(deadline.remaining * 0.9):
                error = await ambiguity(str(self), elements)
            raise error
        return elements[0] if elements else None

    def __str__(self) -> str:
        return printable(spell(self._selector))

    def _not_found(self) -> ElementNotFoundError:
        return ElementNotFoundError(f"Nothing matches {self}.{self._nearest}")

    async def _find_nearest(self, deadline: Deadline) -> None:
        """A snapshot is costly, and only an error needs it. So it waits until one grows likely."""
        waited = deadline.seconds - deadline.remaining
        if waited < (self._next_snapshot or deadline.seconds / 4):
            return
        deadline.obstacle = self._not_found()
        role, words = _sought(self._selector)
        with suppress(PageTooLargeError):
            self._nearest = nearest((await take_snapshot(self._tab, deadline)).nodes, role, words)
        self._next_snapshot = (deadline.seconds - deadline.remaining) * 3
