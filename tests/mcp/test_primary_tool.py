import pytest

from tests.mcp.harness import ref_of, serving

pytestmark = pytest.mark.anyio


@pytest.fixture
def anyio_backend():
    return "asyncio"


async def test_an_action_that_may_do_harm_comes_back_with_its_ref(site):
    html = "<button onclick=\"this.after('Voided')\">Void invoice</button>"
    async with serving() as agent:
        await agent.ok("navigate", url=site.page(html))
        left = await agent.fails("not_clicked", "primary")
        assert "Voided" not in await agent.ok("snapshot")
        assert "Voided" in await agent.ok("click", target=ref_of("Void invoice", left))
