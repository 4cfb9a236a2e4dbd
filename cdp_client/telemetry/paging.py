"""The metrics of a listing that is read a page at a time."""

from cdp_client.telemetry.spans import measure


def note_page(depths: dict[int, int], start: int, count: int, remaining: int) -> None:
    """Record a page that was given out. `depths` holds each page's number, by where it starts."""
    depths.setdefault(start + count, depths[start] + 1)
    measure("discovery.pagination_depth", depths[start])
    measure("discovery.estimated_remaining", remaining)
