"""Follow a path of labels through menus, tabs, sections and links."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import anyio
import msgspec

from cdp_client.actions.click_guard import click_element
from cdp_client.actions.hover import hover_element
from cdp_client.actions.raw_input import press_key
from cdp_client.actions.run import ActionOptions, ActionRun, check_options, within
from cdp_client.discovery.path_items import (
    PathItem,
    Way,
    best_items,
    checked_path,
    is_misspelt,
    nearest_names,
)
from cdp_client.elements.by_ref import Finder, Found
from cdp_client.elements.find import ambiguity, name_element
from cdp_client.errors import CdpError, ElementNotFoundError, NotActionableError, PageChangedError
from cdp_client.navigation.navigate import Expected, ExpectedPage
from cdp_client.regions.resolve import Area, area_box, resolve_region
from cdp_client.regions.spec import Region
from cdp_client.snapshots.take import live_frames, reading_frame, take_snapshot
from cdp_client.tab.deadline import Deadline, Retry, retry, start_deadline
from cdp_client.tab.foreground import as_if_in_front
from cdp_client.tab.frames import Document, Handle
from cdp_client.tab.results import ActionResult, show_url
from cdp_client.tab.tab import Tab
from cdp_client.util.text import quote, shorten
from cdp_client.util.typed_secrets import masks_typed_secrets
from cdp_client.util.urls import redact_url


@masks_typed_secrets
class Followed(msgspec.Struct):
    """The result of `page.follow_path`.

    Attributes:
        steps: What was done for each label: `click`, `hover`, `press` or `already open`.
        url: The URL at the end.
        title: The title at the end; empty if the page could not say.
    """

    steps: list[ActionResult]
    url: str
    title: str

    def to_dict(self) -> dict[str, Any]:
        """Plain data for JSON, with secrets in URLs masked."""
        steps = [step.to_dict() for step in self.steps]
        return {"steps": steps, "url": redact_url(self.url), "title": self.title}

    def __str__(self) -> str:
        lines = [f"{number}. {step}" for number, step in enumerate(self.steps, 1)]
        return "\n".join([*lines, f"Now at {quote(shorten(self.title))} {show_url(self.url)}"])


async def follow_path(
    tab: Tab,
    path: Sequence[str] | str,
    region: Region | None,
    expect_url: Expected,
    expect_title: Expected,
    options: ActionOptions,
) -> Followed:
    check_options("follow_path", options)
    labels, timeout = checked_path(path), options.get("timeout")
    expected_page = ExpectedPage(expect_url, expect_title, timeout)
    follower = None
    try:
        with (
            start_deadline("The path", timeout, tab.timeout, span="follow_path") as deadline,
            as_if_in_front(tab),
        ):
            follower = PathFollower(tab, deadline, labels, region, options)
            await follower.run()
    except CdpError as error:
        if follower is not None:
            follower.explain(error)
        raise
    await expected_page.check(tab)
    return Followed(follower.done, tab.frames.main.url, await follower.title())


# In seconds. How long a hover may take to open a menu: longer where a click would leave the page.
_HOVER_SECONDS = 0.6
_LINK_HOVER_SECONDS = 1.2
_LINKED_MENU_HOVER_SECONDS = 2.5
# How long a click has to bring up the next label, before one that was there already will do.
_REVEAL_SECONDS = 1.5
# How long a row of a tree has to open, or a menu to close.
_TOGGLE_SECONDS = 0.5
_MOST_OPEN_MENUS = 4
_TITLE_SECONDS = 0.6
_HINT = "Use one of these labels, whole; a snapshot shows the page as the path left it."


@dataclass
class PathFollower:
    tab: Tab
    deadline: Deadline
    labels: list[str]
    region: Region | None
    options: ActionOptions
    done: list[ActionResult] = field(default_factory=list)
    _previous: PathItem | None = None
    _clicked_at: float = 0
    # What hovering over the previous item showed, which its click may since have taken away.
    _offered: list[str] = field(default_factory=list)
    _dom_facts_of: set[Document] = field(default_factory=set)

    async def run(self) -> None:
        for document in await self._documents():
            document.world.post("forgetPath")
        for index in range(len(self.labels)):
            self.deadline.reach("")
            await self._take(index)

    def explain(self, error: CdpError) -> None:
        """Say in the error which step it was, and what had been done before it."""
        index = min(len(self.done), len(self.labels) - 1)
        step = f"Step {index + 1} of {len(self.labels)}, {quote(shorten(self.labels[index]))}"
        done = "".join(f"\nDone: {str(one).splitlines()[0]}" for one in self.done)
        error.message = f"{step}: {error.message}{done}"

    async def title(self) -> str:
        """Empty if the page cannot say: the last click may have closed it, or raised a dialog."""
        with anyio.move_on_after(_TITLE_SECONDS), suppress(CdpError):
            return await self.tab.frames.main.document.world.call(str, "title")
        return ""

    async def _take(self, index: int) -> None:
        element, item = await retry(self.deadline, lambda: self._locate(index))
        self.deadline.reach("")
        self._previous, self._offered, self._clicked_at = item, [], 0
        is_last = index == len(self.labels) - 1
        if not is_last:
            await self._mark(index, element)
        if item.expanded and not (is_last and item.destination):
            is_open = is_last or item.click_only or await self._next_shows(index, owned=True)
        else:
            is_open = not is_last and not item.closed and await self._next_shows(index, owned=True)
        if is_open:
            found = await self._named(index, element)
            self.done.append(ActionResult("already open", found.role, found.name, found.ref))
            return
        if await self._close_menus_over(element) and not is_last:
            await self._mark(index, element)
        if not is_last and item.tree and item.closed:
            await self._expand(index, element, item)
        elif is_last or item.click_only or not await self._opens_on_hover(index, element, item):
            await self._click(index, element, item)

    async def _close_menus_over(self, element: Handle) -> bool:
        """A menu that was left open may keep the pointer from the whole page."""

        async def is_clear() -> bool:
            with suppress(PageChangedError):
                return not await element.world.call(bool, "isBehindMenu", element.arg)
            return True

        for closed in range(_MOST_OPEN_MENUS):
            if await is_clear():
                return bool(closed)
            await press_key(self.tab, "Escape", self._options(observe=False))
            await self._soon(is_clear, _TOGGLE_SECONDS)
        return True

    async def _expand(self, index: int, element: Handle, item: PathItem) -> None:
        """A click on a row's label may only select it, or leave the page, so others are tried."""

        async def find_part(way: Way, deadline: Deadline) -> Found:
            nonlocal element, item
            # A row may be drawn anew once its parent has slid open.
            if not await self._is_item(index, element):
                element, item = await self._locate(index)
                await self._mark(index, element)
            return await self._named(index, element, item.part_for(way))

        async def is_open() -> bool:
            return not await self._is_closed(element) or await self._next_shows(index)

        results = []
        for way in item.ways_to_expand():
            if way != "key":
                results.append(await self._act("click", partial(find_part, way), observe=False))
            elif await element.world.call(bool, "focusTreeRow", element.arg):
                row = await self._named(index, element)
                await press_key(self.tab, "ArrowRight", self._options(observe=False))
                results.append(ActionResult("press", row.role, row.name, row.ref))
            else:
                continue
            if await self._soon(is_open, _TOGGLE_SECONDS):
                break
        self.done.append(results[-1])

    @staticmethod
    async def _is_closed(element: Handle) -> bool:
        with suppress(PageChangedError):
            return await element.world.call(bool, "isStillClosed", element.arg)
        return False

    async def _soon(self, condition: Callable[[], Awaitable[bool]], seconds: float) -> bool:
        until = anyio.current_time() + min(seconds, self.deadline.remaining / 2)
        while not (holds := await condition()) and anyio.current_time() < until:
            await anyio.sleep(0.04)
        return holds

    async def _opens_on_hover(self, index: int, element: Handle, item: PathItem) -> bool:
        hovered = await self._act("hover", self._finder(index, element, item), observe=False)
        linked = _LINKED_MENU_HOVER_SECONDS if item.leads_on or item.closed else _LINK_HOVER_SECONDS
        max_wait = linked if item.leaves_page else _HOVER_SECONDS
        opened = await self._soon(lambda: self._next_shows(index), max_wait)
        if not opened:
            self._offered = [name for name, is_new in await self._names() if is_new]
            # Its menu is open and the label is wrong: a click would only close it, or leave.
            is_menu = len(self._offered) > 1 and (item.place == "navigation" or item.closed)
            opened = is_menu or is_misspelt(self.labels[index + 1], self._offered)
        if opened:
            self.done.append(hovered)
        return opened

    async def _click(self, index: int, element: Handle, item: PathItem) -> None:
        is_last = index == len(self.labels) - 1
        may_be_open = not (is_last or item.closed or item.click_only)
        was_shown = await self._shown_next(index, item) if may_be_open else set()
        if item.toggle and not is_last and (item.destination or not item.acts):
            # The link would leave the page; its submenu has a button of its own.
            toggle = Handle(element.document, item.toggle)
            result = await self._act("click", self._fixed(toggle), observe=False)
        else:
            result = await self._act("click", self._finder(index, element, item), observe=is_last)
        if was_shown and element.document.is_current and await self._closed(index, item, was_shown):
            # Nothing said that its menu was open, so the click closed it.
            await self._mark(index, element)
            result = await self._act("click", self._finder(index, element, item), observe=False)
        if is_last and not item.acts and result.navigation is None:
            result.notes.append("It is plain text to look at, so check that the click did its job.")
        self.done.append(result)
        self._clicked_at = anyio.current_time()
        if result.new_tabs and not is_last:
            raise NotActionableError(
                f"The step before it opened a new tab, {result.new_tabs[0]}.",
                hint="Switch to that tab, and follow the rest of the path there.",
            )

    async def _shown_next(self, index: int, item: PathItem) -> set[int]:
        """Those with the next label that may be in this item's open menu."""
        usable = (one for _, one in await self._items(index + 1) if one.is_usable)
        return {one.node for one in usable if one.floats or item.expanded}

    async def _closed(self, index: int, item: PathItem, was_shown: set[int]) -> bool:
        """Whether the click took the next label away, and brought up nothing."""

        async def has_changed() -> bool:
            return await self._shown_next(index, item) != was_shown

        await self._soon(has_changed, _TOGGLE_SECONDS)
        is_gone = await self._shown_next(index, item) < was_shown
        return is_gone and not any(is_new for _, is_new in await self._names())

    @staticmethod
    def _fixed(element: Handle) -> Finder:
        async def find(deadline: Deadline) -> Found:
            return (await name_element(element))[0]

        return find

    def _finder(self, index: int, element: Handle, item: PathItem) -> Finder:
        async def find(deadline: Deadline) -> Found:
            nonlocal element, item
            # A menu may be drawn anew when the pointer comes over it.
            if not await self._is_item(index, element):
                element, item = await self._locate(index)
            return await self._named(index, element, item.label)

        return find

    async def _is_item(self, index: int, element: Handle) -> bool:
        return element.document.is_current and await element.world.call(
            bool, "isPathItem", element.node_id, self.labels[index]
        )

    async def _act(self, action: str, find: Finder, *, observe: bool) -> ActionResult:
        step = click_element if action == "click" else hover_element
        return await ActionRun(self.tab, action, self._options(observe=observe)).on_element(
            find, lambda run, found: step(run, found.handle)
        )

    def _options(self, *, observe: bool) -> ActionOptions:
        options = within(self.deadline, self.options)
        options["observe"] = observe and options.get("observe", False)
        return options

    async def _named(self, index: int, element: Handle, part: int | None = None) -> Found:
        """A plain element has no name in the tree, so it goes by its label."""
        found, _ = await name_element(element)
        target = Handle(element.document, part) if part else element
        return Found(target, found.role, found.name or self.labels[index], found.ref)

    async def _locate(self, index: int) -> tuple[Handle, PathItem]:
        found = await self._items(index)
        usable = [item for _, item in found if item.is_usable]
        if index and not any(item.revealed or item.owned for item in usable):
            usable = await self._already_there(usable, [item for _, item in found])
        best = best_items(usable, is_first=not index)
        documents = {element.document for element, _ in found} | {self.tab.frames.main.document}
        if not any(item.acts for item in best) and not documents <= self._dom_facts_of:
            # Only `domFacts` tells which plain elements have listeners, and opens closed roots.
            await take_snapshot(self.tab, self.deadline)
            self._dom_facts_of |= documents
            return await self._locate(index)
        chosen = [pair for pair in found if any(pair[1] is item for item in best)]
        if len(chosen) > 1:
            error = await ambiguity("The label", [element for element, _ in chosen])
            error.hint = "Start the path in a region, add a step before it, or click one of these."
            raise error
        if not chosen:
            raise Retry(await self._missing(index, [item for _, item in found]))
        return chosen[0]

    async def _already_there(self, usable: list[PathItem], every: list[PathItem]) -> list[PathItem]:
        """Same-named items from before the previous step count only if that step opened nothing."""
        is_early = anyio.current_time() < self._clicked_at + _REVEAL_SECONDS
        if not usable or not self._clicked_at or any(i.owned or i.stranded for i in every):
            return []
        if is_early and self.deadline.remaining > _HOVER_SECONDS:
            return []
        # A menu's item may change the fragment as it opens, and that is no new page.
        was_menu = self._previous and self._previous.closed and not self._previous.leaves_page
        is_same_page = self.done[-1].navigation is None or was_menu
        if is_same_page and any(new for _, new in await self._names()):
            return []
        in_footer = self._previous is not None and self._previous.place == "footer"
        return [item for item in usable if item.acts and (in_footer or item.place != "footer")]

    async def _missing(self, index: int, same_named: list[PathItem]) -> CdpError:
        label, names = self.labels[index], await self._names()
        if any(item.is_usable for item in same_named):
            problem = "It is only elsewhere on the page, not in what the step before it opened."
        elif any(not item.shown for item in same_named):
            problem = "It is on the page but hidden; a step that opens it may be missing."
        else:
            problem = "No item has this label."
        new = [*self._offered, *(name for name, is_new in names if is_new)]
        nearest = nearest_names(label, new or (name for name, _ in names))
        listed = f"\nNearest: {nearest}" if nearest else ""
        return ElementNotFoundError(problem + listed, hint=_HINT)

    async def _next_shows(self, index: int, *, owned: bool = False) -> bool:
        items = (item for _, item in await self._items(index + 1) if item.is_usable)
        return any(item.owned if owned else item.revealed for item in items)

    async def _documents(self) -> list[Document]:
        return [frame.document for frame in await live_frames(self.tab, self.deadline)]

    async def _mark(self, index: int, element: Handle) -> None:
        for document in await self._documents():
            with reading_frame(document.frame):
                item = element.arg if document is element.document else None
                await document.world.call(None, "markPath", index, item)

    async def _items(self, index: int) -> list[tuple[Handle, PathItem]]:
        area: Area | None = None
        if self.region is not None and not index:
            area = await resolve_region(self.tab, self.region, self.deadline)
        scopes = [node.arg for node in area.nodes] if area else []
        box = await area_box(area) if area and not scopes else None
        label, following, *_ = *self.labels[index : index + 2], None

        async def attempt() -> list[tuple[Handle, PathItem]]:
            found = []
            for document in [area.document] if area else await self._documents():
                with reading_frame(document.frame):
                    items = await document.world.call(
                        list[PathItem], "pathItems", index, label, following, scopes, box
                    )
                    found += [(Handle(document, item.node), item) for item in items]
            return found

        return await (attempt() if area else retry(self.deadline, attempt))

    async def _names(self) -> list[tuple[str, bool]]:
        names = []
        for document in await self._documents():
            with reading_frame(document.frame):
                names += await document.world.call(list[tuple[str, bool]], "pathNames")
        return names
