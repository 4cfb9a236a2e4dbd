"""The MCP server: a front end derived from `ops/`. Only `server.py` imports the SDK."""
