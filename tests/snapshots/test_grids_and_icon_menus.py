"""What a grid made of plain blocks shows, and a menu that is only an icon."""

import pytest

pytestmark = pytest.mark.anyio

HANDLE = "<span class=resize onmousedown=void(0)></span>"
ICON = "<svg width=9 height=9></svg>"
GRID = f"""<style>[role=row] {{ display: flex }} .resize {{ width: 6px; cursor: ew-resize }}</style>
<div role=grid>
<div role=row><div role=columnheader>Part</div>{HANDLE}<div role=columnheader>Sold</div></div>
<div role=row><div role=gridcell>Bolt</div>{HANDLE}<div role=gridcell aria-checked=true>{ICON}</div>
</div>
<div role=row><div role=gridcell>Nut</div>{HANDLE}<div role=gridcell aria-checked=false>{ICON}</div>
</div></div>"""


async def test_a_grid_shows_its_ticks_and_one_handle_for_each_column(page, site):
    await page.goto(site.page(GRID))
    text = str(await page.snapshot())
    assert text.count("hint=resize") == 1
    assert text.count("[checked]") == 1
    assert text.index("Bolt") < text.index("[checked]") < text.index("Nut")
    [table] = (await page.extract("tables"))["tables"].value
    assert table["rows"] == [["Bolt", "[x]"], ["Nut", "[ ]"]]


async def test_a_cell_that_is_only_an_icon_reads_as_its_name(page, site):
    icons = [
        "<svg width=9 height=9><title>yes</title></svg>",
        "<svg style=display:none aria-label=yes></svg><svg width=9 height=9 aria-label=no />",
        f"<span role=img aria-label=locked>{ICON}</span>",
    ]
    rows = "".join(f"<tr><td>Bolt<td>{icon}" for icon in icons)
    await page.goto(site.page(f"<table><tr><th>Part<th>Sold{rows}</table>"))
    [table] = (await page.extract("tables"))["tables"].value
    assert [sold for _, sold in table["rows"]] == ["yes", "no", "locked"]


async def test_a_menu_that_is_only_an_icon_gets_a_hint(page, site):
    icon = "<svg class=octicon-kebab width=16 height=16></svg>"
    items = "<div hidden><div role=menuitem>Edit</div></div>"
    await page.goto(site.page(f"<div role=menu style=cursor:pointer>{icon}{items}</div>"))
    assert "menu [clickable] [hint=kebab]" in str(await page.snapshot())
