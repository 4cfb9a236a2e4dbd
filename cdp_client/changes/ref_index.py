"""The elements of a baseline that have refs, kept current without judging them all again."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import NamedTuple

from cdp_client.changes.baseline import Baseline
from cdp_client.model import roles
from cdp_client.model.ax import Facts
from cdp_client.model.fingerprints import Fingerprint, likeness, take_fingerprints
from cdp_client.model.node import Node
from cdp_client.model.refs import DocumentRefs


class Member(NamedTuple):
    node: Node
    print_: Fingerprint
    ref: str
    likeness: tuple[str, str]


Roster = dict[int, Member]


def deserving_refs(root: Node) -> dict[int, Node]:
    return {
        node.backend_node_id: node
        for node in root.walk()
        if node.backend_node_id and (node.is_control or node.role in roles.SCOPES)
    }


def enrol(root: Node, baseline: Baseline, refs: DocumentRefs) -> Roster:
    """For the tree of a whole document."""
    nodes = list(deserving_refs(root).values())
    prints = _prints(nodes, baseline)
    return _members(nodes, prints, refs.assign(prints))


def revise(
    roster: Roster,
    root: Node,
    exact: Container[int],
    old: Baseline,
    new: Baseline,
    refs: DocumentRefs,
) -> Roster:
    """For a partial tree, which shows the `exact` elements as the whole one would.

    A fingerprint depends only on an element's lookalikes and like siblings, so judging those
    again gives the refs that judging all would.
    """
    shown = {key: node for key, node in deserving_refs(root).items() if key in exact}
    gone = {key for key in roster if key in exact and key not in shown}
    alone = {key: _prints([node], new)[0] for key, node in shown.items()}
    fresh = {
        key: print_
        for key, print_ in alone.items()
        if key not in roster
        or (print_.role, print_.name) != (roster[key].print_.role, roster[key].print_.name)
        or old.facts.get(key) != new.facts.get(key)
    }
    staying = {key: one for key, one in roster.items() if key not in gone and key not in fresh}
    kinds = {likeness(print_) for print_ in fresh.values()}
    kinds |= {roster[key].likeness for key in (*gone, *fresh) if key in roster}
    # Another look may have seen them otherwise in the meantime.
    kinds |= {one.likeness for one in staying.values() if not refs.shows(one.ref, one.print_)}
    judged = {key: shown[key] for key in fresh}
    judged |= {key: one.node for key, one in staying.items() if one.likeness in kinds}
    kin = {new.facts.get(key, Facts()).kin for key in judged} - {0}
    verbs = {(role, name.partition(" ")[0]) for role, name in kinds}
    relatives = [
        one.node
        for key, one in (staying.items() if judged else ())
        if key not in judged
        and (
            (key in new.facts and new.facts[key].kin in kin)
            or (one.likeness[0], one.likeness[1].partition(" ")[0]) in verbs
        )
    ]
    prints = _prints([*judged.values(), *relatives], new)[: len(judged)]
    given = refs.assign(prints, unchanged=staying.keys() - judged.keys())
    return staying | _members(judged.values(), prints, given)


def give_refs(root: Node, roster: Roster) -> None:
    for node in root.walk():
        if member := roster.get(node.backend_node_id):
            node.ref, node.context = member.ref, member.print_.record_label


def _prints(nodes: list[Node], baseline: Baseline) -> list[Fingerprint]:
    return take_fingerprints(nodes, baseline.facts, baseline.record_list)


def _members(nodes: Iterable[Node], prints: list[Fingerprint], given: list[str]) -> Roster:
    return {
        print_.node: Member(node, print_, ref, likeness(print_))
        for node, print_, ref in zip(nodes, prints, given, strict=True)
    }
