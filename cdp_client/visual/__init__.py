"""Refs to pixels: the visual scan, finding them again, and promoting them to elements.

Start at `scan.py`.
"""
