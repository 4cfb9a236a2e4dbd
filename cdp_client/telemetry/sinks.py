"""Where spans and metrics go: a file of JSON Lines, or the OpenTelemetry API."""

from __future__ import annotations

import logging
import math
import os
import random
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple

import orjson

from cdp_client.telemetry.types import VARIABLE, Attributes, Kind, SettingError, error_type

_SCOPE = "cdp_client"
_LINE_START = b'{"type":"'
# Its own generator, so that a program's seeded one is not disturbed.
_chance = random.SystemRandom()


class _Place(NamedTuple):
    trace_id: str
    span_id: str
    is_sampled: bool


_current: ContextVar[_Place | None] = ContextVar("span", default=None)


def _takes_lines(path: str) -> bool:
    """Whether it is empty or begins as our lines do, or is where the program's output goes."""
    with open(path, "rb") as file:
        return path.startswith("/dev/") or _LINE_START.startswith(file.read(len(_LINE_START)))


class JsonLines:
    """Appends each line with one write, so that processes can share a file."""

    def __init__(self, setting: str, folder: str) -> None:
        path, has_rate, rate = setting.partition(",sample=")
        try:
            self._rate = float(rate) if has_rate else 1.0
        except ValueError:
            self._rate = math.nan
        if not 0 <= self._rate <= 1:
            raise SettingError(f"The sample rate in {VARIABLE}, {rate!r}, is not from 0 to 1.")
        if path.lower() in ("", "1", "on", "true", "yes", "otel") or "sample=" in path:
            raise SettingError(f"{VARIABLE} must name a file, and {path!r} does not.")
        self._path = os.path.abspath(os.path.join(folder, os.path.expanduser(path)))
        self._has_warned = False
        try:
            self._append(b"")
            is_ours = not os.path.isfile(self._path) or _takes_lines(self._path)
        except OSError as error:
            raise SettingError(
                f"{VARIABLE} names {self._path!r}, which cannot be written: {error.strerror}."
            ) from None
        if not is_ours:
            raise SettingError(f"{VARIABLE} names {self._path!r}, which is not a telemetry file.")

    @contextmanager
    def span(self, name: str) -> Iterator[None]:
        parent = _current.get()
        trace = parent or _Place(os.urandom(16).hex(), "", _chance.random() < self._rate)
        here = trace._replace(span_id=os.urandom(8).hex())
        token = _current.set(here)
        began, start = time.time(), time.perf_counter()
        attributes: Attributes = {}
        try:
            yield
        except BaseException as error:
            attributes["error.type"] = error_type(error)
            raise
        finally:
            _current.reset(token)
            if here.is_sampled:
                self._write(
                    type="span",
                    name=name,
                    time=began,
                    seconds=round(time.perf_counter() - start, 6),
                    status="error" if attributes else "ok",
                    attributes=attributes,
                    trace_id=here.trace_id,
                    span_id=here.span_id,
                    parent_id=parent.span_id if parent else None,
                )

    def record(self, kind: Kind, name: str, value: float, attributes: Attributes) -> None:
        place = _current.get()
        if place.is_sampled if place else _chance.random() < self._rate:
            self._write(
                type=kind,
                name=name,
                time=time.time(),
                value=value,
                attributes=attributes,
                trace_id=place.trace_id if place else None,
            )

    def _write(self, **line: object) -> None:
        line["sample_rate"] = self._rate
        try:
            self._append(orjson.dumps(line, default=float, option=orjson.OPT_APPEND_NEWLINE))
        except OSError as error:
            # The operation has happened by now, and must not seem to have failed.
            if not self._has_warned:
                self._has_warned = True
                logging.getLogger(_SCOPE).warning("Telemetry is being lost: %s", error)

    def _append(self, data: bytes) -> None:
        with open(self._path, "ab", buffering=0) as file:
            file.write(data)


class OpenTelemetry:
    """The program's own providers do the sampling and exporting."""

    def __init__(self) -> None:
        from opentelemetry import metrics, trace

        self._tracer = trace.get_tracer(_SCOPE)
        self._meter = metrics.get_meter(_SCOPE)
        self._failed = trace.StatusCode.ERROR
        self._instruments: dict[str, Callable[[float, Attributes], None]] = {}

    @contextmanager
    def span(self, name: str) -> Iterator[None]:
        # By default it would copy an error's message and traceback.
        with self._tracer.start_as_current_span(
            name, record_exception=False, set_status_on_exception=False
        ) as span:
            try:
                yield
            except BaseException as error:
                span.set_attribute("error.type", error_type(error))
                span.set_status(self._failed)
                raise

    def record(self, kind: Kind, name: str, value: float, attributes: Attributes) -> None:
        if name not in self._instruments:
            self._instruments[name] = (
                self._meter.create_counter(name).add
                if kind == "counter"
                else self._meter.create_histogram(name).record
            )
        self._instruments[name](value, attributes)
