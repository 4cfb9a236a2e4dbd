"""Pickers whose items are not ARIA options, free text, and values that are given in words."""

import pytest

from cdp_client.errors import NotActionableError, OptionNotFoundError, ValueRejectedError

pytestmark = pytest.mark.anyio

BOX = "id=f role=combobox aria-controls=list aria-expanded=false onclick=expand(true)"
BUTTON, INPUT = f"<button {BOX}>Choose</button>", f"<input {BOX}>"
SCRIPT = """<script>
  var picked = null;
  var expand = (open) => { popup.hidden = !open; f.ariaExpanded = open };
  var pick = (text) => { f.value = f.textContent = picked = text; expand(false); return false };
  onkeydown = ({key}) => { if (key == "Escape") expand(false) };
</script>"""
STAND_IN = (
    "<div id=list role=listbox style='width:0; height:0; overflow:hidden'>"
    "<p role=option aria-label=Ada>a</div>"
)
LISTS = {
    "links": "<div id=list role=listbox><b>People</b> <a href=# onclick='return pick(text)'>Ada</a>"
    " <a href=# onclick='return pick(text)'>Grace</a></div>",
    "buttons": "<ul id=list><li><button>Ada</button><li><button onclick=pick(`Grace`)>Grace</ul>",
    "rows": "<table id=list role=grid><tr><th>Name<th>Town<tr><td>Ada<td>London"
    "<tr onclick=pick(`Grace`)><td>Grace<td>Arlington</table>",
    "cells": "<table id=list role=grid onclick=pick(event.target.innerText)><tr><td>Ada<td>Grace"
    "<td>Linus Torvalds of Helsinki</table>",
    "blocks": "<div id=list><div>Ada</div><div onmousedown=pick(`Grace`)><b>Gr</b>ace</div></div>",
    "described": f"{STAND_IN}<div><div style=cursor:pointer><p>Ada<p>Poet</div>"
    "<div style=cursor:pointer onclick=pick(`Grace`)><p>Grace<p>Admiral</div></div>",
}
ROWS = """<script>
  const draw = (first) => rows.innerHTML = [0, 1, 2, 3, 4, 5].map((at) =>
    `<div style="height:20px; cursor:pointer">Row ${first + at}</div>`).join("");
  rows.onclick = ({target}) => pick(target.innerText);
  draw(0);
</script>"""
FOLLOWS = "onscroll='rows.style.paddingTop = scrollTop + `px`; draw(Math.floor(scrollTop / 20))'"
WHEELS = (
    "onwheel='draw(window.at = Math.max(0, Math.min(34, "
    "(window.at ?? 0) + Math.floor(event.deltaY / 20))))'"
)


def long_list(handler, height=800):
    return (
        f"{STAND_IN}<div style='height:100px; overflow:hidden' {handler}>"
        f"<div id=rows style='box-sizing:border-box; height:{height}px'></div></div>{ROWS}"
    )


@pytest.fixture
def control(page, site):
    async def load(box, popup=""):
        await page.goto(
            site.page(f"{SCRIPT}<p id=cell>{box}</p><div id=popup hidden>{popup}</div>")
        )
        return page.locator("#f")

    return load


@pytest.mark.sample
@pytest.mark.parametrize("kind", LISTS)
async def test_items_without_the_role(page, control, kind):
    await (await control(BUTTON, LISTS[kind])).select_option("Grace")
    assert await page.evaluate("picked") == "Grace"


async def test_a_choice_that_shows_elsewhere(page, control):
    link = "<a href=# onclick='out.append(text); expand(false); return false'>May</a>"
    box = await control(f"{BUTTON}<output id=out></output>", f"<div id=list>{link}</div>")
    assert (await box.select_option("May")).value == "May" == await page.evaluate("out.value")


async def test_a_ticked_item_is_not_clicked_again(page, control):
    items = "".join(
        f"<a href=# class={state} onclick='classList.toggle(`on`); return false'>"
        f"<svg class=check width=9 height=9></svg>{label}</a> "
        for state, label in [("on", "Urgent"), ("off", "Later")]
    )
    style = "<style>a:not(.on) svg { visibility: hidden }</style>"
    box = await control(BUTTON, f"{style}<div id=list role=listbox>{items}</div>")
    for label in ("Urgent", "Later"):
        await box.select_option(label)
        assert label in await page.locator(".on").all_inner_texts()


async def test_an_item_that_does_nothing_is_an_error(control):
    with pytest.raises(ValueRejectedError, match='shows "Choose"'):
        await (await control(BUTTON, LISTS["buttons"])).select_option("Ada", timeout=1.5)


@pytest.mark.sample
@pytest.mark.parametrize(
    "rows", [(FOLLOWS,), (WHEELS,), (WHEELS, 100)], ids=["top", "wheel", "flat"]
)
async def test_a_long_list_beside_a_stand_in(page, control, rows):
    box = await control(BUTTON, long_list(*rows))
    await box.select_option("Row 38")
    assert await page.evaluate("picked") == "Row 38"
    await box.select_option(index=9)
    assert await page.evaluate("picked") == "Row 9"


@pytest.mark.sample
@pytest.mark.parametrize(
    ("popup", "reason"),
    [
        (f"{STAND_IN}<canvas></canvas>", "no options could be seen"),
        ("<div id=list aria-busy=true>Loading</div>", "still loading"),
        ("<div id=list><p role=option aria-setsize=9>Ada</div>", "only 1 of its 9"),
        (long_list(FOLLOWS, 9_000_000), "scrolled to the end"),
    ],
    ids=["canvas", "busy", "part", "endless"],
)
async def test_an_option_that_could_not_be_seen_is_not_called_missing(control, popup, reason):
    with pytest.raises(NotActionableError, match=reason) as caught:
        await (await control(BUTTON, popup)).select_option("Grace", timeout=1.5)
    assert not isinstance(caught.value, OptionNotFoundError)


@pytest.mark.slow
@pytest.mark.parametrize("opens_again_ms", [0, 600])
async def test_a_long_list_that_is_slow_to_open(page, control, opens_again_ms):
    # Its search goes by values, so a label finds nothing.
    search = "oninput='rows.innerHTML = ``; window.searched = true'"
    grow = "rows.style.height=0,setTimeout(function(){rows.style.height=`800px`},150)"
    redraw = f"expand(true),window.searched?setTimeout(draw,{opens_again_ms},0):({grow})"
    field = INPUT.replace("expand(true)", f"'{redraw}'").replace("<input", f"<input {search}")
    await (await control(field, long_list(FOLLOWS))).select_option("Row 20")
    assert await page.evaluate("picked") == "Row 20"


async def test_a_search_in_the_popup_is_taken_back(page, control):
    box = await control(
        BUTTON.replace("expand(true)", "expand(true),q.focus()"), "<input id=q>" + LISTS["rows"]
    )
    with pytest.raises(OptionNotFoundError, match='"Ada London", "Grace Arlington"'):
        await box.select_option("Linus", timeout=4)
    assert await page.evaluate("[q.value, popup.hidden]") == ["", True]


@pytest.mark.sample
@pytest.mark.parametrize("leave", ["f.remove()", "f.hidden = true"])
async def test_a_picker_that_goes_away(control, leave):
    option = f"<p role=option onclick='expand(false); {leave}; cell.append(`done`)'>done"
    result = await (await control(BUTTON, f"<div id=list>{option}</div>")).select_option("done")
    assert result.value == "done"
    assert result.notes == ["It went away once chosen, and its place shows the choice."]


async def test_a_picker_that_goes_away_and_leaves_the_old_choice(control):
    options = "<p role=option>open<p role=option>done"
    popup = f"<div id=list onclick='expand(false); cell.innerText = `open`'>{options}</div>"
    with pytest.raises(ValueRejectedError, match='shows "open"'):
        await (await control(BUTTON, popup)).select_option("done", timeout=1.5)


async def test_free_text(page, control):
    box = await control(INPUT, LISTS["links"])
    assert "as typed" in str(await box.set_state("Gra"))
    assert await page.evaluate("[f.value, picked, popup.hidden]") == ["Gra", None, True]
    await box.set_state("Grace")
    assert await page.evaluate("picked") == "Grace"


async def test_free_text_is_not_left_completed(page, control):
    completes = "event.data == `a` && (value = `Grace`, setSelectionRange(3, 5))"
    await (await control(f"<input {BOX} oninput='{completes}'>")).set_state("Gra")
    assert await page.evaluate("f.value") == "Gra"


@pytest.mark.slow
async def test_free_text_that_goes_with_the_focus_is_an_error(page, control):
    box = await control(f"<input {BOX} value=Ada onblur='value = `Ada`'>", LISTS["links"])
    with pytest.raises(OptionNotFoundError):
        await box.set_state("Linus", timeout=6)
    assert await page.evaluate("[f.value, popup.hidden]") == ["Ada", True]


def stepper(tag, words="MONTHS[at]", move="Math.max(0, Math.min(3, to))"):
    return f"""{tag}<script>
      const MONTHS = ["January", "February", "March", "April"];
      const show = (to) => {{ f.ariaValueNow = at = {move}; f.ariaValueText = {words} }};
      f.onkeydown = ({{key}}) => (show(at + (key == "ArrowUp") - (key == "ArrowDown")), false);
      show(3);
    </script>"""


SPIN = "<span id=f role=spinbutton tabindex=0>-</span>"


@pytest.mark.sample
@pytest.mark.parametrize(
    ("html", "text", "at"),
    [
        (stepper(SPIN), "february", 1),
        (
            stepper(
                SPIN.replace("tabindex=0", "contenteditable"), "`${at} - ${MONTHS[at]}`", "to % 4"
            ),
            "March",
            2,
        ),
        (stepper("<input id=f type=range>"), "March", 2),
        (stepper(SPIN, "`$${at * 5}`", "to"), "$400", 80),
        (stepper(SPIN, "2 ** at"), "2", 1),
    ],
    ids=["spinbutton", "segment", "range", "price", "scaled"],
)
async def test_a_value_in_words(page, control, html, text, at):
    await (await control(html)).set_state(text)
    assert await page.evaluate("at") == at


async def test_words_that_it_never_shows_leave_the_old_value(page, control):
    with pytest.raises(ValueRejectedError, match='"March", "February", "January"'):
        await (await control(stepper(SPIN))).set_state("Mar")
    assert await page.evaluate("at") == 3


async def test_a_list_that_hides_while_its_control_says_expanded(page, site):
    html = """<dialog id=around><div id=f role=combobox tabindex=0 aria-controls=list
      aria-expanded=false onclick="list.hidden = !list.hidden; ariaExpanded = true">Choose</div>
    <div id=list role=listbox hidden onclick="f.innerText = event.target.innerText; hidden = true">
    <p role=option>Ada<p role=option>Grace</div></dialog><script>around.showModal()</script>"""
    await page.goto(site.page(html))
    for name in ("Ada", "Grace"):
        await page.locator("#f").select_option(name)
        assert await page.evaluate("[f.innerText, around.open]") == [name, True]


def closed_list(role, item, on_pick):
    return f"""<div id=f role={role} tabindex=0 style=cursor:pointer
      onclick="items.hidden = !items.hidden"><div id=shows aria-live=polite>Choose</div>
    <div id=items hidden onclick="picked = event.target.innerText; {on_pick}">
    <p role={item}>Ada<p role={item}>Grace</div></div>"""


@pytest.mark.parametrize(
    "html",
    [
        closed_list("listbox", "option", "shows.innerText = picked"),
        closed_list("menu", "menuitem", ""),
    ],
    ids=["listbox", "menu"],
)
async def test_a_dropdown_that_has_the_role_of_its_list(page, site, html):
    await page.goto(site.page(html))
    await page.locator("#f").select_option("Grace")
    assert await page.evaluate("[picked, items.hidden]") == ["Grace", True]


async def test_such_a_dropdown_has_to_show_its_choice(page, site):
    await page.goto(site.page(closed_list("listbox", "option", "")))
    with pytest.raises(ValueRejectedError, match='shows "Choose"'):
        await page.locator("#f").select_option("Grace")
