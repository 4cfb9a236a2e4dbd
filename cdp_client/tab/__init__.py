"""One attached tab: its frames, isolated worlds and dialogs, and deadlines and retries.

Start at `tab.py`. Every feature is a set of functions that take a `Tab`.
"""
