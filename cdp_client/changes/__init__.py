"""Read again only what has changed.

Start at `reading.py`.
"""
