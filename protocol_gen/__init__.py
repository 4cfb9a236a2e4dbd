"""Turns the DevTools protocol's JSON into typed Python. Run it with `python -m protocol_gen`."""
