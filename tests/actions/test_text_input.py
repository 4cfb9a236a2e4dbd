import pytest

from cdp_client.errors import CdpError, InvalidInputError, NotActionableError, ValueRejectedError
from tests.support.waiting import eventually

pytestmark = pytest.mark.anyio

SECRET = "hunter2-9137"
REDRAW = "const n = this.cloneNode(); this.replaceWith(n); n.focus(); n.selectionStart = 99"
CODE_BOXES = (
    "<div oninput='event.target.nextElementSibling?.focus()'><input id=f maxlength=1>"
    + "<input maxlength=1>" * 3
    + "</div>"
)


async def test_every_input_type(page, field):
    values = {
        "text": "é 😀 <b>",
        "search": "query",
        "email": "a.b@example.org",
        "url": "https://example.org/?a=1",
        "tel": "+1 555",
        "number": "-12.5",
        "date": "2027-03-09",
        "time": "14:30",
        "month": "2027-03",
        "week": "2027-W10",
        "datetime-local": "2027-03-09T14:30",
        "color": "#ff8800",
        "range": "73",
    }
    inputs = "".join(f"<input type={kind}>" for kind in values)
    await field(
        f"<script>heard = {{}}</script>"
        f"<p oninput='heard[event.target.type] = event.target.value'>{inputs}"
    )
    for kind, value in values.items():
        assert (await page.locator(f"[type={kind}]").set_state(value)).value == value
    assert await page.evaluate("heard") == values


@pytest.mark.sample(2)
@pytest.mark.parametrize(
    ("attributes", "old", "text"),
    [
        ("maxlength=3", "old", "four"),
        ("", "old", "two\nlines"),
        ("readonly", "old", "new"),
        ("disabled", "old", "new"),
        ("hidden", "old", "new"),
        ("type=number", "1", "many"),
        ("type=date", "2027-01-01", "03/09/2027"),
        ("type=date", "2027-01-01", "2027-02-30"),
        ("type=date max=2027-06-01", "2027-01-01", "2028-01-01"),
        ("type=color", "#112233", "nonsense"),
        ("type=range step=10", "20", "25"),
        ("type=range", "20", "101"),
        ("type=checkbox", "on", "new"),
    ],
)
async def test_a_refusal_leaves_the_old_value(page, field, attributes, old, text):
    target = await field(f"<input id=f {attributes} value='{old}'>")
    with pytest.raises(NotActionableError):
        await target.fill(text, timeout=1.5)
    assert await page.evaluate("f.value") == old


@pytest.mark.sample
@pytest.mark.parametrize("verb", ["fill", "type"])
@pytest.mark.parametrize(
    ("handler", "left"),
    [
        ("oninput='value = value.slice(0, 3)'", "a1b"),
        ("oninput='value = value.replace(/\\D/g, ``)'", "12"),
        ("onbeforeinput='return false'", ""),
        ("oninput='setTimeout(() => value = `no`, 40)'", "no"),
    ],
)
async def test_rejected_input_is_an_error_that_shows_the_value(field, verb, handler, left):
    target = await field(f"<input id=f {handler}>")
    with pytest.raises(ValueRejectedError, match=f'now holds "{left}'):
        await getattr(target, verb)("a1b2")


@pytest.mark.parametrize("verb", ["fill", "type"])
async def test_reformatting_is_reported(field, verb):
    target = await field("<input id=f oninput='value = value.toUpperCase()'>")
    result = await getattr(target, verb)("ab")
    assert (result.value, result.notes) == ("AB", ['The page reformatted it to "AB".'])


@pytest.mark.parametrize("verb", ["fill", "type"])
async def test_a_field_that_is_redrawn_on_input(page, field, verb):
    target = await field(f"<input id=f oninput='{REDRAW}'>")
    assert (await getattr(target, verb)("abc")).value == "abc" == await page.evaluate("f.value")


@pytest.mark.sample
@pytest.mark.parametrize(
    "html",
    ["<input id=f value=old>", "<textarea id=f>old</textarea>", "<div id=f contenteditable>old"],
)
async def test_type_adds_and_fill_replaces(field, html):
    target = await field(html)
    assert (await target.type(" one")).value == "old one"
    assert (await target.fill("new")).value == "new"
    assert (await target.clear()).value == ""


async def test_typing_starts_at_the_first_blank_of_a_mask(field):
    overwrite = "setRangeText(event.data, selectionStart, selectionStart + 1, `end`); return false"
    target = await field(f"<input id=f value='12-___' onbeforeinput='{overwrite}'>")
    assert (await target.type("345")).value == "12-345"


async def test_an_editor_has_a_line_for_each_block(field):
    target = await field("<div id=f contenteditable>\n<p>a <b>b</b></p>\n<p><br></p><p>c<br>d</p>")
    assert await target.input_value() == "a b\n\nc\nd"


async def test_a_last_enter_may_send_the_text_away(site, field):
    send = "if (event.key == `Enter`) { hit(value); value = ``; return false }"
    await (await field(f"<textarea id=f onkeydown='{send}'></textarea>")).type("hi\n")
    assert site.hits == ["hi"]


@pytest.mark.sample
@pytest.mark.parametrize(
    ("verb", "event"), [("fill", "onfocus"), ("type", "onfocus"), ("type", "oninput")]
)
async def test_a_thief_of_the_focus_gets_nothing(page, field, verb, event):
    target = await field(f"<input id=f {event}='thief.focus()'><input id=thief>")
    with pytest.raises(NotActionableError, match="thief"):
        await getattr(target, verb)("abc", timeout=2.5)
    assert await page.evaluate("thief.value") == ""


async def test_a_backdrop_stops_typing_and_a_floating_label_does_not(field):
    html = "<input id=f><p style='position:absolute; margin:0; top:0; left:0; {}'>Name</p>"
    assert (await (await field(html.format("width:300px; height:50px"))).fill("a")).value == "a"
    with pytest.raises(NotActionableError, match="covered"):
        await (await field(html.format("inset:0"))).fill("a", timeout=1)


async def test_the_boxes_of_a_code(page, field):
    assert (await (await field(CODE_BOXES)).type("1234")).value == "********"
    assert [await box.input_value() for box in await page.locator("input").all()] == list("1234")
    narrow = CODE_BOXES.replace("maxlength=1", "style=width:2em")
    assert (await (await field(narrow)).type("1234")).value == "1234"
    with pytest.raises(ValueRejectedError, match='now hold "1234"'):
        await (await field(f"<p>Postcode</p>{CODE_BOXES}")).type("123456")
    with pytest.raises(ValueRejectedError, match=r"now hold \*{8}"):
        await (await field(CODE_BOXES)).type("123456")
    with pytest.raises(ValueRejectedError, match="type into the first"):
        await (await field(CODE_BOXES)).fill("1234")


@pytest.mark.sample(2)
@pytest.mark.parametrize("verb", ["fill", "type"])
@pytest.mark.parametrize(
    ("attributes", "secret"),
    [
        ("type=password", False),
        ("type=password oninput='value = value.slice(0, 9)'", False),
        ("", True),
        ("maxlength=9", True),
        ("type=number", True),
        (f"oninput='{REDRAW}'", True),
    ],
)
async def test_secrets_are_in_no_result_or_error(field, verb, attributes, secret):
    target = await field(f"<input id=f aria-label=Key {attributes}>")
    try:
        result = await getattr(target, verb)(SECRET, secret=secret, observe=True)
        told = f"{result} {result.to_dict()}"
    except CdpError as error:
        told = str(error)
    assert "Key" in told
    assert "hunter" not in told
    assert "9137" not in told


async def test_fields_in_a_cross_site_frame_and_a_closed_root(page, site, field):
    site.page("<input aria-label=Far oninput='hit(value)'>", "/inner")
    await field(
        "<iframe src={there}/inner></iframe><div id=host></div><script>"
        "host.attachShadow({mode: 'closed'}).innerHTML = "
        "'<input aria-label=Shut oninput=hit(value)>'</script>"
    )
    for name in ("Far", "Shut"):
        await page.get_by_role("textbox", name=name).fill(name)
        await page.get_by_role("textbox", name=name).type("!")
    assert site.hits == ["Far", "Far!", "Shut", "Shut!"]


async def test_chords(page, site, field):
    target = await field("<form onsubmit='hit(f.value); return false'><input id=f value=old>")
    for chord in ("ControlOrMeta+a", "Shift+x", "y", "z", "Backspace", "Enter"):
        await target.press(chord)
    with pytest.raises(InvalidInputError):
        await target.press("Entr")
    assert await eventually(lambda: site.hits) == ["Xy"]
