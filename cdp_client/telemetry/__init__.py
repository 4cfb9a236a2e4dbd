"""Spans and metrics.

`spans.py` has the calls that make them, and `sinks.py` the places where they go.
"""

from cdp_client.telemetry.spans import count, measure, span, writing_to
from cdp_client.telemetry.types import VARIABLE, SettingError

__all__ = ["VARIABLE", "SettingError", "count", "measure", "span", "writing_to"]
