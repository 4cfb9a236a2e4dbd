"""Knowing a drawn thing again, whatever became of its duplicates."""

import random

import pytest

from cdp_client.model.pixel_targets import PixelTarget, VisualEntry
from cdp_client.util.geometry import Box
from cdp_client.visual.pixel_refs import read_alike, recognise

ALL, SIZE = Box(0, 0, 1, 1), (800, 600)
NAMES = ["Ada", "Boris", "Cyril", "Dora", "Invoice 1", "Invoice 2"]


def rows(place, name):
    y = 0.05 + place * 0.15
    return PixelTarget("text", name, Box(0.1, y, 0.1, 0.05)), PixelTarget(
        "button", "Go", Box(0.6, y, 0.1, 0.05)
    )


def cards(place, name):
    x = 0.02 + place * 0.16
    return PixelTarget("text", name, Box(x, 0.2, 0.1, 0.05)), PixelTarget(
        "button", "Go", Box(x, 0.3, 0.1, 0.05)
    )


def laid_out(layout, names):
    pairs = {name: layout(place, name) for place, name in enumerate(names)}
    scene = [pixel_target for pair in pairs.values() for pixel_target in pair]
    return scene, {name: button for name, (_, button) in pairs.items()}


@pytest.mark.parametrize("layout", [rows, cards])
def test_a_duplicate_is_itself_or_nothing(layout):
    chance = random.Random(7)
    for _ in range(300):
        before = chance.sample(NAMES, chance.randint(2, 6))
        after = chance.choice([before, chance.sample(NAMES, chance.randint(0, 6))])
        (then, old), (now, new) = laid_out(layout, before), laid_out(layout, after)
        name = chance.choice(before)
        entry = VisualEntry("e1", 1, old[name], then, ALL, 0, old[name], b"")
        found = recognise(entry, now, ALL, SIZE)
        if name in after and (layout is rows or before == after):
            assert found == new[name]
        else:
            assert isinstance(found, str) or found == new.get(name)


def test_only_marks_that_look_the_same_are_forgiven():
    assert read_alike("Add to cart", "Addto cart.")
    assert read_alike("Row 10", "Row lO")
    for one, other in [("Delete 1", "Delete 2"), ("Attach", "Attack"), ("1.5", "15"), (".", ":")]:
        assert not read_alike(one, other)
