"""Counts of all that could grow, in the client and in the browser. None of them is a time."""

import gc
import json
import os
import tracemalloc
from contextlib import contextmanager

import anyio

# What allocators and caches may add over a whole run, however long.
SLACK_BYTES = 250_000


def scaled(count):
    return max(1, round(count * float(os.environ.get("LOAD_SCALE", 1))))


@contextmanager
def tracing_memory():
    tracemalloc.start()
    try:
        yield
    finally:
        tracemalloc.stop()


def client_bytes():
    gc.collect()
    return tracemalloc.get_traced_memory()[0]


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


async def assert_flat(browser, page, step, warm_up, rounds, slack=None):
    """Run `step(n)` to fill the caches, then for `rounds` more, in which nothing may grow."""
    with tracing_memory():
        for n in range(warm_up):
            await step(n)
        before, bytes_before = await counts(browser, page), client_bytes()
        for n in range(warm_up, warm_up + rounds):
            await step(n)
        after, bytes_after = await counts(browser, page), client_bytes()
    print(f"{rounds} rounds: {bytes_after - bytes_before:+,} bytes\n{before}\n{after}")
    grown = {k: (before[k], n) for k, n in after.items() if n > before[k] + (slack or {}).get(k, 0)}
    assert not grown
    assert bytes_after - bytes_before < SLACK_BYTES
