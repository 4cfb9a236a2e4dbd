import random

from cdp_client.model.interactive import keep_interactive
from cdp_client.model.node import Node
from cdp_client.model.snapshot import Snapshot


def node(role, name="", *children, **fields):
    children = [Node("text", child) if isinstance(child, str) else child for child in children]
    return Node(role, name, children=children, **fields)


def view(*children):
    root = node("document", "", *children)
    before = Snapshot("", "", root).to_json()
    kept = Snapshot("", "", keep_interactive(root), interactive=True)
    assert Snapshot("", "", root).to_json() == before
    return kept


def contexts(*children, role="button"):
    return [found.context for found in view(*children).find(role)]


def test_prose_goes_while_controls_their_frames_and_alerts_stay():
    kept = view(
        node("navigation", "", "Nothing to press"),
        node("main", "", node("paragraph", "", "Read", node("link", "this", context="Row"))),
        node("alert", "", node("paragraph", "", "Card declined")),
        node("generic", "", "Saved", states={"live": "polite"}),
        node("dialog", "", "Sure?", node("button", "OK")),
        node("iframe", states={"failed": True}),
    )
    assert str(kept).splitlines()[1:] == [
        "- main:",
        '  - link "this"',
        "- alert:",
        "  - paragraph: Card declined",
        "- generic [live=polite]: Saved",
        "- dialog:",
        "  - text: Sure?",
        '  - button "OK"',
        "- iframe [failed]",
    ]


def test_clues_are_combined_only_as_far_as_needed():
    def delete(row):
        return node("button", "Delete", context=row)

    page = [node("heading", "Staff"), delete("Ada"), delete("Bo"), node("heading", "Guests")]
    assert contexts(*page, delete("Ada")) == ["Ada / Staff", "Bo", "Ada / Guests"]


def test_duplicates_are_known_by_their_frame_or_the_link_before_them():
    frames = [node("iframe", name, node("button", "Pay")) for name in ("Card", "Bank")]
    assert contexts(*frames) == ["Card", "Bank"]
    shop = [node("link", "Lamp"), node("button", "Buy"), node("link", "Rug"), node("button", "Buy")]
    assert contexts(*shop) == ["Lamp", "Rug"]


def test_nameless_fields_get_the_words_beside_them():
    assert contexts("Age", node("textbox"), "years", role="textbox") == ["Age"]
    boxes = ["Buy:", node("checkbox"), "milk", node("checkbox"), "eggs"]
    assert contexts(*boxes, role="checkbox") == ["milk", "eggs"]


def test_duplicates_with_nothing_between_them_are_numbered():
    assert contexts(node("button", "Go"), node("button", "Go")) == ["1 of 2", "2 of 2"]


def test_every_control_is_kept_in_order_and_no_two_read_alike():
    for seed in range(200):
        rng = random.Random(seed)
        root = node("document")
        parents = [root]
        for number in range(40):
            role = rng.choice(["button", "link", "text", "heading", "group", "alert", "list"])
            new = node(role, rng.choice("AB"), ref=f"e{number}", context=rng.choice(["", "A"]))
            rng.choice(parents).children.append(new)
            if role in ("group", "alert", "list"):
                parents.append(new)
        controls = [found for found in view(*root.children) if found.is_control]
        assert [c.ref for c in controls] == [n.ref for n in root.walk() if n.is_control]
        assert len({(c.role, c.name, c.context) for c in controls}) == len(controls), seed
