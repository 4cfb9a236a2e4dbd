"""The `cdp` command, derived from the operations in `cdp_client.ops`."""

import sys


def main() -> int:
    """Run the command line and return its exit status."""
    try:
        # Imported here so that Ctrl-C during start-up is quiet too.
        from cdp_client.cli.main import run

        return run(sys.argv[1:])
    except KeyboardInterrupt:
        return 130
