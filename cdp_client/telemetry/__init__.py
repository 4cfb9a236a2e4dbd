"""Spans and metrics.

`spans.py` has the calls that make them, and `sinks.py` the places where they go.
"""

from cdp_client.telemetry.spans import VARIABLE, SettingError, count, measure, span, writing_to

__all__ = ["VARIABLE", "SettingError", "count", "measure", "span", "writing_to"]
