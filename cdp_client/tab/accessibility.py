"""Turns the browser's accessibility tree on for a document, and off once it is only a cost.

Any question about roles or names builds the tree, and the browser then updates it with every change
to the page. So it is kept while we use it or the page is quiet, and dropped when the page works on
without us. Each client and screen reader has its own hold on the tree, which ours does not touch.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic

from cdp_client.protocol import accessibility
from cdp_client.tab.frames import Document

# In seconds: how long after its last use a busy page keeps the tree, and a quiet one at most.
_IDLE = 1.0
_LONGEST_IDLE = 60.0


def is_accessibility_on(document: Document) -> bool:
    """If so, a script that is sent at once may use js/accessibility.js."""
    # The user may have turned it off since we built it.
    return document.accessibility.built_after == document.session.disables_by_user


@contextmanager
def accessibility_on(document: Document) -> Iterator[None]:
    """For Accessibility commands, and scripts that use js/accessibility.js. It never waits."""
    use, session = document.accessibility, document.session
    if not is_accessibility_on(document):
        use.built_after = session.disables_by_user
        session.post(accessibility.GetFullAXTree(depth=1, frame_id=document.frame.id))
    use.users += 1
    try:
        yield
    finally:
        use.users -= 1
        use.used_at = monotonic()
        _turn_off_when_busy(document)


def _turn_off_when_busy(document: Document) -> None:
    use, world = document.accessibility, document.world
    if (use.watch and not use.watch.done) or not (document.is_current and world.is_installed):
        return
    watch = use.watch = world.start("untilBusy", _IDLE * 1000, _LONGEST_IDLE * 1000)
    watch.outlasts_block = True
    watch.on_done = lambda: _turn_off_if_idle(document) if watch.has_reply else None


def _turn_off_if_idle(busy: Document) -> None:
    """The documents of one session can only be turned off together."""
    session = busy.session
    uses = [frame.document.accessibility for frame in busy.frame.tree if frame.session is session]
    is_used = any(use.users or monotonic() - use.used_at < _IDLE for use in uses)
    if is_used or session.is_enabled(accessibility.Enable.__method__):
        _turn_off_when_busy(busy)
        return
    # The tree is built without the domain, but only turning the domain off drops it.
    session.post(accessibility.Enable())
    session.post(accessibility.Disable())
    for use in uses:
        use.built_after = None
