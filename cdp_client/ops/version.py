"""This package's own version."""


def client_version() -> str:
    from importlib import metadata  # Slow to import, and seldom needed.

    try:
        return metadata.version("ax-cdp-client")
    except metadata.PackageNotFoundError:
        return "(not installed)"
