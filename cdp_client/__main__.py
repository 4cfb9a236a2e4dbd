"""`python -m cdp_client` is the `cdp` command."""

from cdp_client.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
