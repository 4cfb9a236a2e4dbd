"""The browser's tabs and contexts, with their popups, cookies, storage and downloads.

Start at `targets.py` for tabs, and at `lifecycle.py` for contexts.
"""
