"""A progress bar on stderr, drawn only on a terminal."""

from __future__ import annotations

import os
import sys
import time
from contextlib import suppress

_WIDTH = 24


class Progress:
    def __init__(self, total: int, done: int, failed: int) -> None:
        self.total, self.done, self.failed = total, done, failed
        self._done_before, self._began = done, time.monotonic()
        is_terminal = sys.stderr is not None and sys.stderr.isatty()
        self._is_shown = is_terminal and os.environ.get("TERM") != "dumb"
        self._drawn = 0

    def count(self, *, ok: bool) -> None:
        self.done += 1
        self.failed += not ok

    def draw(self) -> None:
        if not self._is_shown:
            return
        filled = _WIDTH * self.done // self.total
        text = f"[{'#' * filled:-<{_WIDTH}}] {self.done}/{self.total}"
        if self.failed:
            text += f", {self.failed} failed"
        if new := self.done - self._done_before:
            left = round((time.monotonic() - self._began) / new * (self.total - self.done))
            text += f", {left // 60}:{left % 60:02} left"
        with suppress(OSError):
            # A line that wraps cannot be drawn over.
            text = text[: (os.get_terminal_size(sys.stderr.fileno()).columns or 80) - 1]
            print(f"\r{text:<{self._drawn}}", end="", file=sys.stderr, flush=True)
            self._drawn = len(text)

    def clear(self) -> None:
        if self._drawn:
            with suppress(OSError):
                print(f"\r{'':<{self._drawn}}\r", end="", file=sys.stderr, flush=True)
            self._drawn = 0
