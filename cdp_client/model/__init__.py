"""The accessibility tree as data: building it, its refs, its text and its diffs. No I/O.

Start at `snapshot.py` for what users get, and at `build.py` for how it is made.
"""
