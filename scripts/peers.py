"""Install the benchmark's peers that come from npm: agent-browser and Playwright MCP."""

from __future__ import annotations

import platform
import sys
from pathlib import Path

from scripts.npm import install_packages

FOLDER = Path(sys.prefix, "peers")
MANIFEST = Path(__file__).parents[1] / "benchmarks" / "peers" / "package.json"
PLAYWRIGHT_MCP_SCRIPT = FOLDER / "node_modules/@playwright/mcp/cli.js"


def agent_browser_program() -> Path:
    """Its native binary, so that Node's start is not counted against it."""
    processor = "arm64" if platform.machine() in ("arm64", "aarch64") else "x64"
    return FOLDER / "node_modules/agent-browser/bin" / f"agent-browser-{sys.platform}-{processor}"


if __name__ == "__main__":
    install_packages(MANIFEST, FOLDER, "agent-browser and Playwright MCP")
    agent_browser_program().chmod(0o755)
