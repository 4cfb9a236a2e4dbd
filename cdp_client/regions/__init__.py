"""Parts of a page, and snapshots of them.

Start at `snapshot.py`.
"""
