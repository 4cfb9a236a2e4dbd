import pytest

pytestmark = pytest.mark.anyio

NODE = """<g transform="translate({} 0)"><rect width=90 height=30 onclick=0 />
    <text x=10 y=20 pointer-events=none>{}</text>
    <g><circle class=port cx=95 cy=15 r=4 onclick=0 /></g></g>""".format


async def test_the_shapes_of_a_diagram_are_told_apart_by_their_labels(page, show):
    await show(f"""<svg>{NODE(0, "Read")}{NODE(110, "Write")}
        <rect class=bin y=90 width=20 height=20 onclick=0 /></svg>""")
    hints = [node.states.get("hint") for node in (await page.snapshot()).find("img")]
    assert [*filter(None, hints)] == ["Read", "port of Read", "Write", "port of Write", "bin"]


async def test_a_pane_keeps_its_ref_when_a_shape_is_added(page, show):
    pane = '<div tabindex=0 style="height:50px;overflow:auto"><svg id={}></svg></div>'.format
    await show(pane("chart") + pane("other"))
    first = next(node for node in (await page.snapshot()).find("generic") if node.ref)
    await page.evaluate(f"chart.innerHTML = `{NODE(0, 'Read')}`")
    assert first.ref in [node.ref for node in (await page.snapshot()).find("generic")]
    await page.locator_from_ref(first.ref).hover()
