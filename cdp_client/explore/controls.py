"""The controls of a snapshot, each with its surroundings. Like rows give one."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

from cdp_client.discovery.words import is_word_for_showing, marks_as_read
from cdp_client.explore.addresses import (
    ANY_ID,
    ids_in,
    kind_of,
    page_of,
    parameters,
    route_of,
    segments,
)
from cdp_client.model import roles
from cdp_client.model.node import Node
from cdp_client.util.secret_names import is_secret_name
from cdp_client.util.text import squash

_ROWS = ("row", "listitem", "article")
_NAVIGATION = {"navigation", "menubar", "tablist"}
_FURNITURE = {"banner", "navigation", "contentinfo"}
_GROUPS = roles.DIALOGS | roles.LANDMARKS | {"menu", "tabpanel", "toolbar", "group", "radiogroup"}
_GROUPS |= {"tablist", "table", "grid", "tree", "listbox"}
_LINKS = ("link", "menuitem")
_ONE_OF_MANY = ("option", "gridcell")
# What a label says of its row, where no markup makes a row.
_QUOTED = re.compile(r'(?<=\S) ["“„«][^"“”»]+["“”»]')
# An arrow turns when its control opens.
_TURNS = re.compile(r"-?\b(up|down|left|right|more|less)\b")


@dataclass(eq=False)
class Control:
    node: Node
    # From the root down.
    holders: list[Node]
    heading: str
    # The same whenever it is seen again, and for its like in other rows.
    key: Hashable = None
    # It is on every page, as a header is.
    is_furniture: bool = False
    # For a link: what stands for all that lead to the same kind of page.
    kind: str | None = None
    # Other rows have a link with the same label.
    is_repeated: bool = False
    # Other links lead to the same kind of page under other labels, as those of records do.
    is_one_of_many: bool = False
    # The same for links in one column whose addresses differ by a name, which may be a record's.
    column: Hashable = None
    # The numbers in its label that are badges.
    counts: list[str] = field(default_factory=list)

    @property
    def words(self) -> str:
        """Its label or, if it has none, its tooltip or the snapshot's guess from its icon."""
        node = self.node
        if label := squash(node.name or node.text or node.description):
            return label
        hint = str(node.states.get("hint", ""))
        return _TURNS.sub("", hint) if "expanded" in node.states else hint

    @property
    def is_in_navigation(self) -> bool:
        return any(holder.role in _NAVIGATION for holder in self.holders)

    @property
    def is_column_header(self) -> bool:
        return any(holder.role == "columnheader" for holder in self.holders)

    def is_last_link_of(self, *kinds: str) -> bool:
        """Whether it ends the nearest thing around it that has one of these roles."""
        holder = next((one for one in self.holders[::-1] if one.role in kinds), None)
        links = [one for one in holder.walk() if one.role in _LINKS] if holder else []
        return bool(links) and links[-1] is self.node

    @property
    def groups(self) -> list[str]:
        """The names of the dialogs, menus and regions around it, from the outside in."""
        return [squash(one.name) for one in self.holders if one.role in _GROUPS and one.name]

    @property
    def dialog(self) -> Node | None:
        return next((one for one in self.holders[::-1] if one.role in roles.DIALOGS), None)

    @property
    def row(self) -> Node | None:
        for holder in self.holders[::-1]:
            if holder.role in _ROWS or holder.role in roles.DIALOGS or holder.role == "menu":
                return holder if holder.role in _ROWS else None
        return None

    @property
    def rows(self) -> Node | None:
        """The list or table that its row is in."""
        return self.row and self.holders[self.holders.index(self.row) - 1]


@dataclass
class View:
    """What a tab shows at one moment."""

    url: str
    title: str
    controls: dict[Hashable, Control] = field(default_factory=dict)
    # The addresses of its records, if it offers to mark them as read. Opening one would do so too.
    unread: set[str] = field(default_factory=set)

    @property
    def asks_for_password(self) -> bool:
        fields = (one.node for one in self.controls.values() if one.node.role == "textbox")
        return any(is_secret_name(node.name) for node in fields)

    @property
    def signature(self) -> Hashable:
        """Equal for two views in which the same things are open."""
        shown = (
            (key, *(bool(one.node.states.get(name)) for name in ("expanded", "selected")))
            for key, one in self.controls.items()
        )
        return page_of(self.url), frozenset(shown)


def read_view(root: Node, url: str, title: str) -> View:
    view = View(url, title)
    has_main = any(node.role == "main" for node in root.walk())
    first_of_kind: dict[str, tuple[str, Node | None]] = {}
    links: list[tuple[Control, str]] = []
    for control in _controls(root):
        node, around = control.node, {holder.role for holder in control.holders}
        is_outside = "main" not in around and (has_main or bool(around & _FURNITURE))
        control.is_furniture = is_outside and control.dialog is None
        address = _address(node, url)
        if address is None:
            control.key = (node.role, _name_in_any_row(control), *map(uncounted, control.groups))
            view.controls.setdefault(control.key, control)
            continue
        kind, row = kind_of(address), control.row
        if control.is_in_navigation:
            kind = address if ANY_ID in kind and not node.name.isdigit() else kind
        else:
            control.column = row and _column(control, row, address)
        links.append((control, address))
        first_address, first_row = first_of_kind.setdefault(kind, (address, row))
        if address == first_address or (row is not None and row is first_row):
            control.key, control.kind = (node.role, uncounted(node.name), kind), kind
            view.controls.setdefault(control.key, control)
    _compare_links(links)
    if any(map(_marks_as_read, view.controls.values())):
        addresses = (address for one, address in links if not one.is_in_navigation)
        view.unread = {address for address in addresses if ids_in(address) - ids_in(url)}
    return view


def _marks_as_read(control: Control) -> bool:
    return "disabled" not in control.node.states and marks_as_read(control.words)


def _compare_links(links: list[tuple[Control, str]]) -> None:
    """A label that comes again with another address is an action's; one that varies, a name."""
    same_label: dict[tuple[str, Hashable], list[Control]] = defaultdict(list)
    same_kind: dict[Hashable, list[Control]] = defaultdict(list)
    for control, address in links:
        path = segments(address)
        shape = len(path), *path[:-1][:1], *(name for name, _ in parameters(address))
        same_kind[control.column or (kind_of(address) if ANY_ID in path else shape)].append(control)
        if not (control.is_in_navigation or control.is_column_header):
            same_label[squash(control.node.name), shape].append(control)
            same_label[_name_in_any_row(control), control.column or kind_of(address)].append(
                control
            )
    for (label, _), controls in same_label.items():
        if label and len({one.node.url for one in controls}) > 1:
            for control in controls:
                control.is_repeated = True
    for controls in same_kind.values():
        if len({one.node.name for one in controls}) > 1:
            for control in controls:
                control.is_one_of_many = True


def _controls(root: Node) -> Iterator[Control]:
    holders: list[Node] = []
    heading = ""
    for node, depth in root.walk_with_depth():
        holders[depth:] = [node]
        if node.role == "heading":
            heading = _own_words(node)
        if node.ref and _is_control(node, holders):
            yield Control(node, holders[:-1], heading)


def _own_words(heading: Node) -> str:
    """Without the count and the buttons that end it, as in "Orders 12 Add"."""
    text = whole = squash(heading.name or heading.text)
    for one in [*heading.walk()][:0:-1]:
        is_action = one.role == "link" and is_word_for_showing(one.name.partition(" ")[0])
        if one.role == "button" or is_action:
            text = text.removesuffix(f" {squash(one.name)}")
    return text if text == whole else re.sub(r" \d+$", "", text)


def _is_control(node: Node, holders: list[Node]) -> bool:
    if "invisible" in node.states or "covered" in node.states or node.role == "scrollbar":
        return False
    if node.role == "option":  # A value of a field, unless its list stands alone.
        return not any(holder.role == "combobox" for holder in holders)
    if node.role in roles.CONTROLS and node.role != "gridcell":
        return True
    is_handle = node.role == "gridcell" or "clickable" in node.states or "editable" in node.states
    is_part = any(holder.role in roles.CONTROLS - {"gridcell"} for holder in holders[:-1])
    holds_controls = any(one.role in roles.CONTROLS for one in node.walk() if one is not node)
    return is_handle and not is_part and not holds_controls and bool(node.name or node.text)


def _address(node: Node, here: str) -> str | None:
    url = node.url or ""
    is_place = "#" in url and not route_of(url) and url.partition("#")[0] == here.partition("#")[0]
    is_link = node.role == "link" and url and not url.startswith("javascript:")
    return page_of(url) if is_link and not is_place else None


def uncounted(text: str) -> str:
    """The same for "Inbox" and "Inbox (3)", but not for "IPv4" and "IPv6"."""
    rest = squash(re.sub(r"\(?\b\d+\b\)?", "", text))
    return rest or ("0" if text.strip() else "")


def _name_in_any_row(control: Control) -> str:
    """Without what it says of its own row: "Delete", for "Delete Ada"."""
    node, row = control.node, control.row
    name = _QUOTED.sub("", control.words)
    if node.role in _ONE_OF_MANY:
        return ""
    if row is None or control.is_in_navigation:
        return uncounted(name)
    own = set(node.walk())
    others = [one for one in row.walk() if one not in own and one not in control.holders]
    texts = {squash(one.name) for one in others if one.role in ("text", "link", "heading")}
    texts |= {squash(one.name) for one in others if one.role in roles.CELLS}
    for text in sorted(texts - {name}, key=len, reverse=True):
        name = re.sub(rf"(?<!\w){re.escape(text)}(?!\w)", "", name) if text else name
    is_title = row.role == "row" and len(row.children) > 1 and squash(row.text).startswith(name)
    return "" if is_title and node.role not in roles.FIELDS else uncounted(name)


def _column(control: Control, row: Node, address: str) -> Hashable:
    path = segments(address)
    links = [node for node in row.walk() if node.role == "link"]
    if ANY_ID in path or len(path) < 2:
        return None
    return control.rows, links.index(control.node), path[0], len(path)
