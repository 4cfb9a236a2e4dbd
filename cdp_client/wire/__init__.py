"""The websocket to the browser, and the sessions and calls that share it.

Start at `connect.py` for how it opens, and at `session.py` for how a command is sent.
"""
