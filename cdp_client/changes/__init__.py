"""Read again only what an action changed.

Start at `compare.py`.
"""
