import subprocess
import sys
import threading
from pathlib import Path

import pytest

from cdp_client import AmbiguousError, RegionNotFoundError
from cdp_client.ocr import recognize
from cdp_client.ocr.detections import Detection
from cdp_client.ocr.read import read_pixels
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.screenshot import size_of
from cdp_client.util.geometry import Box

pytestmark = pytest.mark.anyio

CANVAS = (Path(__file__).parents[1] / "visual/canvas.html").read_text()
BUTTONS = {
    "Add to cart": (60, 130, 130, 40),
    "Checkout": (460, 140, 140, 44),
    "Cancel": (60, 190, 80, 32),
    "Save": (144, 190, 60, 32),
    "+": (240, 190, 32, 32),
}


@pytest.fixture
async def canvas(page, site):
    await page.goto(site.page(CANVAS))
    return page


async def read(page, box=None):
    with start_deadline("Reading", 90, 90) as progress:
        return await read_pixels(page._tab, box, progress)


@pytest.mark.parametrize("scale", [1, 2])
async def test_reads_buttons_texts_and_thumbs_where_they_are(canvas, scale):
    metrics = {"width": 800, "height": 500, "deviceScaleFactor": scale, "mobile": False}
    await canvas.session.send_raw("Emulation.setDeviceMetricsOverride", metrics)
    await canvas.evaluate("draw(), scrollTo(0, 50)")
    seen = await read(canvas)

    buttons = {one.text: one.box for one in seen if one.kind == "button"}
    assert buttons.keys() == BUTTONS.keys()
    for text, (x, y, width, height) in BUTTONS.items():
        assert buttons[text] == pytest.approx((x, y - 50, width, height), abs=3)
    texts = {one.text for one in seen if one.kind == "text"}
    assert texts == {"Order Board", "Volume", "Total $42.50"}
    thumbs = [one.box.at(0.5, 0.5) for one in seen if one.kind == "shape"]
    assert thumbs == [pytest.approx(centre, abs=2) for centre in [(160, 240), (260, 310)]]


@pytest.mark.parametrize(("seen", "meant"), [("十一8", "+-8"), ("一二十", "一二十")])
def test_ten_and_one_are_numerals_among_numerals(seen, meant):
    buttons = [Detection(text, Box(0, 0, 20, 20), 0.9, "button") for text in seen]
    assert "".join(one.text for one in recognize.with_signs(buttons)) == meant


@pytest.mark.parametrize("scale", [1, 2])
async def test_large_letters_are_no_buttons_but_lone_signs_and_digits_are(page, show, scale):
    metrics = {"width": 640, "height": 360, "deviceScaleFactor": scale, "mobile": False}
    await page.session.send_raw("Emulation.setDeviceMetricsOverride", metrics)
    await show(
        """<style>p{margin:8px;font:bold 56px sans-serif}
        b{display:inline-block;margin:8px;width:32px;font:bold 16px/32px sans-serif;
        text-align:center;background:#1a63d8;color:#fff}</style>
        <p>Good Deals 80</p><p style="font-weight:normal">BOARD</p>
        <b>+</b><b>&minus;</b><b>8</b><b>M</b><b>XL</b>"""
    )
    seen = await read(page)
    assert [one.text for one in seen if one.kind == "button"] == ["+", "-", "8", "M", "XL"]
    assert [one.text for one in seen if one.kind != "button"] == ["Good Deals 80", "BOARD"]


@pytest.mark.parametrize(
    "beside", ["", '<svg width=1200 height=600><path d="M0 600L1200 0" stroke="#444"/></svg>']
)
async def test_lone_words_at_the_edge_of_a_sparse_page_are_read(page, show, beside):
    await show(f'<p style="font:20px sans-serif">Buy now</p>{beside}')
    assert [one.text for one in await read(page)] == ["Buy now"]


async def test_black_text_on_a_transparent_page_is_read(page, show):
    await show("<h1>Checkout</h1>")
    clear = {"color": {"r": 0, "g": 0, "b": 0, "a": 0}}
    await page.session.send_raw("Emulation.setDefaultBackgroundColorOverride", clear)
    assert [one.text for one in await read(page, Box(0, 0, 300, 100))] == ["Checkout"]


async def test_a_drawn_button_is_pictured_and_lit_without_its_canvas(canvas):
    found = await canvas.visual_scan(timeout=90)
    [ref] = [item.ref for item in found.items if item.name == "Add to cart"]
    button = canvas.locator_from_ref(ref)
    assert size_of(await button.screenshot()) == pytest.approx((130, 40), abs=3)
    box = await button.highlight(seconds=0.01)
    assert tuple(box.values()) == pytest.approx(BUTTONS["Add to cart"], abs=3)


async def test_a_box_scopes_the_reading(canvas):
    assert [one.text for one in await read(canvas, Box(400, 125, 250, 80))] == ["Checkout"]
    assert await read(canvas, Box(800, 100, 100, 100)) == []
    assert await read(canvas, Box(0, 5000, 100, 100)) == []


@pytest.mark.parametrize("anyio_backend", ["asyncio", "trio"])
async def test_the_same_pixels_are_read_once_and_off_the_loop(canvas, monkeypatch):
    threads, find_lines = [], recognize.find_lines

    def counted(*arguments):
        threads.append(threading.current_thread())
        return find_lines(*arguments)

    monkeypatch.setattr(recognize, "find_lines", counted)
    monkeypatch.setattr(recognize, "_pictures", {})
    [first] = await read(canvas, Box(50, 120, 250, 60))
    await canvas.evaluate("scrollTo(0, 30)")
    [scrolled] = await read(canvas, Box(50, 90, 250, 60))
    assert (len(threads), scrolled.box.y) == (1, first.box.y - 30)
    await canvas.evaluate("draw(40)")
    [moved] = await read(canvas, Box(50, 90, 250, 60))
    assert (len(threads), moved.box.x) == (2, first.box.x + 40)
    assert threading.current_thread() not in threads


async def test_seen_is_the_region_around_a_drawn_text_and_follows_it(canvas):
    await canvas.evaluate(
        """() => document.body.insertAdjacentHTML("beforeend", `
        <button style="position:absolute;left:470px;top:200px">Coupon</button>
        <button style="position:absolute;left:470px;top:600px">Help</button>`)"""
    )

    async def buttons():
        snapshot = await canvas.snapshot(region="seen=checkout", timeout=90)
        return [node.name for node in snapshot.find(role="button")]

    assert await buttons() == ["Coupon"]
    await canvas.evaluate("canvas.style.top = '460px'")
    assert await buttons() == ["Help"]
    with pytest.raises(RegionNotFoundError, match="No text on screen"):
        await canvas.snapshot(region="seen=Total $99.50", timeout=90)


async def test_seen_refuses_duplicates(page, show):
    await show('<p>Delete row</p><p style="margin-top:400px">Delete row</p>')
    with pytest.raises(AmbiguousError, match="2 places"):
        await page.snapshot(region="seen=Delete row", timeout=90)


def test_first_reading_is_silent_and_opens_no_connection(tmp_path):
    script = """
import sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo"):
        print(event)
        raise OSError("offline")
sys.addaudithook(watch)
import cv2, numpy
from cdp_client.ocr.recognize import recognise
pixels = numpy.full((80, 300, 3), 255, numpy.uint8)
pixels[0, 0] = 0
assert recognise(pixels, 1, lambda: None) == []
cv2.putText(pixels, "Checkout", (20, 50), cv2.FONT_HERSHEY_SIMPLEX, 1, (0, 0, 0), 2)
assert [one.text for one in recognise(pixels, 1, lambda: None)] == ["Checkout"]
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    assert not list(tmp_path.iterdir())
