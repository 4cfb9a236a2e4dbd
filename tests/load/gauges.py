"""Counts of all that could grow, in the client and in the browser. None of them is a time."""

import gc
import http.server
import itertools
import json
import os
import socket
import socketserver
import sys
import threading
import tracemalloc
import urllib.parse
from collections import Counter
from contextlib import contextmanager

import anyio

from tests.support import site

# What is in flight at the moment of measuring, and tables that have just been resized.
NOISE_BYTES = 16_000
# The test's own server runs in this process, and so does the measuring.
_NOT_THE_CLIENT = {
    module.__file__ for module in (http.server, socket, socketserver, threading, site, tracemalloc)
} | {__file__}


def scaled(count):
    return max(1, round(count * float(os.environ.get("LOAD_SCALE", 1))))


@contextmanager
def tracing_memory():
    tracemalloc.start()
    try:
        yield
    finally:
        tracemalloc.stop()


async def _empty_pythons_caches():
    """They are bounded, but take a long run to fill, and look like a leak until then."""
    # asyncio keeps cancelled timers until they are over a hundred, and most of all its timers.
    for _ in range(500):
        with anyio.move_on_after(3600):
            pass
    await anyio.sleep(0.01)
    urllib.parse.clear_cache()
    # It keeps up to 4,096 of the strings by which attributes were looked up.
    sys._clear_type_cache()
    gc.collect()


async def client_heap():
    """The bytes in use, by the line that allocated them."""
    await _empty_pythons_caches()
    heap = Counter()
    for line in tracemalloc.take_snapshot().statistics("lineno"):
        if line.traceback[0].filename not in _NOT_THE_CLIENT:
            heap[str(line.traceback)] = line.size
    return heap


def growth(before, after):
    most = (after - before).most_common(8)
    lines = "".join(f"\n  {size:+,} {line}" for line, size in most)
    return f"{after.total() - before.total():+,} bytes{lines}"


def assert_heap_levels_off(start, middle, end):
    """A cache fills in the run's first half and stops. A leak goes on as fast in the second."""
    report = f"First half: {growth(start, middle)}\nSecond half: {growth(middle, end)}"
    print(report)
    assert end.total() - middle.total() < NOISE_BYTES, report


def client_counts(browser):
    connection, tabs = browser.session.connection, browser._targets.attached.values()
    sessions = connection.sessions.values()
    frames = [frame for tab in tabs for frame in tab.frames]
    return {
        "tasks": len(anyio.get_running_tasks()),
        "pending calls": len(connection.pending),
        "sessions": len(sessions),
        "tabs": len(tabs),
        "frames": len(frames),
        "event listeners": sum(len(x) for s in sessions for x in s._listeners.values()),
        "refs": sum(len(frame.document.refs.entries) for frame in frames),
    }


async def browser_counts(page):
    """For the tab's own process, after a garbage collection."""
    send = page.session.send_raw
    with page.session.raw_events("HeapProfiler.addHeapSnapshotChunk") as chunks:
        await send("HeapProfiler.collectGarbage", timeout=60)
        await send("HeapProfiler.takeHeapSnapshot", timeout=60)
    heap = json.loads("".join([event.params["chunk"] async for event in chunks]))
    await send("HeapProfiler.disable")
    counters = await send("Memory.getDOMCounters")
    return {
        # V8 gives this label to the handle that keeps each remote object alive.
        "remote objects": sum(text.endswith(" / DevTools console") for text in heap["strings"]),
        "documents": counters["documents"],
        "nodes": counters["nodes"],
        "DOM listeners": counters["jsEventListeners"],
    }


async def counts(browser, page):
    return await browser_counts(page) | client_counts(browser)


async def assert_flat(browser, page, step, warm_up, half):
    """Run `step(n)` to warm up, then for two halves of `half` rounds, in which nothing may grow."""
    numbers, heaps, counted = itertools.count(), [], []
    with tracing_memory():
        for rounds in (warm_up, half, half):
            for n in itertools.islice(numbers, rounds):
                await step(n)
            counted.append(await counts(browser, page))
            heaps.append(await client_heap())
    before, _, after = counted
    assert not {name: (before[name], n) for name, n in after.items() if n > before[name]}
    assert_heap_levels_off(*heaps)
