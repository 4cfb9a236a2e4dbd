"""A value that the page takes back is a failure, and checking for that breaks nothing."""

import pytest

from cdp_client.errors import ValueRejectedError
from cdp_client.wire.connection import Connection
from tests.support.waiting import eventually

pytestmark = pytest.mark.anyio

FETCH = "fetch('/stock?delay=0.2').then(undo)"
XHR = "const x = new XMLHttpRequest; x.open('GET', '/stock?delay=0.2'); x.onload = undo; x.send()"
ANSWERS = {
    "fetch": ("input", FETCH),
    "xhr": ("input", XHR),
    "timer": ("input", "setTimeout(undo, 250)"),
    "debounce": ("input", f"setTimeout(() => {FETCH}, 300)"),
    "two requests": ("input", f"fetch('/first?delay=0.1').then(() => {FETCH})"),
    "timer after request": ("input", "fetch('/stock').then(() => setTimeout(undo, 150))"),
    "key": ("keyup", FETCH),
    "blur": ("blur", "undo()"),
    "change": ("change", FETCH),
    "timer after blur": ("blur", "setTimeout(() => document.activeElement == f || undo(), 100)"),
}
SLIDER = (
    "<div id=f role=slider tabindex=0 aria-valuenow=1 style='height:20px' "
    "onkeydown='ariaValueNow++'></div>"
)
LISTBOX = (
    "<div id=f role=listbox onclick='choose(event.target)'><p role=option aria-selected=true>1"
    "<p role=option>5</div><script>choose = (it) => "
    "[...f.children].forEach((one) => one.ariaSelected = one == it)</script>"
)


@pytest.fixture
def field(field, site):
    site.reply("/stock", "1")
    return field


def answering(html, event, answer, undo="f.value = 1"):
    listen = f"f.addEventListener('{event}', () => {{ {answer} }})"
    return f"{html}<script>undo = () => {undo}; {listen}</script>"


@pytest.mark.sample
@pytest.mark.parametrize("name", ANSWERS)
async def test_a_fill_that_is_taken_back_fails(field, name):
    target = await field(answering("<input id=f value=1>", *ANSWERS[name]))
    with pytest.raises(ValueRejectedError, match='now holds "1"'):
        await target.fill("5")


@pytest.mark.sample(2)
@pytest.mark.parametrize("on_blur", [False, True])
@pytest.mark.parametrize(
    ("html", "event", "undo", "value", "told"),
    [
        ("<input id=f type=checkbox>", "change", "f.checked = false", True, "back.*unchecked"),
        (
            "<input id=f type=checkbox checked>",
            "change",
            "f.checked = true",
            False,
            "back.* checked",
        ),
        ("<select id=f><option>1<option>5</select>", "change", "f.value = 1", "5", 'holds "1"'),
        ("<input id=f type=date>", "change", "f.value = ''", "2027-03-09", 'holds ""'),
        ("<div id=f contenteditable>1</div>", "input", "f.innerText = 1", "5", 'holds "1"'),
        (SLIDER, "keydown", "f.ariaValueNow = 1", "2", "holds 1"),
    ],
    ids=["check", "uncheck", "select", "date", "editor", "slider"],
)
async def test_any_control_that_is_set_back_fails(field, html, event, undo, value, told, on_blur):
    answer = ("blur", "undo()") if on_blur else (event, FETCH)
    target = await field(answering(html, *answer, undo))
    with pytest.raises(ValueRejectedError, match=told):
        await target.set_state(value)


async def test_a_choice_in_a_listbox_that_is_taken_back_fails(field):
    target = await field(answering(LISTBOX, "click", FETCH, "choose(f.firstChild)"))
    with pytest.raises(ValueRejectedError, match='now shows "1"'):
        await target.select_option("5")


@pytest.mark.sample
@pytest.mark.parametrize("name", ["debounce", "blur"])
async def test_typing_that_is_taken_back_fails(field, name):
    target = await field(answering("<input id=f value=1>", *ANSWERS[name]))
    with pytest.raises(ValueRejectedError, match='now holds "1"'):
        await target.type("5")


async def test_a_secret_in_a_field_that_is_drawn_anew_is_not_told(page, field):
    redraw = "f.outerHTML = '<input id=f aria-label=Key value=hunter>'"
    target = await field(answering("<input id=f aria-label=Key>", "input", FETCH, redraw))
    with pytest.raises(ValueRejectedError, match="did not keep") as caught:
        await target.fill("hunter2", secret=True)
    assert "hunter" not in f"{caught.value} {await page.snapshot()}"


@pytest.mark.sample
@pytest.mark.parametrize("attribute", ["", "autofocus"])
async def test_a_field_that_has_the_focus_already_is_left_too(field, attribute):
    target = await field(f"<input id=f {attribute} onblur='value = 1'>")
    await target.click()
    with pytest.raises(ValueRejectedError, match="lost the focus"):
        await target.fill("5")


async def test_a_ticked_row_may_leave_its_list(page, field):
    row = "<li><input type=checkbox onchange='setTimeout(() => parentNode.remove(), 100)'>{}"
    await field(row.format("Tea") + row.format("Milk"))
    assert (await page.get_by_role("checkbox").first.check()).value == "checked"


async def test_other_traffic_is_not_waited_for(field):
    target = await field(
        "<input id=f oninput='setTimeout(() => {}, 1)'><script>fetch('/poll?delay=60');"
        "setInterval(() => fetch('/beat?delay=0.05'), 40)</script>"
    )
    result = await target.fill("5")
    assert (result.value, result.notes) == ("5", [])


async def test_a_request_that_is_never_answered_fails_nothing(field):
    result = await (await field("<input id=f oninput='fetch(`/poll?delay=60`)'>")).fill(
        "5", timeout=3
    )
    assert result.value == "5"
    assert result.notes == ["A request that the page made meanwhile is still unanswered."]


async def test_the_page_may_answer_by_navigating_or_with_a_dialog(site, field):
    site.page("Results", "/next")
    go = "setTimeout(() => location = `/next?delay=0.2`, 100)"
    assert (await (await field(f"<input id=f oninput='{go}'>")).fill("5")).navigation
    for event in ("oninput", "onchange"):
        result = await (await field(f"<input id=f {event}='alert(1)'>")).fill("5")
        assert (result.value, len(result.dialogs)) == ("5", 1)


@pytest.mark.sample
@pytest.mark.parametrize(
    "html",
    [
        "<input id=f onfocus='select()'>",
        "<input id=f type=number onfocus='select()'>",
        "<div id=f contenteditable></div>",
        # Editors that close when they lose the focus: given it by the page, or in a popup.
        "<input id=f onblur='this.remove()'><script>f.focus()</script>",
        "<p style='position:absolute'><input id=f onblur='parentNode.remove()'>",
    ],
)
async def test_keys_go_on_where_the_fill_ended(page, site, field, html):
    send = "onkeyup = (e) => e.key == 'Enter' && hit(f.value ?? f.innerText.trim())"
    await (await field(f"{html}<script>{send}</script>")).fill("12")
    for key in ("3", "Enter"):
        await page.keyboard.press(key)
    assert await eventually(lambda: site.hits) == ["123"]


@pytest.mark.sample
@pytest.mark.parametrize(
    "show",
    [
        "found.innerHTML = `<li>Paris`",
        "fetch(`/stock?delay=0.1`).then(() => found.innerHTML = `<li>Paris`)",
        "setTimeout(() => found.innerHTML = `<li>Paris`, 200)",
        "ready.hidden = false",
    ],
)
async def test_suggestions_stay_open(page, field, show):
    target = await field(
        f"<input id=f oninput='{show}' onblur='found.innerHTML = ``; ready.hidden = true'>"
        "<ul id=found></ul><div id=ready hidden><div>Paris</div></div>"
    )
    for text in ("P", "Pa"):
        await target.fill(text)
        assert "Paris" in await page.evaluate("document.body.innerText")


async def test_text_that_becomes_a_tag_on_blur_was_taken(field):
    target = await field("<input id=f onblur='tags.append(value); value = ``'><p id=tags>")
    assert "shows it" in (await target.fill("tea")).notes[0]


@pytest.mark.sample
@pytest.mark.parametrize("verb", ["fill", "set_state"])
@pytest.mark.parametrize(
    "html",
    [
        "<input id=f value=2 type=number min=1 max=8>",
        "<input id=f value=2 role=spinbutton aria-valuemin=1 aria-valuemax=8>",
        "<p role=spinbutton aria-valuemin=1 aria-valuemax=8><input id=f value=2>",
    ],
)
async def test_a_number_outside_the_stated_range_is_refused(page, field, verb, html):
    give = getattr(await field(html), verb)
    for text in ("0", "8.5", "50", "1e3"):
        with pytest.raises(ValueRejectedError, match="at least 1 and at most 8"):
            await give(text)
    assert await page.evaluate("f.value") == "2"
    assert [(await give(text)).value for text in ("1", "8", "")] == ["1", "8", ""]


@pytest.mark.sample
@pytest.mark.parametrize(
    "html", ["<textarea id=f></textarea>", "<div id=f contenteditable style=white-space:pre></div>"]
)
async def test_white_space_counts_among_lines(field, html):
    code = "if a:\n\tb()\n\n  c( )\nd()"
    for verb in ("fill", "type"):
        assert (await getattr(await field(html), verb)(code)).value == code
    indent = "if (event.key == 'Enter') document.execCommand('insertText', false, '  ')"
    with pytest.raises(ValueRejectedError, match="Use fill"):
        await (await field(f"{html}<script>onkeyup = () => {{ {indent} }}</script>")).type("a\nb")


async def test_a_fill_that_loses_its_indentation_fails(field):
    target = await field("<textarea id=f oninput='value = value.replace(/^ +/gm, ``)'></textarea>")
    with pytest.raises(ValueRejectedError, match="did not keep"):
        await target.fill("if a:\n  b()")


@pytest.mark.sample
@pytest.mark.parametrize(
    "handler", ["onkeyup='model = value'", "onkeydown='setTimeout(() => model = value)'"]
)
async def test_a_page_that_listens_only_for_keys_hears_a_fill(page, field, handler):
    target = await field(f"<input id=f value=old {handler}>")
    for text in ("new", ""):
        await target.fill(text)
        assert await page.evaluate("model") == text


@pytest.mark.slow
async def test_listeners_above_the_field_and_in_frames_count(page, site, field):
    form = "<form onkeyup='hit(f.value)' onchange='f.value = 1'>{}</form>"
    html = form.format("<input id=f aria-label=Count><input name=parentNode>")
    site.page(html, "/inner")
    shut = f"<p id=h></p><script>f = h.attachShadow({{mode: 'closed'}}); f.innerHTML = `{html}`"
    for outer in (
        html,
        "<iframe src=/inner></iframe>",
        "<iframe src={there}/inner></iframe>",
        shut + "; f = f.getElementById('f')</script>",
    ):
        site.hits.clear()
        await field(outer)
        with pytest.raises(ValueRejectedError, match='now holds "1"'):
            await page.get_by_role("textbox", name="Count").fill("5")
        assert site.hits == ["5"]


async def test_a_page_without_listeners_is_sent_no_keys_and_keeps_the_focus(field, monkeypatch):
    target = await field("<input id=f>")
    sent, write = [], Connection.write

    def note(self, method, params, *rest):
        sent.append(f"{method} {params}")
        return write(self, method, params, *rest)

    monkeypatch.setattr(Connection, "write", note)
    await target.fill("5")
    assert [one.split()[0] for one in sent if one.startswith("Input.")] == ["Input.insertText"]
    assert not [one for one in sent if "'leave'" in one or "'answerAgain'" in one]


LOGGED = """<form onsubmit='log.push(`submit`); return false'><input id=f {}><input id=g>
<button>Go</button></form><p id=b>Text</p><script>log = [];
for (const type of ["focus", "change", "blur", "focusout"])
  document.addEventListener(type, (e) => e.target == f && log.push(type), true)</script>"""
ONCE = ["focus", "change", "blur", "focusout"]


@pytest.mark.sample
@pytest.mark.parametrize(
    ("then", "heard"),
    [
        (lambda page: page.locator("#b").click(), ONCE),
        (lambda page: page.locator("#g").fill("x"), ONCE),
        (lambda page: page.keyboard.press("Tab"), ONCE),
        (lambda page: page.locator("#f").press("Shift+Tab"), ONCE),
        (lambda page: page.locator("#f").press("Enter"), [*ONCE, "focus", "submit"]),
        (lambda page: page.locator("#f").click(), [*ONCE, "focus"]),
        (lambda page: page.locator("#f").fill("6"), ONCE * 2),
        (lambda page: page.locator("#f").type("6"), ONCE * 2),
    ],
    ids=["click", "fill", "tab", "back tab", "enter", "click it", "fill it", "type in it"],
)
async def test_the_page_hears_one_blur_for_each_value(page, field, then, heard):
    await (await field(LOGGED.format(""))).fill("5")
    await then(page)
    assert await page.evaluate("log") == heard


async def test_an_enter_that_commits_by_blurring_saves_once(page, site, field):
    await (
        await field("<input id=f onkeydown='event.key == `Enter` && blur()' onblur=hit(value)>")
    ).fill("5")
    await page.keyboard.press("Enter")
    assert site.hits == ["5"]


async def test_a_button_that_shows_only_with_the_focus_stays(page, site, field):
    target = await field(
        "<input id=f onfocus='send.hidden = false' onblur='send.hidden = true'>"
        "<button id=send hidden onmousedown='return false' onclick=hit(f.value)>Send</button>"
    )
    await target.fill("5")
    await page.locator("#send").click()
    assert site.hits == ["5"]


@pytest.mark.sample
@pytest.mark.parametrize("focusing", ["", "f.focus()"])
async def test_an_editor_that_commits_and_goes_on_blur_saves_once(page, site, field, focusing):
    target = await field(
        "<p><input id=f onblur='hit(value); parentNode.textContent = value'></p><h1>Title</h1>"
        f"<script>{focusing}</script>"
    )
    await target.fill("Tea")
    await page.locator("h1").click()
    assert site.hits == ["Tea"]
