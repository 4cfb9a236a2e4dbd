"""Put elements that only the DOM shows into the flat accessibility array."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from cdp_client.model.ax import AXNode, ElementFacts, Placement

_WORTH_A_NODE = ("clickable", "aria-hidden", "scrollable", "draggable", "struck", "canvas", "modal")
# Stands before the first child and after the last.
_EDGE = "edge"


def missing_nodes(nodes: Iterable[AXNode], facts: Iterable[ElementFacts]) -> list[int]:
    """The elements that a person sees and the accessibility tree leaves out, wholly or in part."""
    wanted = [f for f in facts if f.lazy or any(state in f.states for state in _WORTH_A_NODE)]
    if not wanted:
        return []
    by_element = {node.backend_id: node for node in nodes}
    missing = []
    for fact in wanted:
        node = by_element.get(fact.node)
        if fact.lazy:
            if node is None or not node.child_ids:
                missing.append(fact.node)
        elif node is None or node.ignored:
            missing.append(fact.node)
    return missing


class _Children:
    """A node's child ids as a ring, so that an edit costs the same however many there are."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._next: dict[str, str] = {_EDGE: _EDGE}
        self._previous = dict(self._next)
        self.extend(ids)

    def __contains__(self, child: str) -> bool:
        return child in self._next

    def __iter__(self) -> Iterator[str]:
        child = _EDGE
        while (child := self._next[child]) != _EDGE:
            yield child

    def extend(self, ids: Iterable[str]) -> None:
        for child in ids:
            self.insert(child, after=self._previous[_EDGE])

    def insert(self, child: str, *, after: str) -> None:
        if child not in self:
            self._link(child, self._next[after])
            self._link(after, child)

    def replace_span(self, members: set[str], new: str) -> list[str]:
        """Take out these children and those between them, and put the new one there."""
        left = right = first = last = members.pop()
        while members:
            left = left if left == _EDGE else self._previous[left]
            right = right if right == _EDGE else self._next[right]
            first, last = left if left in members else first, right if right in members else last
            members -= {left, right}
        before, after = self._previous[first], self._next[last]
        taken = []
        while first != after:
            taken.append(first)
            del self._previous[first]
            first = self._next.pop(first)
        self._link(before, after)
        self.insert(new, after=before)
        return taken

    def _link(self, one: str, following: str) -> None:
        self._next[one], self._previous[following] = following, one


class _Tree:
    """The array's nodes, indexed, with the lists of children that are being edited."""

    def __init__(self, nodes: list[AXNode]) -> None:
        self.by_id: dict[str, AXNode] = {}
        self.by_element: dict[int, AXNode] = {}
        self.edited: dict[str, _Children] = {}
        self.index(nodes)

    def index(self, nodes: list[AXNode]) -> None:
        self.by_id.update((node.node_id, node) for node in nodes)
        self.by_element.update((node.backend_id, node) for node in nodes if node.backend_id)

    def children(self, parent: AXNode) -> _Children:
        if parent.node_id not in self.edited:
            self.edited[parent.node_id] = _Children(parent.child_ids)
        return self.edited[parent.node_id]

    def nodes_of(self, elements: list[int]) -> list[AXNode]:
        return [self.by_element[element] for element in elements if element in self.by_element]


def add_dom_nodes(nodes: list[AXNode], placements: Iterable[Placement]) -> None:
    """Add each placement's nodes to `nodes`. Placements come in document order."""
    tree = _Tree(nodes)
    made: set[str] = set()
    for placement in placements:
        if not placement.nodes:
            continue
        top, *rest = placement.nodes
        if rest and any(ax.name.value and not ax.ignored for ax in tree.nodes_of(placement.inside)):
            # Its content is there already: as part of an earlier placement, or because the focus
            # has made the browser disregard aria-hidden.
            top.child_ids, rest = (), []
        if present := tree.by_element.get(top.backend_id):
            if present.node_id in made:
                continue
            if present.ignored:
                present.ignored, present.role, present.name = False, top.role, top.name
                present.value, present.properties = top.value, top.properties
            tree.children(present).extend(top.child_ids)
            for ax in rest:
                if ax.parent_id == top.node_id:
                    ax.parent_id = present.node_id
            added = rest
        elif _wrap(top, placement, tree) or _insert(top, placement, tree):
            added = [top, *rest]
        else:
            continue
        nodes.extend(added)
        tree.index(added)
        made.update(ax.node_id for ax in added)
    for node_id, children in tree.edited.items():
        tree.by_id[node_id].child_ids = tuple(children)


def _wrap(new: AXNode, placement: Placement, tree: _Tree) -> bool:
    """Put the new node around those of its descendants that are in the tree."""
    inside = tree.nodes_of(placement.inside)
    parent = tree.by_id.get(inside[0].parent_id or "") if inside else None
    if parent is None:
        return False
    siblings = tree.children(parent)
    members = {node.node_id for node in inside if node.node_id in siblings}
    if not members:
        return False
    taken = siblings.replace_span(members, new.node_id)
    new.parent_id, new.child_ids = parent.node_id, (*new.child_ids, *taken)
    for child in taken:
        if child in tree.by_id:
            tree.by_id[child].parent_id = new.node_id
    return True


def _insert(new: AXNode, placement: Placement, tree: _Tree) -> bool:
    """Put the new node under its nearest ancestor, after whatever comes before it."""
    parent = next(iter(tree.nodes_of(placement.ancestors)), None)
    if parent is None:
        return False
    siblings, place = tree.children(parent), _EDGE
    for element in placement.preceding:
        before = tree.by_element.get(element)
        while before is not None and before.parent_id != parent.node_id:
            before = tree.by_id.get(before.parent_id or "")
        if before is not None and before.node_id in siblings:
            place = before.node_id
            break
    siblings.insert(new.node_id, after=place)
    new.parent_id = parent.node_id
    return True
