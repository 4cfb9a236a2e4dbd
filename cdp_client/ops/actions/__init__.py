"""The commands that act on a page.

Start at `common.py`.
"""
