"""Turn what a person or a program does into a flow.

Start at `recorder.py`.
"""
