"""A canvas's own pixels stand in for a screenshot, but only while they are what a person sees."""

import pytest

from cdp_client.ocr import compare

pytestmark = pytest.mark.anyio

PAGE = """<body style="margin: 0; height: 2000px"><div id=around style="margin: 20.4px">
<canvas id=under width=300 height=100 style="position: absolute" hidden></canvas>
<canvas id=it width=300 height=100 style="position: relative"></canvas></div>
<style>.dimmed::before { content: ""; position: fixed; inset: 0; background: #000 }</style>
<script>
  function write(canvas, words) {
    const pen = canvas.getContext("2d");
    pen.clearRect(0, 0, 300, 100);
    pen.font = "24px sans-serif";
    pen.fillText(words, 60, 55);
  }
  function cover(style) {
    const box = "position: fixed; inset: 0; width: 400px; height: 200px; background: #fff;";
    document.body.appendChild(document.createElement("div")).style = box + style;
  }
</script>"""


@pytest.fixture
def screenshots(monkeypatch):
    taken, capture = [], compare.capture_viewport

    async def counted(tab, **options):
        taken.append(tab)
        return await capture(tab, **options)

    monkeypatch.setattr(compare, "capture_viewport", counted)
    return taken


@pytest.fixture
def buy_now(page, show):
    async def scan(script="write(it, 'Buy now')"):
        await show(PAGE)
        await page.evaluate(f"() => {{ {script} }}")
        [item] = (await page.visual_scan(pattern="Buy now")).items
        return item.ref

    return scan


@pytest.mark.parametrize(
    "style",
    [
        "",
        "border: 3px solid red; padding: 5px 9px; background: #fe9",
        "width: 450px; height: 150px",
        "left: -50px",
    ],
)
async def test_an_unchanged_canvas_needs_no_screenshot(page, buy_now, screenshots, style):
    ref = await buy_now(f"it.style.cssText += '{style}'; write(it, 'Buy now')")
    screenshots.clear()
    await page.evaluate("write(it, 'Buy now')")
    assert (await page.verify_ref(ref)).status == "pixels"
    assert (await page.promote(ref)).status == "pixels"
    await page.locator_from_ref(ref).click()
    assert screenshots == []


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ("write(it, 'Buy new')", "stale"),
        ("requestAnimationFrame(() => write(it, 'Sold out'))", "stale"),
        ("cover('')", "obscured"),
        ("cover('pointer-events: none')", "stale"),
        ("around.style.opacity = 0", "stale"),
        ("around.style.filter = 'blur(20px)'", "stale"),
        ("around.style.cssText += 'height: 9px; overflow: clip; position: relative'", "obscured"),
        ("it.style.visibility = 'hidden'", "stale"),
        ("it.style.maskImage = 'linear-gradient(#0000, #0000)'", "stale"),
        ("around.style.maskImage = 'linear-gradient(#0000, #0000)'", "stale"),
        ("around.style.clipPath = 'polygon(0 0, 100% 0, 100% 100%, 99% 1%)'", "obscured"),
        ("it.style.cssText += 'outline: 60px solid; outline-offset: -50px'", "stale"),
        ("document.body.style.background = '#000'", "stale"),
        ("around.className = 'dimmed'", "stale"),
        ("it.remove()", "stale"),
        ("scrollTo(0, 900)", "pixels"),
    ],
)
async def test_any_change_to_what_shows_is_noticed(page, buy_now, screenshots, change, status):
    ref = await buy_now()
    screenshots.clear()
    await page.evaluate(f"() => {{ {change} }}")
    assert (await page.verify_ref(ref)).status == status
    assert screenshots or change == "it.remove()"


async def test_words_on_a_lower_layer_are_not_vouched_for_by_the_upper(page, buy_now):
    ref = await buy_now("under.hidden = false; write(under, 'Buy now')")
    assert (await page.verify_ref(ref)).status == "pixels"
    await page.evaluate("write(under, 'Sold out')")
    assert (await page.verify_ref(ref)).status == "stale"


@pytest.mark.parametrize(
    "layer",
    [
        "under.style.pointerEvents = 'none'",
        "around.insertBefore(document.createElement('div'), it).append(under)",
        "under.style.pointerEvents = 'none'; "
        "around.insertBefore(document.createElement('div'), it).append(under)",
    ],
)
async def test_a_change_beneath_a_clear_canvas_is_noticed(page, buy_now, layer):
    ref = await buy_now(f"under.hidden = false; {layer}; write(it, 'Buy now')")
    await page.evaluate("under.getContext('2d').fillRect(0, 0, 300, 100)")
    assert (await page.verify_ref(ref)).status == "stale"


async def test_a_canvas_that_cannot_be_read_is_verified_by_screenshot(page, buy_now):
    taint = """const pen = it.getContext("2d"), image = new Image();
        image.src = URL.createObjectURL(new Blob([`<svg xmlns="http://www.w3.org/2000/svg"
          width="1" height="1"><foreignObject width="1" height="1"/></svg>`],
          { type: "image/svg+xml" }));
        write(it, "Buy now");
        return image.decode().then(() => pen.drawImage(image, 0, 0))"""
    ref = await buy_now(taint)
    assert await page.evaluate("() => { try { it.toDataURL() } catch (e) { return e.name } }")
    assert (await page.verify_ref(ref)).status == "pixels"
    await page.evaluate("write(it, 'Sold out')")
    assert (await page.verify_ref(ref)).status == "stale"


async def test_in_a_background_tab(browser, page, buy_now, screenshots):
    ref = await buy_now()
    front = await browser.new_page()
    await front.bring_to_front()
    screenshots.clear()
    assert (await page.verify_ref(ref)).status == "pixels"
    assert screenshots == []
    await page.evaluate("write(it, 'Sold out')")
    assert (await page.verify_ref(ref)).status == "stale"
    await front.close()
