"""Spans and metrics. They go nowhere, and import nothing, until somebody listens.

Names and attributes must be words of ours: never page text, a URL, a selector or a typed value.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar
from functools import lru_cache

from cdp_client.telemetry.types import VARIABLE, Attributes, Kind, SettingError, Sink

_OFF = ("off", "0", "false", "no")


_redirected: ContextVar[tuple[str, str] | None] = ContextVar("telemetry", default=None)


def count(name: str, amount: int = 1, **attributes: str | bool | int) -> None:
    _record("counter", name, amount, attributes)


def measure(name: str, value: float, **attributes: str | bool | int) -> None:
    _record("histogram", name, value, attributes)


def span(name: str) -> AbstractContextManager[None]:
    listening = sinks()
    return _span(name, listening) if listening else nullcontext()


@contextmanager
def _span(name: str, to: list[Sink]) -> Iterator[None]:
    with ExitStack() as spans:
        for sink in to:
            spans.enter_context(sink.span(name))
        yield


@contextmanager
def writing_to(setting: str, folder: str = "") -> Iterator[None]:
    """Within the block, act as if the variable held `setting`. Paths start at `folder`."""
    token = _redirected.set((setting, folder))
    try:
        yield
    finally:
        _redirected.reset(token)


def sinks() -> list[Sink]:
    """Whoever listens now."""
    setting, folder = _redirected.get() or (os.environ.get(VARIABLE, ""), "")
    if setting.lower() in _OFF:
        return []
    found = [_file(setting, folder)] if setting else []
    # A program that has set up OpenTelemetry has imported it.
    if "opentelemetry.trace" in sys.modules or "opentelemetry.metrics" in sys.modules:
        found.append(_open_telemetry())
    return found


def _record(kind: Kind, name: str, value: float, attributes: Attributes) -> None:
    try:
        listening = sinks()
    except SettingError:
        return  # The next operation reports it, before it has done anything.
    for sink in listening:
        sink.record(kind, name, value, attributes)


@lru_cache(maxsize=16)
def _file(setting: str, folder: str) -> Sink:
    from cdp_client.telemetry.sinks import JsonLines

    return JsonLines(setting, folder)


@lru_cache(maxsize=1)
def _open_telemetry() -> Sink:
    from cdp_client.telemetry.sinks import OpenTelemetry

    return OpenTelemetry()
