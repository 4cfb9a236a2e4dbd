"""Put elements that only the DOM shows into the flat accessibility array."""

from __future__ import annotations

from collections.abc import Iterable

from cdp_client.model.ax import AXNode, Facts, Placement

_WORTH_A_NODE = ("clickable", "aria-hidden", "scrollable", "draggable", "struck", "canvas")


def blind_spots(nodes: Iterable[AXNode], facts: Iterable[Facts]) -> list[int]:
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


def graft(nodes: list[AXNode], placements: Iterable[Placement]) -> None:
    """Add each placement's nodes to `nodes`. Placements come in document order."""
    by_id = {node.node_id: node for node in nodes}
    by_element = {node.backend_id: node for node in nodes if node.backend_id}
    for placement in placements:
        if not placement.nodes:
            continue
        top, *rest = placement.nodes
        if present := by_element.get(top.backend_id):
            if present.ignored:
                present.ignored, present.role, present.name = False, top.role, top.name
                present.value, present.properties = top.value, top.properties
            present.child_ids += top.child_ids
            added = rest
        elif _wrap(top, placement, by_id, by_element) or _insert(top, placement, by_id, by_element):
            added = placement.nodes
        else:
            continue
        nodes.extend(added)
        by_id.update((node.node_id, node) for node in added)
        by_element.update((node.backend_id, node) for node in added if node.backend_id)


def _wrap(
    new: AXNode, placement: Placement, by_id: dict[str, AXNode], by_element: dict[int, AXNode]
) -> bool:
    """Put the new node around those of its descendants that are in the tree."""
    inside = [by_element[element] for element in placement.inside if element in by_element]
    parent = by_id.get(inside[0].parent_id or "") if inside else None
    if parent is None:
        return False
    inside_ids = {node.node_id for node in inside}
    places = [index for index, child in enumerate(parent.child_ids) if child in inside_ids]
    if not places:
        return False
    start, end = places[0], places[-1] + 1
    taken = parent.child_ids[start:end]
    parent.child_ids = (*parent.child_ids[:start], new.node_id, *parent.child_ids[end:])
    new.parent_id, new.child_ids = parent.node_id, new.child_ids + taken
    for child in taken:
        if child in by_id:
            by_id[child].parent_id = new.node_id
    return True


def _insert(
    new: AXNode, placement: Placement, by_id: dict[str, AXNode], by_element: dict[int, AXNode]
) -> bool:
    """Put the new node under its nearest ancestor, after whatever comes before it."""
    parent = next((by_element[up] for up in placement.ancestors if up in by_element), None)
    if parent is None:
        return False
    place = 0
    for element in placement.preceding:
        before = by_element.get(element)
        while before is not None and before.parent_id != parent.node_id:
            before = by_id.get(before.parent_id or "")
        if before is not None and before.node_id in parent.child_ids:
            place = parent.child_ids.index(before.node_id) + 1
            break
    parent.child_ids = (*parent.child_ids[:place], new.node_id, *parent.child_ids[place:])
    new.parent_id = parent.node_id
    return True
