import pytest

from tests.mcp.harness import serving

# Grain, like a photograph's, makes a PNG large.
GRAINY = """<canvas id=c width=1200 height=2400></canvas><script>
const context = c.getContext("2d"), image = context.createImageData(c.width, c.height);
image.data.forEach((_, at) => (image.data[at] = 215 + Math.random() * 40));
context.putImageData(image, 0, 0)</script>"""


@pytest.mark.anyio
async def test_a_picture_too_large_as_a_png_comes_as_a_jpeg(site):
    async with serving() as agent:
        await agent.ok("navigate", url=site.page(GRAINY))
        for whole, kind in ((False, "image/png"), (True, "image/jpeg")):
            result = await agent.client.call_tool("screenshot", {"full_page": whole})
            assert [part.mime_type for part in result.content[1:]] == [kind]
