"""Passwords, card numbers and codes reach no output, unless their value is asked for."""

import pytest

from cdp_client import CdpError
from cdp_client.model.readable import readable

pytestmark = pytest.mark.anyio

MASK = "********"
CARD = "4111 1111 1111 1111"
SECRET = [
    "<input autocomplete='section-a billing cc-number' {}>",
    "<input autocomplete=cc-csc type=number {}>",
    "<input autocomplete=one-time-code {}>",
    "<input name=user[password] {}>",
    "<input id=txtCardNumber {}>",
    "<input name=cvv2 {}>",
    "<input name=otp_code {}>",
    "<input placeholder=CVC {}>",
    "<input aria-label=PIN {}>",
    "<input aria-label='Password (min 8 characters)' {}>",
    "<label>Security code <input {}></label>",
    "<label>Enter the 6-digit code <input {}></label>",
    "<label>Email verification code <input {}></label>",
    "<label>Kartennummer <input {}></label>",
    "<label>验证码 <input {}></label>",
    "<i id=l>Card number</i><input aria-labelledby=l {}>",
    "<input name=client_secret {}>",
    "<input aria-label='Personal access token' {}>",
    "<label>Card number</label><input {}>",
    "<label>API Key</label><span><input readonly {}></span>",
]
OPEN = [
    "<input name=code {}>",
    "<input name=postcode autocomplete=postal-code {}>",
    "<input name=pincode aria-label='PIN code' {}>",
    "<input aria-label='Promo code' {}>",
    "<input aria-label='Password hint' {}>",
    "<input aria-label='Search passwords' {}>",
    "<input name=password_reset[email] {}>",
    "<input aria-label='Name on card' {}>",
    "<input aria-label='Library card number' {}>",
    "<input name=passenger aria-label='Passport number' {}>",
    "<input aria-label='API key name' {}>",
    "<input aria-label='Private key file' {}>",
    "<input type=checkbox><label>Show password</label><input {}>",
    "<textarea aria-label='Source code'>90731</textarea>",
]


def values(snapshot):
    return [node.value for node in snapshot.nodes if node.value]


def boxes(text, attributes="maxlength=1"):
    return "".join(f"<span><input {attributes} size=1 value={one}></span>" for one in text)


@pytest.mark.parametrize(("fields", "shown"), [(SECRET, MASK), (OPEN, "90731")])
async def test_which_fields_are_secret(show, fields, shown):
    snapshot = await show("".join(f"<p>{field.format('value=90731')}</p>" for field in fields))
    assert dict(zip(fields, values(snapshot), strict=True)) == dict.fromkeys(fields, shown)


@pytest.mark.sample
@pytest.mark.parametrize(
    ("html", "shown"),
    [
        (f"<div>{boxes('550281')}</div>", [MASK] * 6),
        (
            f"<form><p>{boxes('550')}<p>{boxes('281')}</p><input value=Ada></form>",
            [MASK] * 6 + ["Ada"],
        ),
        (f"<p>Verification code</p><div>{boxes('5502', '')}</div>", [MASK] * 4),
        (f"<fieldset><legend>Postcode</legend>{boxes('10115')}</fieldset>", list("10115")),
        (f"<div>{boxes('1234', 'name=quantity')}</div>", list("1234")),
        (f"<div>{f'<div>{boxes(str(12345))}</div>' * 5}</div>", list("12345") * 5),
    ],
)
async def test_a_code_in_boxes(show, html, shown):
    snapshot = await show(f"{html}<a href=#>5</a>")
    assert values(snapshot) == shown
    assert snapshot.nodes[-1].name == "5"


async def test_a_code_that_the_page_draws_in_boxes(show):
    snapshot = await show(
        "<div><div><div>5</div><div>5</div></div><div><div>0</div><div>2</div></div>"
        "<div><input autocomplete=one-time-code value=5502 style=opacity:0></div></div><p>Step 2"
    )
    assert [node.name for node in snapshot.nodes if node.role == "text"] == ["Step 2"]


async def test_no_output_holds_them(show, page):
    snapshot = await show(
        f"""<form><input aria-label=Card value='{CARD}'><p>Paying with {CARD}</p>
        <table role=grid><tr><th>Code<tr><td>Check <input name=cvc value=907></table>
        <label><input type=checkbox>Save <input name=cvv value=907></label>
        <input id=otp hidden value=550281><button aria-describedby=otp>Send</button>
        <button><span aria-labelledby=otp></span></button>
        <label>Password <input value=teapot></label></form>"""
    )
    save = page.get_by_role("checkbox", name=f"Save {MASK}", exact=True)
    with pytest.raises(CdpError) as ambiguous:
        await page.locator("input,td,button").click()
    outputs = [
        snapshot.to_json(),
        readable(snapshot.root),
        await page.scan(),
        await page.find("Save"),
        (await page.extract("form")).to_dict(),
        (await page.extract("table")).to_dict(),
        await save.check(observe=True),
        await save.describe(),
        await page.get_by_label("Password").fill("teacup", observe=True),
        await page.locator("[name=cvc]").type("3", observe=True),
        ambiguous.value,
    ]
    for output in outputs:
        text = str(output).replace(page.url, "")
        assert not [one for one in ("4111", "907", "550281", "teapot", "teacup") if one in text], (
            text
        )


async def test_the_value_is_given_to_one_who_asks(show, page):
    await show(f"<input id=a autocomplete=cc-number value='{CARD}'><input id=b type=password>")
    await page.locator("#b").fill("tea-for-2")
    assert await page.locator("#a").input_value(masked=True) == CARD
    assert await page.locator("#b").input_value(masked=True) == MASK
    await page.evaluate("b.type = 'text'")
    assert values(await page.snapshot()) == [MASK, MASK]
    assert await page.locator("#b").input_value(masked=True) == "tea-for-2"
