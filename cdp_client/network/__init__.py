"""A tab's requests and console: the logs, routes, headers and credentials.

Start at `request_log.py` for watching requests, and at `routing.py` for changing them.
"""
