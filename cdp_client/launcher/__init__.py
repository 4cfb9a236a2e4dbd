"""Find, start and end a browser.

Start at `plan.py`, which chooses what `launch.py` starts.
"""
