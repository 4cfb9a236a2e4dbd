"""Read a page into a tree with refs.

Start at `take.py`.
"""
