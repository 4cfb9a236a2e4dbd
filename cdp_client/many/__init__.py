"""Snapshots of many pages, over a bounded pool of tabs.

Start at `snapshots.py`.
"""

from cdp_client.many.snapshots import snapshot_many

__all__ = ["snapshot_many"]
