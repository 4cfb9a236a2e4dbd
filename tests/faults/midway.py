"""For faults in another process, whose messages we cannot hold back: a page that holds a click."""

import json
import os
import signal
from collections import Counter
from contextlib import contextmanager, suppress

TAB_FAULTS = [("Page.crash", "tab_crashed"), ("Page.close", "tab_closed")]

_PAGE = """
<button id=slow onmousedown="hit('slow'); spin()">Slow</button>
<button id=quick onclick="hit('quick')">Quick</button> <input aria-label=Name>
<script>
for (const type of ["mousedown", "mouseup"]) addEventListener(type, () => hit(type), true);
function spin() {
  for (let status = 200; status == 200; ) {
    const x = new XMLHttpRequest; x.open('GET', '/spin?delay=0.03', false); x.send();
    status = x.status;
  }
}
</script>
"""


class Midway:
    """A press on `#slow` does not return until `let_go`."""

    def __init__(self, site):
        self.site, self.url = site, site.page(_PAGE)
        site.reply("/spin")

    def is_pressed(self):
        return "slow" in self.site.hits

    def let_go(self):
        del self.site.replies["/spin"]

    def clicks(self):
        return Counter(hit for hit in self.site.hits if hit in ("slow", "quick"))

    def held(self):
        return self.site.hits.count("mousedown") - self.site.hits.count("mouseup")


def browser_pid(process_info):
    return next(p["id"] for p in json.loads(process_info)["processInfo"] if p["type"] == "browser")


@contextmanager
def suspended(pid):
    os.kill(pid, signal.SIGSTOP)
    try:
        yield
    finally:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGCONT)
