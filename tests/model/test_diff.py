import random
from collections import Counter

from cdp_client import Node
from cdp_client.model.diff import diff_trees


def page(*children):
    return Node("document", children=[Node("main", ref="e1", children=list(children))])


def test_changes_are_placed_and_told_apart():
    older = page(Node("checkbox", "Agree", ref="e2"), Node("text", "Old"))
    newer = page(Node("checkbox", "Agree", ref="e2", states={"checked": True}), Node("text", "New"))
    assert str(diff_trees(older, newer)).splitlines() == [
        "in main [ref=e1]:",
        "- text: Old",
        '~ checkbox "Agree" [checked] [ref=e2]',
        "+ text: New",
    ]


def test_focus_is_no_change():
    focused = Node("button", "Go", ref="e2", states={"focused": True})
    assert not diff_trees(page(Node("button", "Go", ref="e2")), page(focused))


def test_a_tight_budget_goes_to_what_appeared():
    rows = [Node("listitem", children=[Node("link", f"Old {n}")]) for n in range(99)]
    story = "word " * 120
    older = page(Node("list", "Results", children=rows))
    lines = str(
        diff_trees(older, page(Node("paragraph", value=story + "end"))).bounded(1500)
    ).splitlines()
    assert lines[1:3] == ['- list "Results"', f"+ paragraph: {story}end"]
    assert len(lines) == 4


def test_new_lines_come_before_a_flood_of_changed_ones():
    def boxes(**states):
        return [Node("checkbox", f"Row {n}", ref=f"e{n + 2}", states=states) for n in range(99)]

    dialog = Node("dialog", "Sure?", children=[Node("button", "Yes")])
    newer = page(*boxes(checked=True), Node("button", "Delete all"), dialog)
    text = str(diff_trees(page(*boxes()), newer).bounded(600))
    assert all(words in text for words in ('"Row 0" [checked]', "Delete all", "Sure?", "Yes"))


def test_changes_account_for_every_difference():
    chance = random.Random(1)
    pool = [Node("link", f"L{n}", ref=f"e{n + 2}") for n in range(15)]
    pool += [Node("separator", f"T{n % 4}") for n in range(15)]
    for _ in range(200):
        older, newer = (chance.sample(pool, chance.randrange(25)) for _ in range(2))
        diff = diff_trees(page(*older), page(*newer))
        names = Counter(node.name for node in older)
        names.subtract(change.text.split('"')[1] for change in diff.removed)
        names.update(change.text.split('"')[1] for change in diff.added)
        assert +names == Counter(node.name for node in newer)
        assert len(str(diff.bounded(200)).encode()) <= 200
