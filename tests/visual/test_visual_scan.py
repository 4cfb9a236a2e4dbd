import json
import re
from pathlib import Path

import pytest

from cdp_client import InvalidInputError, NotActionableError, register_scorer, telemetry
from cdp_client.errors import StalePageTokenError
from tests.cli.harness import private_cdp, ref_of

BOARD = Path(__file__).with_name("board.html").read_text()
THINGS = [
    ["title", "Order board", 100, 30, "text"],
    ["one", "Delete 1", 100, 100],
    ["two", "Delete 2", 300, 100],
    ["knob", "", 100, 200, "knob"],
]
DRAWN = f"{BOARD}<script>draw({json.dumps(THINGS)})</script>"


@pytest.mark.anyio
async def test_buttons_come_first_and_patterns_narrow(page, show):
    await show(DRAWN)
    items = (await page.visual_scan()).items
    assert [(item.role, item.name) for item in items] == [
        ("button", "Delete 1"),
        ("button", "Delete 2"),
        ("text", "Order board"),
        ("shape", ""),
    ]
    assert items[0].box == pytest.approx((85, 142, 110, 36), abs=3)
    assert all(0.5 < item.confidence <= 1 for item in items)
    for pattern in ("delete 2", "/e 2$/", "/^DELETE 2/i", r"Delete\s2|Nope", re.compile("2")):
        assert [item.ref for item in (await page.visual_scan(pattern=pattern)).items] == [
            items[1].ref
        ]
    with pytest.raises(InvalidInputError, match="regular expression"):
        await page.visual_scan(pattern="/(/")


@pytest.mark.anyio
async def test_a_scorer_orders_what_is_seen(page, show):
    await show(DRAWN)
    register_scorer("lowest", lambda one: (one.box.x + 3 * one.box.y) / 2000)
    try:
        seen = await page.visual_scan(ranking_mode="lowest")
        fitting = await page.visual_scan(pattern="Delete", ranking_mode="lowest")
    finally:
        register_scorer("lowest", None)
    assert [item.name for item in seen.items] == ["", "Delete 2", "Delete 1", "Order board"]
    assert [item.name for item in fitting.items] == ["Delete 2", "Delete 1"]
    assert (await page.visual_scan(ranking_mode="visual")).items[-1].name == "Order board"


@pytest.mark.anyio
async def test_elements_are_promoted_unasked(page, show, tmp_path):
    snapshot = await show(
        """<body style="font: 20px sans-serif">
        <p><button style="font: inherit">Save draft</button>
        <p><span aria-hidden="true" id="buy">Buy now</span>
        <p><input type="password" value="hunter2" aria-label="Password">
        <script>buy.addEventListener("click", () => (document.title = "bought"))</script>"""
    )
    with telemetry.writing_to(str(tmp_path / "metrics.jsonl")):
        seen = {item.name: item for item in (await page.visual_scan()).items}
    assert seen["Save draft"].ref == snapshot.find(name="Save draft")[0].ref
    assert seen["Buy now"].evidence.similarity > 0.9
    await page.evaluate("buy.style.marginLeft = '300px'")
    await page.locator(seen["Buy now"].ref).click()
    assert await page.title() == "bought"
    metrics = (tmp_path / "metrics.jsonl").read_text()
    assert "visual.promotion_attempts" in metrics
    assert "visual.promotion_success_rate" in metrics
    assert "Buy" not in metrics


@pytest.mark.anyio
async def test_paging_yields_each_once(page, show):
    cells = "".join(
        f"<button style='margin:12px;font-size:17px'>Item {n}</button>" for n in range(48)
    )
    await show(cells)
    pages = [await page.visual_scan(timeout=60)]
    token = pages[0].next_token
    while pages[-1].next_token:
        pages.append(await page.visual_scan(page_token=pages[-1].next_token))
    assert len(pages) > 1
    assert all(len(str(one).encode()) < 2048 for one in pages)
    names = sorted(item.name for one in pages for item in one.items)
    assert names == sorted(f"Item {n}" for n in range(48))
    await page.reload()
    with pytest.raises(StalePageTokenError):
        await page.visual_scan(page_token=token)


@pytest.mark.anyio
async def test_a_region_is_scrolled_to_and_nothing_else_is_read(page, show):
    await show("<h1>Top</h1><nav style='margin-top:3000px'><h2>Far below</h2></nav><i hidden>x</i>")
    assert [item.name for item in (await page.visual_scan("nav")).items] == ["Far below"]
    with pytest.raises(NotActionableError, match="does not show"):
        await page.visual_scan("css=i")


def test_the_command_line(site, tmp_path):
    with private_cdp(tmp_path) as cdp:
        cdp("open", site.page(DRAWN))
        ref = ref_of(cdp("visual-scan", "--pattern", "Delete 2").stdout, "Delete 2")
        cdp("click", ref)
        assert cdp.json("pointer", 140, 160, "Delete 1", "--action", "click")["status"] == "pixels"
        assert json.loads(cdp("eval", "hits").stdout) == ["two", "one"]
        assert cdp("ref", "verify", ref).stdout.startswith("pixels: button")
        assert "Not promoted" in cdp("ref", "promote", ref).stdout
        assert cdp.json("ref", "settings", "min_confidence=0.9")["min_confidence"] == 0.9
        cdp("ref", "settings", "min_confidence=9", status=2)
        cdp("ref", "verify", status=2)
        cdp("ref", "invalidate", ref)
        cdp("ref", "verify", ref, status=4)
        assert "invalidated" in cdp("click", ref, status=4).stderr
        assert f"invalidated {ref}" in cdp("ref", "log").stdout
