"""One line of a snapshot."""

from __future__ import annotations

from collections.abc import Iterator

import msgspec

from cdp_client.model import roles
from cdp_client.util.text import mention

State = bool | int | float | str

_HANDLES = frozenset(("clickable", "editable", "scrollable", "draggable", "focusable"))


class Node(msgspec.Struct, eq=False):
    """An element of a snapshot, or a run of text (role `text`, with the words in `name`).

    Attributes:
        role: What it is, such as `button` or `heading`.
        name: Its accessible name.
        value: What a field holds.
        description: Its accessible description.
        states: Such as `checked`, `disabled` or `level`.
        ref: What to act on it by. Only controls, and containers such as dialogs, have one.
        children: The nodes inside it.
        url: A link's target.
        context: The label of its row or card, or whatever else tells it from its duplicates.
        name_is_content: The name only repeats the children, so the text form leaves it out.
        backend_node_id: The browser's id for the element, for raw commands.
    """

    role: str
    name: str = ""
    value: str | None = None
    description: str = ""
    states: dict[str, State] = {}
    ref: str | None = None
    children: list[Node] = []
    url: str | None = None
    context: str = ""
    name_is_content: bool = False
    backend_node_id: int = 0

    @property
    def is_control(self) -> bool:
        """Whether a person can act on it, as on a button, a field or a canvas."""
        if self.role in roles.CONTROLS or self.role == "canvas":
            return True
        return not _HANDLES.isdisjoint(self.states)

    @property
    def text(self) -> str:
        """The words of this node and of everything in it."""
        words = []
        stack = [self]
        while stack:
            node = stack.pop()
            if node.name and not node.name_is_content:
                words.append(node.name)
            stack.extend(reversed(node.children))
        return " ".join(words)

    def walk(self) -> Iterator[Node]:
        """This node and its descendants, in document order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            if node.children:
                stack += node.children[::-1]

    def walk_with_depth(self) -> Iterator[tuple[Node, int]]:
        """Like `walk`, with each node's number of levels below this one."""
        stack = [(self, 0)]
        while stack:
            node, depth = stack.pop()
            yield node, depth
            stack.extend((child, depth + 1) for child in reversed(node.children))

    def __repr__(self) -> str:
        return f"<{mention(self.role, self.name, self.ref)}>"
