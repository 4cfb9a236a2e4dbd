"""The primary action where only pixels show one."""

import json

import pytest

from cdp_client import AmbiguousError, ElementNotFoundError

pytestmark = pytest.mark.anyio


def drawn(*labels):
    return f"""<a href="#help">Help</a><br><canvas id=c width=700 height=120></canvas><script>
    const labels = {json.dumps(labels)}, pen = c.getContext("2d");
    Object.assign(pen, {{font: "18px sans-serif", textAlign: "center"}});
    labels.forEach((label, index) => {{
      pen.fillStyle = "#0b50d0"; pen.fillRect(20 + 220 * index, 30, 180, 48);
      pen.fillStyle = "white"; pen.fillText(label, 110 + 220 * index, 60);
    }});
    c.onclick = (event) => window.clicked = labels[Math.floor(event.offsetX / 220)];
    </script>"""


@pytest.mark.parametrize(("hint", "chosen"), [(None, "Add to cart"), ("delete", "Delete all")])
async def test_clicks_a_drawn_button(page, show, hint, chosen):
    await show(drawn("Cancel", "Add to cart", "Delete all"))
    planned = await page.primary_action(hint=hint, dry_run=True)
    assert (planned.name, planned.source) == (chosen, "pixels")
    assert await page.evaluate("window.clicked") is None
    await page.primary_action(hint=hint)
    assert await page.evaluate("window.clicked") == chosen


@pytest.mark.parametrize("label", ["Delete all", "Continue"])
async def test_a_drawn_button_that_may_do_harm_is_left_unpressed(page, show, label):
    await show(drawn(label, "Cancel"))
    left = await page.primary_action()
    assert (bool(left), left.name) == (False, label)
    assert await page.evaluate("window.clicked") is None


@pytest.mark.parametrize(
    ("labels", "error"),
    [
        (["Basic plan", "Team plan"], AmbiguousError),
        ([], ElementNotFoundError),
    ],
)
async def test_refuses_as_it_does_in_the_dom(page, show, labels, error):
    await show(drawn(*labels))
    with pytest.raises(error):
        await page.primary_action()
    assert await page.evaluate("window.clicked") is None
