"""Snapshot a list of URLs on a Dask cluster, with one browser for each worker.

    pip install distributed
    python examples/many_pages_on_dask.py urls.txt > pages.jsonl            # two local workers
    python examples/many_pages_on_dask.py urls.txt tcp://scheduler:8786     # your own cluster

Each worker needs this package and a browser.
"""

import asyncio
import sys
from pathlib import Path

from distributed import Client, WorkerPlugin, as_completed, get_worker

from cdp_client import launch
from cdp_client.many import snapshot_many
from cdp_client.model.url_list import parse_url_list

URLS_PER_TASK = 8
TABS_PER_TASK = 2


class WorkerBrowser(WorkerPlugin):
    """Launches the worker's browser when it is first needed, and again if it has died."""

    name = "browser"

    def setup(self, worker):
        self.browser = self.holder = None
        self.launching = asyncio.Lock()

    async def get(self):
        async with self.launching:
            if self.browser is None or not self.browser.is_connected:
                await self.teardown(None)
                ready = asyncio.get_running_loop().create_future()
                self.holder = asyncio.create_task(self.hold(ready))
                await asyncio.wait([ready, self.holder], return_when=asyncio.FIRST_COMPLETED)
                self.browser = (ready if ready.done() else self.holder).result()
            return self.browser

    async def hold(self, ready):
        # A browser must be closed by the task that launched it.
        async with launch() as browser:
            ready.set_result(browser)
            await asyncio.Event().wait()

    async def teardown(self, worker):
        if self.holder is not None:
            self.holder.cancel()
            await asyncio.wait([self.holder])


async def snapshot_part(urls, first_index):
    browser = await get_worker().plugins["browser"].get()
    lines = []
    async with snapshot_many(urls, browser=browser, jobs=TABS_PER_TASK) as results:
        async for result in results:
            result.index += first_index
            lines.append(str(result))
    return lines


def snapshot_on(client, urls):
    """Yield a line of JSON for each URL. A task whose browser or worker dies is run again."""
    client.register_plugin(WorkerBrowser())
    try:
        parts = as_completed(
            [
                client.submit(snapshot_part, urls[first : first + URLS_PER_TASK], first, retries=2)
                for first in range(0, len(urls), URLS_PER_TASK)
            ]
        )
        for part in parts:
            yield from part.result()
    finally:
        client.unregister_worker_plugin("browser")


def main(list_file, scheduler=None):
    urls = parse_url_list(Path(list_file).read_bytes()).urls
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with Client(scheduler) if scheduler else Client(**local) as client:
        for line in snapshot_on(client, urls):
            print(line, flush=True)


if __name__ == "__main__":
    if not 2 <= len(sys.argv) <= 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
