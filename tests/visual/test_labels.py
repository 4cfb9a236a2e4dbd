import pytest

from cdp_client.errors import UnsupportedError
from cdp_client.ocr import extra

pytestmark = pytest.mark.anyio

DRAWN = """
<style>button { padding: 0; border: 0; background: none } canvas { display: block }</style>
<button onclick="document.title = 'ordered'"><canvas data-says="Checkout"></canvas></button
><button><canvas data-says="Wishlist"></canvas></button>
<p><button aria-label="Named"><canvas data-says="Other"></canvas></button>
<p><input value="Private words" style="font-size: 20px">
<p style="position: relative"><button><canvas data-says="Beneath"></canvas></button>
  <span style="position: absolute; inset: 0; background: #fff; font-size: 20px">Overlay</span>
<p style="margin-top: 3000px"><button><canvas data-says="Far away"></canvas></button>
<script>
for (const canvas of document.querySelectorAll("canvas")) {
  [canvas.width, canvas.height] = [100, 36];
  const pen = canvas.getContext("2d");
  pen.font = "20px sans-serif";
  pen.fillText(canvas.dataset.says, 6, 25);
}
</script>
"""


async def test_only_nameless_controls_that_show_are_labelled(page, show):
    await show(DRAWN)
    roles = ["button", "textbox"]
    assert {item.name for item in (await page.scan(roles=roles)).items} == {"", "Named"}
    found = await page.scan(roles=roles, label_pixels=True, timeout=60)
    assert {item.name: item.named_by_pixels for item in found.items} == {
        "Checkout": True,
        "Wishlist": True,
        "Named": False,
        "": False,
    }
    assert 'button "Checkout" [from-pixels]' in str(found)


async def test_a_label_can_be_picked_and_its_ref_clicked(page, show):
    await show(DRAWN)
    picked = await page.pick("check out", label_pixels=True, timeout=60)
    await page.locator_from_ref(picked.ref).click()
    assert await page.evaluate("document.title") == "ordered"


async def test_without_the_extra_the_error_gives_the_command(page, show, monkeypatch):
    await show("<button>Named</button>")
    monkeypatch.setattr(extra, "is_available", lambda: False)
    with pytest.raises(UnsupportedError) as raised:
        await page.scan(label_pixels=True)
    assert "pip install" in raised.value.hint
