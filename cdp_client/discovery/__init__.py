"""Rank a page's controls, pick one, follow a path, or press the main one.

Start at `scan.py`.
"""
