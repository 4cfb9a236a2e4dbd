import pytest

from cdp_client import StaleRefError

pytestmark = pytest.mark.anyio

CANVAS = """<canvas id=board width=500 height=200 style="touch-action: none"></canvas><script>
const pen = board.getContext('2d'); pen.font = '30px sans-serif'; pen.fillText('Launch', 300, 100);
presses = []; board.onpointerdown = (e) => presses.push(e.offsetX); oncontextmenu = () => false
</script>"""


async def test_each_gesture_starts_on_the_drawn_words(page, show):
    await show(CANVAS)
    words = page.locator_from_ref((await page.visual_scan("canvas", "Launch")).items[0].ref)
    await words.tap()
    await words.long_press(duration=0.2)
    await words.drag_along([(20, 20)])
    assert "cannot be read back" in str(await words.swipe("left", 60))
    await words.pinch(0.5)
    *single, one, other = await page.evaluate("presses")
    assert len(single) == 4
    assert all(320 < x < 390 for x in [*single, (one + other) / 2])
    await page.evaluate("pen.clearRect(0, 0, 500, 200)")
    with pytest.raises(StaleRefError):
        await words.tap(timeout=5)
