"""Pickers that nest, gather, stay open or have help beside them."""

import pytest

from cdp_client.errors import NotActionableError, OptionNotFoundError, ValueRejectedError

pytestmark = pytest.mark.anyio

PICKER = """<div id=f tabindex=0 role=combobox aria-controls=list aria-expanded=false
  onclick=expand(true) onkeydown="event.key == 'Escape' && expand(false)">Choose</div>
<script>expand = (open) => { list.hidden = !open; f.ariaExpanded = open }</script>"""


async def test_a_label_beside_its_description_in_a_list_that_drops_the_focus(page, field):
    items = "".join(
        "<a href=# onclick='classList.toggle(`on`); blur(); return false'>"
        f"<svg class=check width=9 height=9></svg><span>{label}</span><div>{about}</div></a>"
        for label, about in [("bug", "It is broken"), ("question", "More is needed")]
    )
    style = "<style>a { display: block } a:not(.on) svg { visibility: hidden }</style>"
    labels = await field(f"{PICKER}{style}<div id=list role=listbox hidden>{items}</div>")
    await labels.select_option("question")
    assert await page.locator(".on span").all_text_contents() == ["question"]
    assert await page.evaluate("list.hidden")


async def test_a_list_of_checkboxes_takes_several(page, field):
    rows = "".join(
        f"<div role=treeitem aria-checked=false onclick='ariaChecked = true; tags()'>"
        f"<span role=checkbox></span>{town}</div>"
        for town in ("Oslo", "Paris", "Rome")
    )
    towns = await field(
        f"{PICKER}<div id=list role=tree hidden>{rows}</div><script>tags = () => f.textContent = "
        "[...list.querySelectorAll('[aria-checked=true]')].map((row) => row.innerText)</script>"
    )
    await towns.select_option(["Oslo", "Rome"])
    assert await towns.inner_text() == "Oslo,Rome"


@pytest.mark.sample
@pytest.mark.parametrize(
    "branch",
    [
        "<div role=menuitem>Europe<i class='icon icon-chevron-right'></i></div>",
        "<div role=treeitem aria-expanded=false>Europe</div>",
    ],
    ids=["arrow", "collapsed"],
)
async def test_an_option_in_a_closed_branch_is_not_called_missing(field, branch):
    place = await field(f"{PICKER}<div id=list role=menu hidden>{branch}</div>")
    with pytest.raises(NotActionableError, match="hold others") as refusal:
        await place.select_option("Oslo", timeout=1)
    assert not isinstance(refusal.value, OptionNotFoundError)
    assert "follow_path" in refusal.value.hint


async def test_help_beside_a_picker_is_not_its_choice(page, field):
    await field(
        "<div><div id=box style='border:1px solid'><span id=held></span>"
        "<input id=f role=combobox aria-controls=list aria-expanded=false style=border:0 "
        "onclick='window.list.hidden = false; ariaExpanded = true'></div>"
        "<p>If you are not sure which of these licences suits your project, choose MIT.</div>"
        "<div id=list role=listbox hidden><p role=option>MIT<p role=option "
        "onclick='held.append(`GPL`); list.hidden = true; f.ariaExpanded = false'>GPL</div>"
    )
    assert (await page.locator("#box").select_option("GPL")).notes == []
    with pytest.raises(ValueRejectedError, match=r'shows "GPL"\.'):
        await page.locator("#f").select_option("MIT")


async def test_a_block_with_two_pickers_stands_for_neither(page, field):
    second = PICKER.partition("<script>")[0].replace("id=f", "")
    items = "<div id=list role=listbox hidden><p role=option>Oslo</div>"
    await field(f"<div id=box>{PICKER}{'<br>' * 400}{second}</div>{items}")
    with pytest.raises(NotActionableError, match="Cannot select"):
        await page.locator("#box").select_option("Oslo", timeout=0.5)
    assert await page.evaluate("list.hidden")
