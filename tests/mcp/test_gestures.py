import pytest

from tests.actions.test_gestures import PAD
from tests.mcp.harness import serving

pytestmark = [pytest.mark.anyio, pytest.mark.slow]


async def test_an_agent_makes_gestures(site):
    async with serving("--tools", "gestures") as agent:
        await agent.ok("navigate", url=site.page(PAD))
        assert "touch click 31,47" in await agent.ok("tap", target="31,47")
        assert "held" in await agent.ok("long_press", target="#pad", duration=0.5)
        assert "scale 0.5" in await agent.ok("pinch", target="#pad", scale=0.5)
