"""Tables, grids and long lists read as they are shown."""

import re

import pytest

from cdp_client import Snapshot

pytestmark = pytest.mark.anyio


def row(index, *cells, role="gridcell", style="position:absolute"):
    inner = "".join(f"<span role={role} aria-colindex={x}>{text}</span>" for x, text in cells)
    return f"<div role=row aria-rowindex={index} style={style}>{inner}</div>"


def texts(snapshot):
    return [[cell.text for cell in one.children] for one in snapshot.find("row")]


PINNED = (
    "<div role=grid aria-rowcount=2001>"
    + row(1, (1, "Name"), (2, "Cost"), (3, "Do"), role="columnheader")
    + f"<div role=rowgroup>{row(52, (1, 'Nut'))}{row(51, (1, 'Bolt'))}</div><div role=rowgroup>"
    + row(51, (3, "<button>Drop</button>"), (2, "7"))
    + row(52, (2, "9"), (3, "<button onclick='dropped = 52'>Drop</button>"))
    + "</div></div>"
).replace("rowindex=52 style=", "rowindex=52 style=top:90px;")
PINNED = PINNED.replace("<span ", "<span style=position:sticky ")


async def test_pinned_parts_join_in_the_order_shown(page, show):
    snapshot = await show(PINNED)
    assert texts(snapshot) == [["Name", "Cost", "Do"], ["Bolt", "7", "Drop"], ["Nut", "9", "Drop"]]
    assert '[showing="2 of 2,000 rows"]' in str(snapshot)
    assert [one.states.get("rowindex") for one in snapshot.find("row")] == [None, 51, None]
    assert str(Snapshot.from_json(snapshot.to_json())) == str(snapshot)
    controls = str(await page.snapshot(interactive=True))
    assert "2 of 2,000 rows" in controls
    await page.locator_from_ref(
        re.search(r'button "Drop" \[in="Nut"\] \[ref=(\w+)', controls)[1]
    ).click()
    assert await page.evaluate("dropped") == 52


@pytest.mark.parametrize(
    "rows",
    [
        # Moved without being numbered anew; numbered twice; and placed with no number.
        row(2, (1, "A"), style="top:0") + row(1, (1, "B"), style="top:0"),
        row(1, (1, "A"), style="top:0") + row(1, (1, "B"), style="top:0"),
        row(0, (1, "B"), style="position:absolute;top:50px") + row(0, (1, "A")),
    ],
)
async def test_what_is_drawn_decides_the_order(page, show, rows):
    assert texts(await show(f"<div role=grid>{rows}</div>")) == [["A"], ["B"]]
    assert (await page.extract("tables"))["tables"].value[0]["rows"] == [["A"], ["B"]]


async def test_sort_and_spans_are_marked(page, show):
    snapshot = await show(
        """<table aria-rowcount=3><tr><th aria-sort=descending>Plan<th colspan=2 aria-sort=none>Fee
        <tr><td>Basic<td rowspan=0>$0<td colspan=1>$5<tr><td>Plus<td>$9</table>
        <table role=presentation><tr><td colspan=2>Layout</table>"""
    )
    assert {node.name: node.states for node in snapshot if node.states} == {
        "Plan": {"sort": "descending"},
        "Fee": {"colspan": 2},
        "$0": {"rowspan": 2},
    }
    assert await page.locator('columnheader "Plan" [sort=descending]').count() == 1
    facts = await page.extract({"field": "tables", "hint": {"strategy": "ax"}})
    assert facts["tables"].value[0]["rows"] == [["Basic", "$0", "$5"], ["Plus", "$0", "$9"]]


async def test_a_virtual_list_says_how_long_it_is(show):
    items = "".join(f"<li role=option aria-setsize=5000 aria-posinset={n}>N{n}" for n in (8, 7))
    snapshot = await show(f"<ul role=listbox>{items}</ul>")
    assert snapshot.find("listbox")[0].states["showing"] == "2 of 5,000 items"
    assert [node.name for node in snapshot.find("option")] == ["N7", "N8"]


async def test_a_grid_in_a_long_page_is_observed_as_snapshots_show_it(page, site):
    script = "document.querySelector('[aria-rowindex=&quot;52&quot;]').remove()"
    await page.goto(
        site.page(f'<button onclick="{script}">Go</button>{PINNED}' + "<p hidden>Text" * 1600)
    )
    before = await page.snapshot()
    result = await page.get_by_text("Go", exact=True).click(observe=True)
    assert result.diff and result.diff == (await page.snapshot()).diff(before)
