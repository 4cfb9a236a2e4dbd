"""The breadth-first search: note each new control, and press those that open something."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from cdp_client.chains.conditions import Condition
from cdp_client.errors import (
    CdpError,
    NoBrowserError,
    NotActionableError,
    TabClosedError,
    TabCrashedError,
)
from cdp_client.explore.addresses import kind_of, page_of, segments
from cdp_client.explore.controls import Control, View, uncounted
from cdp_client.explore.guide import Guide
from cdp_client.explore.openers import is_opener
from cdp_client.explore.records import RecordPages
from cdp_client.explore.visitor import Place, Visitor
from cdp_client.flows.guard import Guard
from cdp_client.flows.manifest import Step, Target
from cdp_client.model.node import Node
from cdp_client.util.text import mention, quote, shorten


@dataclass
class _Opener:
    place: Place
    control: Control
    target: Target
    # Where it links to.
    url: str | None


class Search:
    def __init__(
        self, guide: Guide, guard: Guard, depth: int, max_pages: int, say: Callable[[str], object]
    ) -> None:
        self.pages: set[str] = set()
        self.failures: list[str] = []
        self.has_left_pages = False
        self._guide = guide
        self._guard = guard
        self._depth = depth
        self._max_pages = max_pages
        self._say = say
        self._waiting: deque[_Opener] = deque()
        self._known: set[Hashable] = set()
        # Where each kind of link has led.
        self._arrivals: dict[str, str] = {}
        # The row of each column that was opened first, and the controls of its page.
        self._first_in_column: dict[Hashable, tuple[Node | None, set[Hashable]]] = {}
        self._noted: list[tuple[Control, Target]] = []
        self._records = RecordPages()
        self._unread: set[str] = set()
        # The page on which each control was first seen among the same words and links.
        self._first_in_block: dict[Hashable, list[str]] = {}

    async def run(self, visitor: Visitor, start: Place) -> None:
        self.pages.add(kind_of(start.view.url))
        self._arrivals[kind_of(start.view.url)] = start.view.url
        await self._note_controls(visitor, start)
        while self._waiting and not self._guide.is_full:
            opener = self._waiting.popleft()
            if self._is_worth_opening(opener):
                with self._may_fail(opener.control, "opened", visitor.forget):
                    await self._open(visitor, opener)

    @contextmanager
    def _may_fail(
        self, control: Control, doing: str, recover: Callable[[], None] = lambda: None
    ) -> Iterator[None]:
        try:
            yield
        except (NoBrowserError, TabClosedError, TabCrashedError):
            raise
        except CdpError as error:
            name = mention(control.node.role, self._guide.public(control.node.name), None)
            reason = self._guide.public(error.message.partition("\n")[0]) or error.code
            self.failures.append(f"The {name} could not be {doing}: {shorten(reason, 200)}")
            recover()

    def _is_worth_opening(self, opener: _Opener) -> bool:
        if opener.url is None:
            return True
        if opener.url in self._unread:
            return False
        if arrived := self._arrivals.get(opener.control.kind or opener.url):
            step = opener.target.path[-1]
            step.success_condition = self._guide.arrival(opener.place.view.url, arrived)
            step.untried = False
            return False
        if len(opener.place.steps) >= self._depth:
            return False
        self.has_left_pages |= len(self.pages) >= self._max_pages
        return len(self.pages) < self._max_pages

    async def _open(self, visitor: Visitor, opener: _Opener) -> None:
        parent, control, step = opener.place, opener.control, opener.target.path[-1]
        await visitor.return_to(parent)
        before, guard = visitor.view, self._guard
        blocked, endings = guard.blocked.total(), guard.endings
        is_document = await visitor.open(control)
        after = visitor.view
        if after.signature == before.signature:
            return
        shows_more = page_of(after.url) != page_of(before.url) or any(
            key not in before.controls for key in after.controls
        )
        # A replay has no guard, so there this press would do what it was kept from doing.
        if guard.endings > endings or (guard.blocked.total() > blocked and not shows_more):
            raise NotActionableError("Its request was kept back, as it may change something.")
        # Only now: a press that failed or showed nothing may have been stopped by the guard.
        step.untried = False
        step.success_condition = self._guide.change(step, control, before, after)
        if page_of(after.url) != page_of(before.url):
            # A menu item has no kind, and may lead where a link has led.
            for way in (control.kind, opener.url or kind_of(after.url)):
                if way is not None:
                    self._arrivals[way] = after.url
            if self._drop_like_rows(control, before, after):
                return
            if kind_of(after.url) not in self.pages and len(self.pages) >= self._max_pages:
                self.has_left_pages = True
                return
            self.pages.add(kind_of(after.url))
        place = Place(after, parent, control, opener.target.path, is_document)
        shown = await self._note_controls(visitor, place)
        if step.success_condition is None and shown is not None:
            step.success_condition = Condition(visible=shown.selector)

    def _drop_like_rows(self, control: Control, before: View, after: View) -> bool:
        """Only their pages tell /users/ada and /users/bob from /admin/users and /admin/groups."""
        if control.column is None or control.is_repeated:
            return False
        own: set[Hashable] = {
            (one.node.role, one.node.name)
            for key, one in after.controls.items()
            if key not in before.controls and one.row is None and not one.is_in_navigation
        }
        first_row, first = self._first_in_column.setdefault(control.column, (control.row, own))
        if first is own or first != own or not own:
            return False
        like = {
            id(target)
            for one, target in self._noted
            if one.kind and one.rows is control.rows and one.row is not first_row
        }
        self._guide.targets[:] = [one for one in self._guide.targets if id(one) not in like]
        self._waiting = deque(one for one in self._waiting if id(one.target) not in like)
        return True

    async def _note_controls(self, visitor: Visitor, place: Place) -> Step | None:
        """Gives the step for the first control that has come into view with this place."""
        view, parent, first = place.view, place.parent, None
        trail = [one.opener for one in place.lineage if one.opener]
        self._unread |= view.unread
        repeats, openers = self._repeats_of_a_record(place), []
        for key, control in view.controls.items():
            place.identities[key] = identity = _identity(control, place)
            if key in repeats:
                self._known.add(identity)
            if identity in self._known or self._guide.is_full:
                continue
            with self._may_fail(control, "described"):
                wiring = await visitor.wiring(control)
                step = None
                if wiring and not self._was_on_another_page(control, wiring.block, view):
                    control.counts = wiring.counts
                    step = self._guide.step_for(await visitor.describe(control))
                self._known.add(identity)
                if wiring is None or step is None:
                    continue
                target = self._guide.add(control, trail, [*place.steps, step], view.title)
                self._noted.append((control, target))
                if first is None and parent and key not in parent.view.controls:
                    first = step
                url = wiring.destination(view.url)
                is_wanted = not _adds_a_filter(control, place) if url else len(trail) < self._depth
                if is_wanted and is_opener(control, wiring, view.url):
                    openers.append(_Opener(place, control, target, url))
        # Of two paths of one length, that through /engine reads better than /engine/commit/7.
        self._waiting += sorted(openers, key=lambda one: len(segments(one.url or "")))
        where = " > ".join(self._guide.label(one) or one.node.role for one in trail)
        counts = f"pages: {len(self.pages)}, targets: {len(self._guide.targets)}"
        self._say(f"[{counts}] {quote(shorten(where, 120)) if where else 'The start page'}")
        return first

    def _repeats_of_a_record(self, place: Place) -> set[Hashable]:
        if place.parent is None or place.opener is None or place.opener.is_in_navigation:
            return set()
        is_new_page = segments(place.view.url) != segments(place.parent.view.url)
        return self._records.repeats_in(place.view) if is_new_page else set()

    def _was_on_another_page(self, control: Control, block: str, view: View) -> bool:
        """For a sidebar or a header that no landmark marks as one."""
        if not block or control.kind is not None:
            return False
        key, path = (control.node.role, uncounted(control.words), block), segments(view.url)
        return self._first_in_block.setdefault(key, path) != path


def _adds_a_filter(control: Control, place: Place) -> bool:
    """To the one just chosen. Their combinations would use up the pages, and show nothing new."""
    if place.parent is None or page_of(place.parent.view.url) == page_of(place.view.url):
        return False
    path, label = segments(place.view.url), uncounted(control.words)
    if not segments(place.parent.view.url) == path == segments(control.node.url or ""):
        return False
    links = (one for one in place.parent.view.controls.values() if one.kind is not None)
    return any(uncounted(one.words) == label for one in links)


def _identity(control: Control, place: Place) -> Hashable:
    """A "Save" is another control on each page and in each dialog, but a header's are not."""
    parent, path, key = place.parent, segments(place.view.url), control.key
    if control.kind is not None:
        return key
    if parent is not None and place.opener is not None:
        is_same_page = path == segments(parent.view.url)
        earlier = parent.view.controls.get(key)
        if earlier and (is_same_page or earlier.node.ref == control.node.ref):
            return parent.identities[key]
        if is_same_page:
            return parent.identities[place.opener.key], key
    return key if control.is_furniture else (*path, key)
