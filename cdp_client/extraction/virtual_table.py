"""Scroll through a table that draws only the rows in view, and collect them all."""

from __future__ import annotations

import anyio
from msgspec.structs import replace

from cdp_client.actions import mouse
from cdp_client.elements.hit_test import NotActionable, find_hover_point
from cdp_client.errors import PageChangedError
from cdp_client.extraction.drawn_table import Axis, DrawnRow, DrawnTable
from cdp_client.extraction.source import Source
from cdp_client.network.in_flight import Traffic, watch_traffic
from cdp_client.spelling import timeout_option
from cdp_client.tab.foreground import as_if_in_front
from cdp_client.tab.frames import Handle
from cdp_client.tab.tab import Tab

# In seconds: the wait for rows to be drawn, and for those that are being fetched.
_DRAWING, _FETCHING = 0.6, 5.0
# Kept back from the deadline, to scroll back and to answer with what there is.
_RESERVE = 0.15
_FAR = 1_000_000


class _Stuck(Exception):
    """Why no more can be collected, as a sentence for the user."""


async def collect(source: Source, element: Handle, first: DrawnTable) -> tuple[DrawnTable, str]:
    """All that scrolling shows of it, and what to say if that is still not all."""
    tab = source.tab
    async with tab.input_lock:
        with as_if_in_front(tab), watch_traffic(tab, all_frames=True) as traffic:
            collector = _Collector(tab, element, first, traffic)
            advice = f"Time ran out; give a longer {timeout_option()}."
            element.world.post("keepScrollAround", element.arg)
            try:
                with anyio.move_on_after(source.deadline.remaining * (1 - _RESERVE)):
                    advice = await collector.sweep()
                with anyio.move_on_after(source.deadline.remaining / 2):
                    await collector.go_back()
            finally:
                collector.scroll_back()
                element.world.post("restoreScrollAround")
    return collector.table(), advice


class _Collector:
    def __init__(self, tab: Tab, element: Handle, first: DrawnTable, traffic: Traffic) -> None:
        self._tab, self._element, self._traffic = tab, element, traffic
        self._first = self._now = first
        self._headers = first.rows[: first.headers]
        # By index or, in a table that has none, by the order in which they came.
        self._rows: dict[int, DrawnRow] = {}
        self._is_indexed = any(row.index for row in first.body)
        self._lacks_columns = len(first.columns) < first.column_count
        self._stops: list[float] = []
        self._is_swept = self._by_wheel = False
        # Those that were waited for in vain: long polls, and rows that are just blank.
        self._endless: set[str] = set()
        self._blank: set[float] = set()

    def table(self) -> DrawnTable:
        body = [self._rows[key] for key in sorted(self._rows)] or self._first.body
        table = replace(self._first, rows=self._headers + body, row_count=self._now.row_count)
        if self._stops and self._first.across.node:
            table.column_count = 0  # Those that scrolling did not show are switched off.
        if self._is_swept:
            table.is_virtual, table.row_count = False, max(table.row_count, 0)
        return table

    def scroll_back(self) -> None:
        self._scroll(self._first.down, True, self._first.down.at)
        self._scroll(self._first.across, False, self._first.across.at)

    async def go_back(self) -> None:
        """Until it shows the rows that it did at first."""
        self.scroll_back()
        if self._by_wheel:
            await self._wheel_to(self._first.body[0])
        await self._element.world.call(DrawnTable | None, "readTableAtRest", self._element.arg)

    async def sweep(self) -> str:
        """Collect all, and say why that was all."""
        try:
            may_need_wheel = self._first.may_need_wheel and self._is_indexed
            if not (may_need_wheel and await self._sweep_by_wheel()):
                await self._sweep_down()
        except _Stuck as stuck:
            return str(stuck)
        self._is_swept = True
        if self._lacks_columns and not self._is_indexed:
            return "Its rows have no index to join their columns by; scroll sideways."
        return "Scrolling shows no more; the rest may be on other pages."

    async def _sweep_down(self) -> None:
        to = reached = self._first.down.start
        is_leap = False
        while True:
            self._scroll(self._first.down, True, to)
            await self._read_when_drawn()
            down, run = self._now.down, self._run_in_view()
            if is_leap and not (run and run[0].top <= reached + 1):
                to, is_leap = reached, False
                continue
            await self._keep_all_columns()
            if down.at >= down.end - 1:
                return
            if down.at < to - down.shown / 4 and to < down.end:
                raise _Stuck("The page keeps scrolling it back.")
            to, is_leap = down.at + down.shown / 2, bool(run) and self._is_indexed
            if is_leap:
                # It draws some rows above the view too, so those need not be scrolled to.
                reached = run[-1].bottom
                to = max(to, run[-1].top + max(0, down.at - run[0].bottom))
            elif run:
                # Rows without an index are joined where they overlap.
                to = max(to, run[-3:][0].top)

    async def _keep_all_columns(self) -> None:
        """Only whole rows are kept, so that what there is when time runs out is right."""
        if not self._is_indexed:
            body = [row for row in self._now.body if not row.is_loading]
            self._rows.update(enumerate(self._not_yet_kept(body), len(self._rows)))
            return
        views = await self._views_across() if self._lacks_columns else [self._now]
        for view in views:
            for header, drawn in zip(self._headers, view.rows[: view.headers], strict=False):
                header.cells = header.cells | drawn.cells
        by_index = [{r.index: r for r in view.body if self._is_ready(r)} for view in views]
        for index in set(by_index[0]).intersection(*by_index):
            for row in (rows[index] for rows in by_index):
                known = self._rows.setdefault(index, row)
                if not _is_same_row(known, row):
                    raise _Stuck("Its rows changed places while it was read; try again.")
                known.cells = row.cells | {x: text for x, text in known.cells.items() if text}

    def _is_ready(self, row: DrawnRow) -> bool:
        has_failed = row.is_blank and bool(self._traffic.failures)
        return bool(row.index) and not row.is_loading and not has_failed

    async def _views_across(self) -> list[DrawnTable]:
        """The rows in view, at each of the sideways positions that together show all columns."""
        across, views = self._now.across, {}
        # Pinned columns hide a part of each screenful.
        every = [*range(0, int(across.end), int(across.shown / 3) + 1), across.end]
        for left in self._stops or every:
            if abs(left - self._now.across.at) >= 1:
                self._scroll(across, False, left)
                await self._read_when_drawn()
            views[left] = self._now
        # In reverse, to begin the next rows where these ended.
        self._stops = (self._stops or _fewest(views))[::-1]
        return list(views.values())

    async def _sweep_by_wheel(self) -> bool:
        """Whether the wheel moves it."""
        self._by_wheel, has_moved = True, False
        while self._now.body[0].index > self._now.headers + 1 and await self._wheel(-_FAR):
            has_moved = True
        await self._read_when_drawn()
        await self._keep_all_columns()
        while await self._wheel(self._now.height / 2):
            has_moved = True
            await self._keep_all_columns()
        self._by_wheel = has_moved
        return has_moved

    async def _wheel_to(self, row: DrawnRow) -> None:
        while self._now.body:
            now = self._now.body[0]
            distance = (row.index - now.index) * (now.bottom - now.top) + now.top - row.top
            if abs(distance) < 1 or not await self._wheel(distance):
                return

    async def _wheel(self, pixels: float) -> bool:
        """Whether the rows moved."""
        before = [(row.index, row.top) for row in self._now.body]
        try:
            await mouse.move(self._tab, (await find_hover_point(self._element)).page_point)
        except NotActionable:
            return False
        await mouse.wheel(self._tab, (0, pixels))
        give_up = anyio.current_time() + _DRAWING
        while anyio.current_time() < give_up:
            await self._read_when_drawn()
            if [(row.index, row.top) for row in self._now.body] != before:
                return bool(self._now.body)
        return False

    def _scroll(self, axis: Axis, vertical: bool, to: float) -> None:
        if axis.node:
            scroller = Handle(self._element.document, axis.node)
            scroller.world.post("scrollTable", scroller.arg, vertical, to)

    async def _read_when_drawn(self) -> None:
        start = last_fetched = anyio.current_time()
        while True:
            was_fetching = self._is_fetching()
            now = await self._element.world.call(
                DrawnTable | None, "readTableAtRest", self._element.arg
            )
            if now is None:
                raise PageChangedError("The table was removed while it was being read.")
            self._now, time = now, anyio.current_time()
            blank = {row.index or row.top for row in now.body if row.is_blank} - self._blank
            is_fetching = was_fetching or self._is_fetching()
            if is_fetching or any(row.is_loading for row in now.body):
                last_fetched = time
            elif not blank and self._fills_view():
                return
            if time - last_fetched > _DRAWING or time - start > _FETCHING:
                self._endless |= {request.url for request in self._traffic.in_flight.values()}
                self._blank |= blank
                return

    def _is_fetching(self) -> bool:
        return any(one.url not in self._endless for one in self._traffic.in_flight.values())

    def _run_in_view(self) -> list[DrawnRow]:
        """The rows in view and those that adjoin them. One far away may be kept for its focus."""
        down = self._now.down
        runs: list[list[DrawnRow]] = []
        for row in sorted(self._now.body, key=lambda row: row.top):
            last = runs[-1][-1] if runs else None
            follows = last and (
                row.index == last.index + 1 or row.top < 2 * last.bottom - last.top - 1
            )
            if not follows:
                runs.append([])
            runs[-1].append(row)
        seen = [r for r in runs if r[-1].bottom > down.at and r[0].top < down.at + down.shown]
        return max(seen, key=len, default=[])

    def _fills_view(self) -> bool:
        """At the very end it never does, as a list may add rows there after a moment."""
        down, last = self._now.down, next(reversed(self._run_in_view()), None)
        if self._by_wheel or not down.node or (last and 0 < self._now.row_count <= last.index):
            return True
        is_at_end = down.at >= down.end - 1
        return not is_at_end and bool(last and 2 * last.bottom - last.top >= down.at + down.shown)

    def _not_yet_kept(self, body: list[DrawnRow]) -> list[DrawnRow]:
        """Those below the last that were kept, which move a little as heights are measured."""
        if not (count := len(self._rows)):
            return body
        tail = [self._rows[key] for key in range(max(0, count - 2), count)]
        same = [
            row
            for end, row in enumerate(body, 1)
            if [one.cells for one in body[:end][-len(tail) :]] == [one.cells for one in tail]
        ]
        edge = min(same or tail, key=lambda row: abs(row.top - tail[-1].top)).bottom
        return [row for row in body if (row.top + row.bottom) / 2 > edge]


def _fewest(views: dict[float, DrawnTable]) -> list[float]:
    """The positions that are left once each that shows no column of its own is dropped."""
    shown = {left: {x for row in view.body for x in row.cells} for left, view in views.items()}
    for left in views:
        others = [columns for other, columns in shown.items() if other != left]
        if others and shown[left] <= set().union(*others):
            del shown[left]
    return list(shown)


def _is_same_row(known: DrawnRow, now: DrawnRow) -> bool:
    """Figures may tick as we read, but a row keeps at least some of its text."""
    shared = [x for x, text in known.cells.items() if text and now.cells.get(x)]
    return not shared or any(known.cells[x] == now.cells[x] for x in shared)
