"""`cdp mcp`: read the flags, then serve."""

from __future__ import annotations

import os
import signal
from importlib.util import find_spec

import anyio

from cdp_client.errors import UnsupportedError
from cdp_client.mcp.options import McpFlags, read_options


def run_server(flags: McpFlags) -> int:
    options = read_options(flags)
    # The second came with version 2 of the SDK.
    if find_spec("mcp") is None or find_spec("mcp_types") is None:
        raise UnsupportedError(
            "The MCP server needs the mcp extra, which is not installed.",
            hint='Run: pip install "/path/to/clone[mcp]", with the path of your clone.',
        )
    from cdp_client.mcp.server import serve

    for name, value in options.secrets.items():
        if os.environ.get(name) == value:
            del os.environ[name]  # The browser would inherit it.
    # The SDK reads in a thread that nothing interrupts, so signals simply end this process. The
    # watchdog then ends a launched browser, and an attached one drops all that we had set.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        anyio.run(serve, options)
    finally:
        options.allow_list.tidy()
    return 0
