"""Find, start and end a browser.

Start at `launch.py`.
"""
