"""Screenshots and highlights.

Start at `take.py`.
"""
