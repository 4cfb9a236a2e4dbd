"""Follow a path of labels through menus, tabs, sections and links."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import Any, Literal

import anyio
import msgspec

from cdp_client.actions.click_guard import click_element
from cdp_client.actions.hover import hover_element
from cdp_client.actions.run import ActionOptions, ActionRun, check_options, within
from cdp_client.elements.by_ref import Finder, Found
from cdp_client.elements.find import ambiguity, name_element
from cdp_client.errors import CdpError, ElementNotFoundError, InvalidInputError, NotActionableError
from cdp_client.navigation.navigate import Expected, ExpectedPage
from cdp_client.regions.resolve import Area, area_box, resolve_region
from cdp_client.regions.spec import Region
from cdp_client.snapshots.take import live_frames, reading_frame, take_snapshot
from cdp_client.tab.deadline import Deadline, Retry, retry, start_deadline
from cdp_client.tab.foreground import as_if_in_front
from cdp_client.tab.frames import Document, Handle
from cdp_client.tab.results import ActionResult, show_url
from cdp_client.tab.tab import Tab
from cdp_client.util.text import quote, shorten, squash
from cdp_client.util.typed_secrets import masks_typed_secrets
from cdp_client.util.urls import redact_url

_MOST_NEAREST = 6
_MISSPELT = 0.75


class PathItem(msgspec.Struct, rename="camel"):
    """An element that has a step's label."""

    node: int
    exact: bool
    shown: bool
    # It was not visible before the previous step.
    revealed: bool
    # It is in the previous item's submenu or panel.
    owned: bool
    # The next step's label is in its own submenu or panel.
    leads_on: bool
    # It is a control, or shows a pointer, or has a listener.
    acts: bool
    prose: bool
    place: Literal["navigation", "content", "footer"]
    destination: str
    # The previous item is a tab that is still not selected.
    stranded: bool
    # The button beside it that opens a submenu.
    toggle: int | None
    click_only: bool
    expanded: bool
    closed: bool

    @property
    def is_usable(self) -> bool:
        """A heading or a sentence with the same words is no item."""
        return self.shown and (self.acts or self.leads_on or not self.prose)


@masks_typed_secrets
class Followed(msgspec.Struct):
    """The result of `page.follow_path`.

    Attributes:
        steps: What was done for each label: `click`, `hover` or `already open`.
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


def checked_path(path: object) -> list[str]:
    """A list of labels, or one text with ` > ` between them."""
    labels = path.split(" > ") if isinstance(path, str) else path
    if not isinstance(labels, Sequence) or not labels:
        labels = [""]
    if not all(isinstance(label, str) and squash(label) for label in labels):
        raise InvalidInputError(
            "A path is a list of one or more labels, none of them empty.",
            hint='Give them in order, such as "Products", "Laptops".',
        )
    return [squash(label) for label in labels]


def best_items(items: Sequence[PathItem], *, is_first: bool) -> list[PathItem]:
    """The one that is meant, or all that are equally likely and lead to different places."""
    # A path starts in the navigation, and goes on in what that brought up.
    places = ("footer", "content", "navigation") if is_first else ("footer",)

    def standing(item: PathItem) -> tuple[int, ...]:
        place = places.index(item.place) if item.place in places else len(places)
        return item.owned, item.revealed, item.leads_on, item.acts, item.exact, place

    top = max(map(standing, items), default=None)
    best: dict[object, PathItem] = {}
    for item in items:
        if standing(item) == top:
            best.setdefault(item.destination or id(item), item)
    return list(best.values())


def _likeness(label: str, name: str) -> float:
    return SequenceMatcher(None, label.casefold(), name.casefold()).ratio()


def is_misspelt(label: str, names: Iterable[str]) -> bool:
    return any(_likeness(label, name) >= _MISSPELT for name in names)


def nearest_names(label: str, names: Iterable[str]) -> str:
    wordy = (name for name in dict.fromkeys(names) if any(map(str.isalnum, name)))
    best = sorted(wordy, key=lambda name: -_likeness(label, name))[:_MOST_NEAREST]
    return ", ".join(quote(shorten(name, 50)) for name in best)


# In seconds. How long a hover may take to open a menu: longer where a click would leave the page.
_HOVER_SECONDS = 0.6
_LINK_HOVER_SECONDS = 1.2
_LINKED_MENU_HOVER_SECONDS = 2.5
# How long a click has to bring up the next label, before one that was there already will do.
_REVEAL_SECONDS = 1.5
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
            await self._mark(element)
        if item.expanded and not (is_last and item.destination):
            is_open = is_last or item.click_only or await self._next_shows(index, owned=True)
        else:
            is_open = not is_last and not item.closed and await self._next_shows(index, owned=True)
        if is_open:
            found = await self._named(index, element)
            self.done.append(ActionResult("already open", found.role, found.name, found.ref))
        elif is_last or item.click_only or not await self._opens_on_hover(index, element, item):
            await self._click(index, element, item)

    async def _opens_on_hover(self, index: int, element: Handle, item: PathItem) -> bool:
        hovered = await self._act("hover", self._finder(index, element), observe=False)
        linked = _LINKED_MENU_HOVER_SECONDS if item.leads_on or item.closed else _LINK_HOVER_SECONDS
        max_wait = min(linked if item.destination else _HOVER_SECONDS, self.deadline.remaining / 2)
        until = anyio.current_time() + max_wait
        while not (opened := await self._next_shows(index)) and anyio.current_time() < until:
            await anyio.sleep(0.04)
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
        if item.toggle and item.leads_on and item.destination:
            # The link would leave the page; its submenu has a button of its own.
            toggle = Handle(element.document, item.toggle)
            result = await self._act("click", self._fixed(toggle), observe=False)
        else:
            result = await self._act("click", self._finder(index, element), observe=is_last)
        if is_last and not item.acts and result.navigation is None:
            result.notes.append("It is plain text to look at, so check that the click did its job.")
        self.done.append(result)
        self._clicked_at = anyio.current_time()
        if result.new_tabs and not is_last:
            raise NotActionableError(
                f"The step before it opened a new tab, {result.new_tabs[0]}.",
                hint="Switch to that tab, and follow the rest of the path there.",
            )

    @staticmethod
    def _fixed(element: Handle) -> Finder:
        async def find(deadline: Deadline) -> Found:
            return (await name_element(element))[0]

        return find

    def _finder(self, index: int, element: Handle) -> Finder:
        async def find(deadline: Deadline) -> Found:
            nonlocal element
            # A menu may be drawn anew when the pointer comes over it.
            if not element.document.is_current or not await element.world.call(
                bool, "isPathItem", element.node_id, self.labels[index]
            ):
                element, _ = await self._locate(index)
            return await self._named(index, element)

        return find

    async def _act(self, action: str, find: Finder, *, observe: bool) -> ActionResult:
        step = click_element if action == "click" else hover_element
        options = within(self.deadline, self.options)
        options["observe"] = observe and options.get("observe", False)
        return await ActionRun(self.tab, action, options).on_element(
            find, lambda run, found: step(run, found.handle)
        )

    async def _named(self, index: int, element: Handle) -> Found:
        """A plain element has no name in the tree, so it goes by its label."""
        found, _ = await name_element(element)
        return Found(element, found.role, found.name or self.labels[index], found.ref)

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
        if self.done[-1].navigation is None and any(new for _, new in await self._names()):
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

    async def _mark(self, element: Handle) -> None:
        for document in await self._documents():
            with reading_frame(document.frame):
                item = element.arg if document is element.document else None
                await document.world.call(None, "markPath", item)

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
                        list[PathItem], "pathItems", label, following, scopes, box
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
