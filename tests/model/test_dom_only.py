from cdp_client.model.ax import AXNode, AXValue, ElementFacts, Placement
from cdp_client.model.dom_only import add_dom_nodes, missing_nodes


def node(number, parent=None, children=(), **fields):
    ids = tuple(map(str, children))
    parent_id = parent and str(parent)
    return AXNode(str(number), parent_id=parent_id, child_ids=ids, backend_id=number, **fields)


def three_children():
    return [node(1, children=(2, 3, 4)), node(2, 1), node(3, 1), node(4, 1)]


def test_blind_spots_are_what_is_usable_and_missing_ignored_or_unread():
    nodes = [node(1, children=(2,)), node(2, 1, ignored=True), node(3)]
    facts = [ElementFacts(node=number, states={"clickable": True}) for number in (1, 2, 9)]
    facts += [
        ElementFacts(node=1, lazy=True),
        ElementFacts(node=3, lazy=True),
        ElementFacts(node=8),
    ]
    assert missing_nodes(nodes, facts) == [2, 9, 3]


def test_new_node_wraps_its_descendants():
    nodes = three_children()
    add_dom_nodes(nodes, [Placement([node(9)], inside=[3, 4], ancestors=[1])])
    assert (nodes[0].child_ids, nodes[-1].child_ids) == (("2", "9"), ("3", "4"))


def test_new_nodes_follow_what_precedes_them():
    nodes = three_children()
    first = Placement([node(8)], ancestors=[7, 1], preceding=[6, 2])
    add_dom_nodes(nodes, [first, Placement([node(9)], ancestors=[1], preceding=[8, 2])])
    assert nodes[0].child_ids == ("2", "8", "9", "3", "4")


def test_ignored_node_is_revived_in_place():
    nodes = [node(1, children=(2,)), node(2, 1, ignored=True)]
    add_dom_nodes(nodes, [Placement([node(2, role=AXValue("button"))])])
    assert [(one.ignored, one.role.value) for one in nodes[1:]] == [(False, "button")]


def test_node_with_no_known_ancestor_is_left_out():
    nodes = three_children()
    add_dom_nodes(nodes, [Placement([node(9)], ancestors=[7]), Placement([])])
    assert nodes == three_children()
