"""Order what a scan or a visual scan found, by a built-in scorer or a plug-in.

Start at `rank.py`.
"""
