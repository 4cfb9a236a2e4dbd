"""The elements of a baseline that have refs, kept current without judging them all again."""

from __future__ import annotations

from collections.abc import Container, Iterable
from typing import NamedTuple

from cdp_client.changes.baseline import Baseline
from cdp_client.model.ax import ElementFacts
from cdp_client.model.fingerprints import Fingerprint, likeness, take_fingerprints
from cdp_client.model.node import Node
from cdp_client.model.refs import DocumentRefs
from cdp_client.snapshots.take import deserving_refs


class IndexedRef(NamedTuple):
    node: Node
    print_: Fingerprint
    ref: str
    likeness: tuple[str, str]
    context: str


RefIndex = dict[int, IndexedRef]


def index_refs(root: Node, baseline: Baseline, refs: DocumentRefs) -> RefIndex:
    """For the tree of a whole document."""
    nodes = list(deserving_refs(root).values())
    prints = _prints(nodes, baseline)
    return _indexed(nodes, prints, refs.assign(prints))


def revise(
    ref_index: RefIndex,
    root: Node,
    exact: Container[int],
    old: Baseline,
    new: Baseline,
    refs: DocumentRefs,
) -> RefIndex:
    """For a partial tree, which shows the `exact` elements as the whole one would.

    A fingerprint depends only on an element's lookalikes and like siblings, so judging those
    again gives the refs that judging all would.
    """
    shown = {key: node for key, node in deserving_refs(root).items() if key in exact}
    gone = {key for key in ref_index if key in exact and key not in shown}
    alone = {key: _prints([node], new)[0] for key, node in shown.items()}
    fresh = {
        key: print_
        for key, print_ in alone.items()
        if key not in ref_index
        or (print_.role, print_.name) != (ref_index[key].print_.role, ref_index[key].print_.name)
        or old.facts.get(key) != new.facts.get(key)
    }
    staying = {key: one for key, one in ref_index.items() if key not in gone and key not in fresh}
    kinds = {likeness(print_) for print_ in fresh.values()}
    kinds |= {ref_index[key].likeness for key in (*gone, *fresh) if key in ref_index}
    # Another look may have seen them otherwise in the meantime.
    kinds |= {one.likeness for one in staying.values() if not refs.shows(one.ref, one.print_)}
    judged = {key: shown[key] for key in fresh}
    judged |= {key: one.node for key, one in staying.items() if one.likeness in kinds}
    kin = {new.facts.get(key, ElementFacts()).kin for key in judged} - {0}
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
    return staying | _indexed(judged.values(), prints, given)


def give_refs(root: Node, ref_index: RefIndex) -> None:
    for node in root.walk():
        if indexed := ref_index.get(node.backend_node_id):
            node.ref, node.context = indexed.ref, indexed.context


def _prints(nodes: list[Node], baseline: Baseline) -> list[Fingerprint]:
    return take_fingerprints(nodes, baseline.facts, baseline.record_list)


def _indexed(nodes: Iterable[Node], prints: list[Fingerprint], given: list[str]) -> RefIndex:
    return {
        print_.node: IndexedRef(node, print_, ref, likeness(print_), print_.record_label)
        for node, print_, ref in zip(nodes, prints, given, strict=True)
    }
