"""Fields with a calendar, and boxes for a code."""

import pytest

from cdp_client.errors import NotActionableError, ValueRejectedError

pytestmark = pytest.mark.anyio

CALENDAR = """<label>Day <input id=f {more} onblur="" onfocus="days.hidden = false"></label>
<div id=days hidden style="position:absolute; top:{top}px; width:400px; height:{height}px;
  background:white"><div>March</div><div>1 2 3</div></div>"""


async def test_a_fill_says_that_a_popup_is_yet_to_take_its_text(field):
    day = await field(CALENDAR.format(more="", top=40, height=200))
    [note] = (await day.fill("2027-03-04")).notes
    assert "press Enter" in note
    with_tooltip = await field(CALENDAR.format(more="", top=40, height=40))
    assert (await with_tooltip.fill("2027-03-04")).notes == []
    with_rules = await field(CALENDAR.format(more="type=password", top=40, height=200))
    assert (await with_rules.fill("teapot")).notes == []


async def test_a_read_only_field_whose_calendar_opens_over_it(page, field):
    day = await field(CALENDAR.format(more="readonly onclick=focus()", top=0, height=200))
    assert "reacted to the press" in (await day.click()).notes[0]
    assert await page.locator("#days").is_visible()
    with pytest.raises(NotActionableError, match="read-only") as refusal:
        await day.fill("2027-03-04", timeout=0.3)
    assert "calendar" in refusal.value.hint


async def test_a_fill_that_the_page_spreads_over_boxes(page, field):
    box = "<input style=width:20px>"
    first = await field(
        f"<p><input id=f style=width:20px>{box * 3}</p><script>f.oninput = () => {{"
        "const code = f.value; document.querySelectorAll('input').forEach("
        "(box, at) => box.value = code[at] ?? '') }</script>"
    )
    assert (await first.fill("1234")).value == "1234"
    with pytest.raises(ValueRejectedError):
        await first.fill("56789")
    assert "7531" not in str(await first.fill("7531", secret=True))
    assert str(await page.snapshot()).count("********") == 4
