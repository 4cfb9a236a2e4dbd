import json

import pytest

from cdp_client import telemetry

pytestmark = pytest.mark.anyio

DRAWN = """<canvas id=c width=600 height=360 onclick="window.hit = event.offsetY"></canvas><script>
const g = c.getContext("2d");
const write = (text, size, y, x = 30) => {
  g.font = `${size}px sans-serif`; g.fillText(text, x, y);
};
write("Garden Chair", 40, 60); write("Was $80.00", 18, 110); write("$59.90", 26, 160);
write("Shipping $4.00", 18, 205);
g.fillStyle = "#06c"; g.fillRect(30, 250, 180, 50); g.fillStyle = "#fff";
write("Add to cart", 20, 282, 65);
</script>"""


async def test_facts_are_read_from_a_canvas(page, show, tmp_path):
    await show(DRAWN)
    assert (await page.extract("price"))["price"].value is None
    fields = [{"field": one, "hint": {"strategy": "visual"}} for one in ("title", "price", "cta")]
    with telemetry.writing_to("cdp.jsonl", str(tmp_path)):
        facts = await page.extract(fields, timeout=90)
    assert [fact.value for fact in facts.values()] == ["Garden Chair", 59.9, "Add to cart"]
    await page.locator_from_ref(facts["cta"].ref).click(timeout=60)
    assert 250 < await page.evaluate("hit") < 300

    written = (tmp_path / "cdp.jsonl").read_text()
    names = {json.loads(line)["name"] for line in written.splitlines()}
    assert {"visual.promotion_attempts", "visual.promotion_success_rate"} <= names
    assert "Chair" not in written
