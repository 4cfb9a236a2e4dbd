"""Load a URL, move through the history, and wait for a load state.

Start at `navigate.py`.
"""
