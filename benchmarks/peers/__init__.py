"""Our speed and memory beside those of Playwright, cdp-use and agent-browser."""
