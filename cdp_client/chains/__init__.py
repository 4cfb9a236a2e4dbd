"""Make an element's durable selector, and wait for conditions.

Start at `describe.py`.
"""
