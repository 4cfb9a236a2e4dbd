"""A page's emulation and init scripts, and the page as a PDF or as plain text."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING, Unpack

import anyio.to_thread

from cdp_client.contexts import lifecycle
from cdp_client.emulation.settings import ColorScheme, Emulation, ViewportSize, check_emulation
from cdp_client.locator import Locator, as_region
from cdp_client.model.budget import checked_budget
from cdp_client.regions import snapshot
from cdp_client.regions.spec import RegionLike
from cdp_client.tab.deadline import start_deadline
from cdp_client.util.files import PDF, checked_path, replace_file

if TYPE_CHECKING:
    from cdp_client.emulation.pdf import PdfOptions
    from cdp_client.model.readable import ReadableText
    from cdp_client.page import Page

# Read through the prototype, as a named image or form hides the document's own members.
_HTML = """() => {
  const [doctype, top] = ["doctype", "documentElement"].map((name) =>
    Reflect.get(Document.prototype, name, document));
  return (doctype ? new XMLSerializer().serializeToString(doctype) : "") + (top?.outerHTML ?? "");
}"""


async def emulate(
    page: Page, *, timeout: float | None = None, **settings: Unpack[Emulation]
) -> None:
    """Change what this tab and all its frames are told, until we let go of it.

    A setting that is left out stays, and None gives the browser's own value back.
    """
    from cdp_client.emulation import apply

    check_emulation(settings)
    with start_deadline("Emulating", timeout, page._tab.timeout):
        await apply.emulate(page._tab, settings)


async def set_viewport_size(
    page: Page, viewport_size: ViewportSize | None, *, timeout: float | None = None
) -> None:
    await emulate(page, viewport=viewport_size, timeout=timeout)


async def emulate_media(
    page: Page, *, color_scheme: ColorScheme | None, timeout: float | None = None
) -> None:
    await emulate(page, color_scheme=color_scheme, timeout=timeout)


async def add_init_script(
    page: Page,
    script: str | None = None,
    *,
    path: str | os.PathLike[str] | None = None,
    timeout: float | None = None,
) -> None:
    """Run a script in each new document of every frame, before the page's own."""
    from cdp_client.emulation.apply import Environment, take_effect

    source, tab = lifecycle.script_source(script, path), page._tab
    with start_deadline("Adding the init script", timeout, tab.timeout):
        tab.session.raise_if_unusable()
        await take_effect(tab, tab.part(Environment).add_script(source))


async def pdf(
    page: Page,
    path: str | os.PathLike[str] | None = None,
    *,
    timeout: float | None = None,
    **options: Unpack[PdfOptions],
) -> bytes:
    """Print the page. Lengths are CSS pixels, or text such as "2cm"."""
    from cdp_client.emulation.pdf import print_command, print_to_pdf

    command, file = print_command(options), None if path is None else checked_path(path)
    with start_deadline("Printing", timeout, page._tab.timeout):
        data = await print_to_pdf(page._tab, command)
    if file is not None:
        await anyio.to_thread.run_sync(replace_file, file, data, PDF)
    return data


async def content(page: Page, *, timeout: float | None = None) -> str:
    """The main frame's HTML as it is now, with its doctype."""
    return str(await page.evaluate(_HTML, timeout=timeout))


async def readable_text(
    page: Page,
    *,
    region: RegionLike | Locator | None = None,
    max_bytes: int | None = None,
    page_token: str | None = None,
    timeout: float | None = None,
) -> ReadableText:
    """The words of the page and its frames, or of a region, in reading order.

    With `max_bytes` it is cut to that size, and its `next_token` leads to the next part.
    """
    from cdp_client.model.readable import ReadableText, Reading, readable

    tab, main = page._tab, page._tab.frames.main
    budget = None if max_bytes is None else checked_budget(max_bytes)
    if page_token is not None:
        reading, key, start = main.document.paged.take(page_token, Reading, main.url)
        reading.max_bytes = budget or reading.max_bytes
        return reading.part(key, start)
    with start_deadline("Reading the page", timeout, tab.timeout, span="read") as deadline:
        seen = await snapshot.look(tab, deadline, as_region(region))
    whole = ReadableText(seen.url, seen.title, readable(seen.root))
    if budget is None or len(whole.text.encode()) < budget:
        return whole
    reading = Reading(whole, budget)
    return reading.part(main.document.paged.keep(reading, main.url), 0)
