"""The MCP server, attached to real CEF and Qt WebEngine."""

import pytest

from tests.hosts.hosts import cef, qt
from tests.mcp.harness import ref_of, serving

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("host", [cef, qt])
async def test_an_agent_works_in_the_hosts_tab_and_stays_on_its_origin(host, site):
    url = site.page("<button onclick=hit('go')>Go</button> <a href={there}/hit?away>Away</a>")
    with host(url) as port:
        async with serving("--cdp", port, "--allowed-origins", site.here) as agent:
            await agent.ok("wait", text="Go")
            await agent.ok("click", target=ref_of("Go", await agent.ok("snapshot")))
            await agent.fails("not_allowed", "click", target="text=Away")
            picture = (await agent.client.call_tool("screenshot", {})).content[1]
            assert picture.mime_type == "image/png"
    assert site.hits == ["go"]
