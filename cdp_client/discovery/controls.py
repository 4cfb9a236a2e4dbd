"""The controls of a region, each with how it looks and what surrounds it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from itertools import islice

import msgspec

from cdp_client.elements.read import quad_on_page
from cdp_client.model import roles
from cdp_client.model.interactive import duplicate_contexts
from cdp_client.model.node import Node
from cdp_client.regions.snapshot import document_of, read_region
from cdp_client.regions.spec import Region
from cdp_client.snapshots.take import reading_frame
from cdp_client.tab.deadline import Deadline, retry
from cdp_client.tab.frames import Document
from cdp_client.tab.tab import Tab
from cdp_client.util.geometry import Box
from cdp_client.util.text import shorten, squash

_GROUPS = (
    roles.LANDMARKS
    | roles.DIALOGS
    | {"group", "radiogroup", "table", "menu", "menubar", "tablist", "tabpanel", "toolbar"}
    | {"listbox", "combobox", "iframe"}
)
_ROWS = ("row", "listitem", "article")
_NODES_IN_A_ROW = 40
_LONGEST_TEXT = 200
# Each holds a value of its own, so no two are the same control.
_NEVER_DUPLICATES = roles.FIELDS | {"option", "gridcell", "canvas"}


class Appearance(msgspec.Struct, rename="camel"):
    box: Box = Box(0, 0, 0, 0)
    shown: bool = False
    on_screen: bool = False
    # How far its background stands out from the page's, from 0 to 1.
    fill: float = 0
    font_size: float = 0
    submits: bool = False
    # What its classes call it.
    primary: bool = False
    danger: bool = False
    # Words from its markup: its id and name, its icons, its type, and the parts around it.
    identifier: str = ""
    icons: str = ""
    input_type: str = ""
    places: str = ""


@dataclass(eq=False, slots=True)
class Control:
    node: Node
    name: str
    order: int = 0
    depth: int = 0
    # The landmarks, dialogs and groups around it, outermost first.
    groups: tuple[Node, ...] = ()
    heading: str = ""
    # The last words before it that belong to no control.
    lead_in: str = ""
    context: str = ""
    # What its table row, list item or article says.
    row_text: str = ""
    # For a button that follows a field, that field's name.
    field_before: str = ""
    uniqueness: float = 1.0
    looks: Appearance = field(default_factory=Appearance)
    # Equal for controls of one document, in one record, that are wired to the same thing.
    wiring: tuple[object, ...] = ()
    named_by_pixels: bool = False
    # Its true duplicates, itself among them.
    variants: list[Control] = field(default_factory=list)

    @property
    def ref(self) -> str:
        return self.node.ref or ""

    @property
    def is_disabled(self) -> bool:
        return bool(self.node.states.get("disabled"))

    @property
    def is_nameless(self) -> bool:
        return not any(map(str.isalnum, self.name))

    @property
    def destination(self) -> str | None:
        """A link's address, unless it is the placeholder of a link that a script handles."""
        url = self.node.url
        return None if not url or url.endswith(("#", "#!")) or url[:11] == "javascript:" else url

    def is_in(self, kinds: Iterable[str]) -> bool:
        return any(group.role in kinds for group in self.groups)


def gather(root: Node) -> list[Control]:
    """Every control, in document order."""
    told_apart = duplicate_contexts(root)
    found: list[Control] = []
    heading = lead_in = ""
    row_text = cache(_first_words)
    # A string marks the end of a landmark, and is the heading that held before it.
    stack: list[tuple[Node | str, int, tuple[Node, ...], Node | None]] = [(root, 0, (), None)]
    while stack:
        node, depth, groups, row = stack.pop()
        if isinstance(node, str):
            heading, lead_in = node, ""
            continue
        if node.is_control and node.ref:
            name = node.name or _content(node)
            record = "" if node.context == name else node.context
            group = next((group.name for group in reversed(groups) if group.name), "")
            context = told_apart.get(node) or record or group or heading
            context = "" if context == name else context
            one = Control(node, name, len(found), depth, groups, heading, lead_in, context)
            one.row_text = row_text(row) if row else ""
            if not name and one.row_text and re.fullmatch(r"\d+ of \d+", context):
                one.context = f"{shorten(squash(one.row_text), 60)} / {context}"
            if node.role == "button" and found and found[-1].node.role in roles.FIELDS:
                one.field_before = found[-1].name
            found.append(one)
        elif node.role == "heading":
            heading, lead_in = node.name, ""
        elif node.name and not node.name_is_content and node is not root:
            lead_in = node.name[-_LONGEST_TEXT:]
        if node.role in _GROUPS:
            groups = (*groups[-5:], node)
            if node.role in roles.LANDMARKS | roles.DIALOGS:
                stack.append((heading, 0, (), None))
        # One column's heading says nothing about the next.
        lead_in = "" if node.role == "row" else lead_in
        row = node if node.role in _ROWS else None if node.role == "columnheader" else row
        stack.extend((child, depth + 1, groups, row) for child in reversed(node.children))
    count_names(found)
    return found


def _first_words(row: Node) -> str:
    """Without its buttons, which say what can be done to it and not what it is."""
    inside = list(islice(row.walk(), _NODES_IN_A_ROW))
    buttons = {node.name for node in inside if node.role == "button"}
    names = (node.name for node in inside if not node.name_is_content or node.is_control)
    return " ".join(name[:_LONGEST_TEXT] for name in names if name not in buttons)


def _content(node: Node) -> str:
    is_container = node.role in roles.FIELDS or "scrollable" in node.states
    return "" if is_container or "editable" in node.states else node.text[:_LONGEST_TEXT]


def count_names(candidates: list[Control]) -> None:
    counts = Counter(one.name.casefold() for one in candidates)
    for one in candidates:
        one.uniqueness = 1 / counts[one.name.casefold()] if one.name else 0.0


def lookalikes(candidates: Iterable[Control]) -> list[list[Control]]:
    """The sets of controls that are duplicates if their records and wiring agree too."""
    alike = defaultdict(list)
    for one in candidates:
        node = one.node
        if one.name and node.role not in _NEVER_DUPLICATES:
            states = (node.states.get(name) for name in ("disabled", "pressed", "hint"))
            alike[node.role, one.name, node.url, *states].append(one)
    return [group for group in alike.values() if len(group) > 1]


def collapse(ranked: list[Control]) -> list[Control]:
    """Only the best of each set of true duplicates, which lists them all as its `variants`."""
    hidden: set[Control] = set()
    for group in lookalikes(ranked):
        same = defaultdict(list)
        for one in group:
            same[one.wiring].append(one)
        for variants in same.values():
            variants.sort(key=lambda one: not one.looks.shown)
            for one in variants:
                one.variants = variants
            hidden.update(variants[1:])
    return [one for one in ranked if one not in hidden]


async def read_controls(tab: Tab, deadline: Deadline, region: Region | None) -> list[Control]:
    async def attempt() -> list[Control]:
        candidates = gather((await read_region(tab, deadline, region)).root)
        await measure(tab, candidates)
        return candidates

    return await retry(deadline, attempt)


def by_document(tab: Tab, candidates: Iterable[Control]) -> dict[Document, list[Control]]:
    groups = defaultdict(list)
    for one in candidates:
        if document := document_of(tab, one.ref):
            groups[document].append(one)
    return groups


def node_ids(candidates: Iterable[Control]) -> list[int]:
    return [one.node.backend_node_id for one in candidates]


async def viewport_of(tab: Tab) -> Box:
    return Box(
        0, 0, *await tab.frames.main.document.world.call(tuple[float, float], "viewportSize")
    )


async def measure(tab: Tab, candidates: list[Control]) -> None:
    """Fill in `looks` and `wiring`, with two calls to each document."""
    viewport = await viewport_of(tab)
    for one in candidates:
        one.wiring = (one.ref,)
    for document, own in by_document(tab, candidates).items():
        with reading_frame(document.frame):
            await _measure_appearance(document, own, viewport)
            duplicates = [one for group in lookalikes(own) for one in group]
            wirings = await document.world.call(
                list[tuple[int, int]], "wirings", node_ids(duplicates)
            )
            for one, (record, target) in zip(duplicates, wirings, strict=True):
                # With no sign of what two buttons do, only their section can say it is the same.
                is_known = one.destination or target
                section = () if is_known else (one.heading, one.groups[-1:])
                one.wiring = (document, record, None if one.destination else target, *section)


async def _measure_appearance(document: Document, own: list[Control], viewport: Box) -> None:
    seen = await document.world.call(list[Appearance | None], "appearances", node_ids(own))
    left, top, right, bottom = await quad_on_page(document, [0, 0, 1, 1]) or (0, 0, 0, 0)
    across, down = right - left, bottom - top
    for one, looks in zip(own, seen, strict=True):
        if looks is not None:
            x, y, width, height = looks.box
            looks.box = Box(left + x * across, top + y * down, width * across, height * down)
            looks.on_screen = looks.box.intersect(viewport) is not None
            one.looks = looks


async def obscured(tab: Tab, candidates: Iterable[Control]) -> set[Control]:
    """Those on screen that are covered or clipped away."""
    found: set[Control] = set()
    for document, own in by_document(tab, candidates).items():
        with reading_frame(document.frame):
            answers = await document.world.call(list[bool], "areObscured", node_ids(own))
            found.update(one for one, answer in zip(own, answers, strict=True) if answer)
    return found
