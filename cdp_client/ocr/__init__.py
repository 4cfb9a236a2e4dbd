"""Find text and shapes in a picture. Needs the `visual` extra.

Start at `read.py`.
"""
