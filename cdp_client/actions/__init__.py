"""Click, type, select and the other actions.

Start at `run.py`, which has the steps that every action goes through.
"""
