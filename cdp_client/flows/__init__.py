"""Manifests: parse, replay, validate and export them.

Start at `manifest.py` for the format, and at `replay.py` for how one runs.
"""
