"""From a point to an element's ref, which needs no extra."""

import anyio
import pytest

from cdp_client import (
    InvalidInputError,
    NotActionableError,
    StaleRefError,
    UnsupportedError,
    telemetry,
)

pytestmark = pytest.mark.anyio

PAGE = """
<style>body > * { position: absolute; left: 0; width: 200px; height: 40px; margin: 0 }</style>
<body>
<button style="top: 0" onclick="hits.push('row')"><b>Delete row 2</b></button>
<div style="top: 50px" id="buy" aria-hidden="true"><span>Buy now</span></div>
<canvas style="top: 100px"></canvas>
<iframe style="top: 150px" srcdoc="<body style='margin:0'><button>Inner</button>"></iframe>
<script>hits = []; buy.addEventListener("click", () => hits.push("buy"))</script>
"""


@pytest.fixture(autouse=True)
def without_the_extra(monkeypatch):
    monkeypatch.setattr("cdp_client.ocr.extra.is_available", lambda: False)


async def test_a_point_becomes_a_durable_ref(page, site, tmp_path):
    await page.goto(site.page(PAGE))
    with telemetry.writing_to(str(tmp_path / "metrics.jsonl")):
        status = await page.pointer(20, 58, "the buy button")
    assert (status.status, status.name) == ("promoted", "Buy now")
    assert status.evidence.point == (20, 58)
    assert await page.evaluate("hits") == []
    await page.evaluate("buy.style.left = '400px'")
    await page.locator(status.ref).click()
    await page.pointer(100, 20, "click")
    assert await page.evaluate("hits") == ["buy", "row"]
    assert (await page.verify_ref(status.ref)).box.x == 400
    assert (await page.pointer(15, 160)).name == "Inner"
    metrics = (tmp_path / "metrics.jsonl").read_text()
    assert "pointer.actions" in metrics
    assert "pointer.promotion_success_rate" in metrics


async def test_what_is_not_meant_gets_no_click(page, show):
    await show(PAGE)
    for intent in ("Delete row 3", "Checkout"):
        with pytest.raises(NotActionableError, match=r'"Delete row 2" \[ref='):
            await page.pointer(100, 20, intent, action="click")
    with pytest.raises(NotActionableError, match="no control or text"):
        await page.pointer(500, 300)
    for point in ((-1, 5), (5, 99999), ("a", 1), (float("nan"), 1)):
        with pytest.raises(InvalidInputError):
            await page.pointer(*point)
    assert await page.evaluate("hits") == []
    assert [event.kind for event in page.promotion_log().events] == ["declined"] * 3


async def test_pixels_need_the_extra(page, show):
    await show(PAGE)
    for call in (page.visual_scan, lambda: page.pointer(100, 120)):
        with pytest.raises(UnsupportedError, match="pip install"):
            await call()


async def test_settings_expiry_and_invalidation(page, show):
    await show(PAGE)
    for bad in ({"min_confidence": 2}, {"visual_lifetime": 0}, {"other": 1}):
        with pytest.raises(InvalidInputError):
            page.promotion_settings(**bad)
    page.promotion_settings(min_confidence=0.9, promotion_lifetime=0.01)
    with pytest.raises(NotActionableError, match="confidence"):
        await page.pointer(100, 20)
    ref = (await page.pointer(100, 20, "Delete row 2")).ref
    await anyio.sleep(0.02)
    assert page.promotion_log().events[-1].kind == "expired"
    assert (await page.verify_ref(ref)).status == "element"
    await page.invalidate_ref(ref)
    with pytest.raises(StaleRefError, match="invalidated"):
        await page.locator(ref).click()
    assert (await page.snapshot()).find(name="Delete row 2")[0].ref != ref
