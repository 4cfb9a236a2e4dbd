"""The controls of a tree, each with what surrounds it."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec

from cdp_client.model import roles
from cdp_client.model.geometry import Box
from cdp_client.model.interactive import twin_contexts
from cdp_client.model.node import Node

_GROUPS = (
    roles.LANDMARKS
    | roles.DIALOGS
    | {"group", "radiogroup", "table", "menu", "menubar", "tablist", "tabpanel", "toolbar"}
    | {"listbox", "combobox", "iframe"}
)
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
    identifier: str = ""


@dataclass(eq=False, slots=True)
class Candidate:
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
    uniqueness: float = 1.0
    looks: Appearance = field(default_factory=Appearance)
    # Equal for controls of one document, in one record, that are wired to the same thing.
    wiring: tuple[object, ...] = ()
    named_by_pixels: bool = False
    # Its true duplicates, itself among them.
    variants: list[Candidate] = field(default_factory=list)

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


def gather(root: Node) -> list[Candidate]:
    """Every control, in document order."""
    told_apart = twin_contexts(root)
    found: list[Candidate] = []
    heading = lead_in = ""
    stack: list[tuple[Node | None, int, tuple[Node, ...], str]] = [(root, 0, (), "")]
    while stack:
        node, depth, groups, outer_heading = stack.pop()
        if node is None:
            heading, lead_in = outer_heading, ""
            continue
        if node.is_control and node.ref:
            name = node.name or _content(node)
            record = "" if node.context == name else node.context
            group = next((group.name for group in reversed(groups) if group.name), "")
            context = told_apart.get(node) or record or group or heading
            context = "" if context == name else context
            found.append(
                Candidate(node, name, len(found), depth, groups, heading, lead_in, context)
            )
        elif node.role == "heading":
            heading, lead_in = node.name, ""
        elif node.name and not node.name_is_content and node is not root:
            lead_in = node.name[-_LONGEST_TEXT:]
        if node.role in _GROUPS:
            groups = (*groups[-5:], node)
            if node.role in roles.LANDMARKS | roles.DIALOGS:
                # A landmark's headings do not reach past its end.
                stack.append((None, 0, (), heading))
        stack.extend((child, depth + 1, groups, "") for child in reversed(node.children))
    count_names(found)
    return found


def _content(node: Node) -> str:
    is_container = node.role in roles.FIELDS or "scrollable" in node.states
    return "" if is_container or "editable" in node.states else node.text[:_LONGEST_TEXT]


def count_names(candidates: list[Candidate]) -> None:
    counts = Counter(one.name.casefold() for one in candidates)
    for one in candidates:
        one.uniqueness = 1 / counts[one.name.casefold()] if one.name else 0.0


def lookalikes(candidates: Iterable[Candidate]) -> list[list[Candidate]]:
    """The sets of controls that are duplicates if their records and wiring agree too."""
    alike = defaultdict(list)
    for one in candidates:
        node = one.node
        if one.name and node.role not in _NEVER_DUPLICATES:
            states = (node.states.get(name) for name in ("disabled", "pressed", "hint"))
            alike[node.role, one.name, node.url, *states].append(one)
    return [group for group in alike.values() if len(group) > 1]


def collapse(ranked: list[Candidate]) -> list[Candidate]:
    """Only the best of each set of true duplicates, which lists them all as its `variants`."""
    hidden: set[Candidate] = set()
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
