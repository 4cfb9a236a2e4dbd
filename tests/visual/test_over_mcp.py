import pytest

from tests.mcp.harness import ref_of, serving

pytestmark = pytest.mark.anyio

CANVAS = """<canvas id=board width=300 height=80 onclick="hit('drawn')"></canvas><script>
const pen = board.getContext('2d'); pen.font = '30px sans-serif'; pen.fillText('Launch', 20, 50)
</script>"""


async def test_an_agent_clicks_words_on_a_canvas(site):
    async with serving() as agent:
        await agent.ok("navigate", url=site.page(CANVAS))
        await agent.ok("click", target=ref_of("Launch", await agent.ok("visual_scan")))
    assert site.hits == ["drawn"]
