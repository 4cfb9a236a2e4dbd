"""Refs to pixels: found again before each use, and promoted where an element stands behind."""

import json
from pathlib import Path

import anyio
import pytest

from cdp_client import InvalidRefError, NotActionableError, StaleRefError

pytestmark = pytest.mark.anyio

BOARD = Path(__file__).with_name("board.html").read_text()
BUY = ["buy", "Buy now", 100, 50]


def rows(*names):
    return [
        thing
        for place, name in enumerate(names)
        for thing in (
            ["label", name, 70, 40 + 60 * place, "text"],
            [name, "Delete", 300, 40 + 60 * place],
        )
    ]


async def draw(page, things):
    await page.evaluate("things => draw(things)", things)


@pytest.fixture
def board(page, site):
    """Draw some things, and return locators for those that read as `name`, from the top."""

    async def load(things, name):
        await page.goto(site.page(BOARD))
        await draw(page, things)
        items = [item for item in (await page.visual_scan()).items if item.name == name]
        return [page.locator_from_ref(item.ref) for item in sorted(items, key=lambda i: i.box.y)]

    return load


async def test_a_button_that_moved_is_followed(page, board):
    [buy] = await board([BUY], "Buy now")
    await buy.click()
    await draw(page, [["other", "Cancel", 100, 50], ["buy", "Buy now", 350, 200]])
    await page.evaluate("scrollTo(0, 1500)")
    await buy.click()
    assert await page.evaluate("hits") == ["buy", "buy"]
    assert "moved" in [event.kind for event in page.promotion_log().events]
    assert (await page.visual_scan(pattern="Buy now")).items[0].ref == await buy.ref()


@pytest.mark.parametrize(
    ("was", "now"), [("Delete 1", "Delete 2"), ("OptionA", "OptionB"), ("Delete 1", None)]
)
async def test_one_that_changed_or_vanished_is_stale(page, board, was, now):
    [button] = await board([["it", was, 100, 50]], was)
    await draw(page, [["it", now, 100, 50]] if now else [])
    with pytest.raises(StaleRefError, match="visual scan"):
        await button.click()
    assert await page.evaluate("hits") == []
    assert not await button.is_visible()


async def test_duplicates_are_known_by_their_rows(page, board):
    ada, boris, cyril = await board(rows("Ada", "Boris", "Cyril"), "Delete")
    await boris.click()
    await draw(page, rows("Cyril", "Ada"))
    await cyril.click()
    await ada.click()
    with pytest.raises(StaleRefError):
        await boris.click()
    assert await page.evaluate("hits") == ["Boris", "Cyril", "Ada"]


async def test_a_lone_button_in_another_row_is_stale(page, board):
    [delete] = await board(rows("Ada"), "Delete")
    await draw(page, rows("Boris"))
    with pytest.raises(StaleRefError, match="another label"):
        await delete.click()


async def test_a_duplicate_scanned_alone_still_knows_its_row(page, site):
    await page.goto(site.page(BOARD))
    await draw(page, rows("Ada", "Boris"))
    [ada] = (await page.visual_scan("box=275,75,130,50")).items
    await draw(page, rows("Boris", "Ada"))
    await page.locator(ada.ref).click()
    assert await page.evaluate("hits") == ["Ada"]


async def test_duplicates_without_labels_are_stale_once_one_goes(page, board):
    upper, lower = await board([["a", "Add", 100, 50], ["b", "Add", 100, 150]], "Add")
    await lower.click()
    await draw(page, [["b", "Add", 100, 50]])
    for duplicate in (upper, lower):
        with pytest.raises(StaleRefError):
            await duplicate.click()
    assert await page.evaluate("hits") == ["b"]


async def test_duplicates_on_cards_that_swap_are_stale(page, board):
    def cards(*names):
        return [
            thing
            for place, name in enumerate(names)
            for thing in (
                ["", name, 80 + 150 * place, 60, "text"],
                [name, "Add", 80 + 150 * place, 110],
            )
        ]

    duplicates = await board(cards("Lamp", "Chair", "Table"), "Add")
    await draw(page, cards("Chair", "Table", "Lamp"))
    assert [await duplicate.is_visible() for duplicate in duplicates] == [False] * 3


@pytest.mark.parametrize("look", ["", "background: #333", "background: #1a63d8; color: #fff"])
async def test_a_cover_gets_no_click(page, board, look):
    [buy] = await board([BUY], "Buy now")
    await page.evaluate(
        """look => {
          const cover = document.body.appendChild(document.createElement("div"));
          cover.style = `position: absolute; left: 85px; top: 92px; width: 110px; ${look};
            line-height: 36px; height: 36px; text-align: center`;
          cover.textContent = look.includes("color") ? "Buy now" : "";
          cover.id = "cover";
          cover.onclick = () => hits.push("cover");
        }""",
        look,
    )
    with pytest.raises(NotActionableError, match="covered"):
        await buy.click(timeout=2.5)
    await page.evaluate("cover.remove()")
    await buy.click()
    assert await page.evaluate("hits") == ["buy"]


async def test_a_button_that_keeps_jumping_is_not_missed(page, board):
    [buy] = await board([BUY], "Buy now")
    await page.evaluate(
        """() => { let n = 0; const timer = setInterval(() => {
          draw([["buy", "Buy now", 70 + (++n * 131) % 330, 30 + (n * 53) % 200]]);
          if (n === 80) clearInterval(timer) }, 16) }"""
    )
    await buy.click()
    assert await page.evaluate("hits") == ["buy"]


async def test_every_verb_obeys_the_spot(page, board):
    [field] = await board([["field", "Name", 100, 50], ["knob", "", 100, 200, "knob"]], "Name")
    await field.hover()
    await field.press("Enter")
    assert await page.evaluate("hits") == []
    await field.type("hi")
    await field.scroll("down", 120)
    assert await page.evaluate("[hits, keys, wheel]") == [["field"], "Enterhi", 120]
    assert await field.inner_text() == "Name"
    assert (await field.bounding_box())["x"] == pytest.approx(85, abs=3)
    assert [item.name for item in (await page.visual_scan(field)).items] == ["Name"]
    assert (await page.pick(await field.ref())).box.y == pytest.approx(92, abs=3)
    with pytest.raises(NotActionableError, match="only pixels"):
        await field.check()

    knob, place = await page.pointer(140, 260), await page.pointer(400, 260)
    assert (knob.role, place.role) == ("shape", "point")
    await page.locator(knob.ref).drag_to(page.locator(place.ref))
    start, end = (await page.evaluate("drops"))[-2:]
    assert [*start, *end] == pytest.approx([100, 200, 360, 200], abs=2)


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
async def test_a_canvas_in_a_frame(page, site, host):
    inner = site.page(f"{BOARD}<script>draw({json.dumps([BUY])})</script>", "/inner")
    source = inner.replace("127.0.0.1", host)
    await page.goto(site.page(f'<iframe src="{source}" width=600 height=400 style="margin:70px">'))
    [item] = (await page.visual_scan(pattern="Buy now")).items
    buy = page.locator(item.ref)
    await buy.evaluate("() => draw([['buy', 'Buy now', 300, 200]])")
    await buy.click()
    assert await buy.evaluate("() => hits") == ["buy"]


async def test_pointer_checks_its_intent_against_what_is_drawn(page, board):
    await board([BUY], "Buy now")
    with pytest.raises(NotActionableError, match="Buy now"):
        await page.pointer(140, 110, "Cancel", action="click")
    status = await page.pointer(140, 110, "the buy now button", action="click")
    assert (status.status, await page.evaluate("hits")) == ("pixels", ["buy"])
    assert "canvas" in (await page.promote(status.ref)).note


async def test_promoting_on_request(page, show):
    snapshot = await show("<button style='font-size:20px' onclick='window.n=1'>Save draft</button>")
    page.promotion_settings(auto_promote=False)
    [item] = (await page.visual_scan()).items
    assert not item.promoted
    assert (await page.verify_ref(item.ref)).status == "pixels"
    status = await page.promote(item.ref)
    assert (status.status, status.ref) == ("promoted", snapshot.find(role="button")[0].ref)
    assert status.evidence.similarity > 0.9
    await page.locator(item.ref).click()
    assert await page.evaluate("n") == 1


async def test_refs_to_pixels_expire_and_end_with_their_document(page, board):
    [buy] = await board([BUY], "Buy now")
    page.promotion_settings(visual_lifetime=0.01)
    await anyio.sleep(0.02)
    with pytest.raises(StaleRefError, match="expired"):
        await buy.click()
    assert page.promotion_log().events[-1].kind == "expired"
    page.promotion_settings(visual_lifetime=60)
    [item] = (await page.visual_scan()).items
    await page.reload()
    assert (await page.verify_ref(item.ref)).status == "stale"
    with pytest.raises(InvalidRefError):
        await page.verify_ref("e99999")
