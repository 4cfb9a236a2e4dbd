import pytest

TREE = """<ul role=tree>
<li role=treeitem aria-label=src aria-expanded=true><i onclick="hit('fold')">▾</i>
  <span onclick="hit('src')">src</span> 2 files
  <ul role=group><li role=treeitem aria-label=main><a href=# onclick="hit('main')">main</a></ul>
<li role=treeitem aria-label=far style="margin-top:2000px"><b onclick="hit('far')">far</b> 3 KB
</ul>"""


@pytest.mark.anyio
async def test_a_wide_row_is_clicked_on_its_label(page, site, show):
    for row in (await show(TREE)).find("treeitem"):
        await page.locator_from_ref(row.ref).click()
    assert site.hits == ["src", "main", "far"]
