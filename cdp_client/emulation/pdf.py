"""Print a tab to a PDF, with Playwright's options."""

from __future__ import annotations

import base64
import re
from typing import TypedDict

import anyio.to_thread
import msgspec

from cdp_client.errors import InvalidInputError, ProtocolError, UnsupportedError
from cdp_client.protocol import io, page
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.tab import Tab
from cdp_client.util.files import PDF, FilePath, checked_path, replace_file
from cdp_client.util.text import printable

Length = str | float

_PER_INCH = {"": 96, "px": 96, "in": 1, "cm": 2.54, "mm": 25.4}
_FORMATS = {
    "letter": ("8.5in", "11in"),
    "legal": ("8.5in", "14in"),
    "tabloid": ("11in", "17in"),
    "ledger": ("17in", "11in"),
    "a0": ("841mm", "1189mm"),
    "a1": ("594mm", "841mm"),
    "a2": ("420mm", "594mm"),
    "a3": ("297mm", "420mm"),
    "a4": ("210mm", "297mm"),
    "a5": ("148mm", "210mm"),
    "a6": ("105mm", "148mm"),
}


class Margin(TypedDict, total=False):
    top: Length
    right: Length
    bottom: Length
    left: Length


class PdfOptions(TypedDict, total=False):
    format: str
    width: Length
    height: Length
    margin: Margin
    landscape: bool
    scale: float
    page_ranges: str
    print_background: bool
    prefer_css_page_size: bool
    display_header_footer: bool
    header_template: str
    footer_template: str


def _inches(length: Length) -> float:
    found = re.fullmatch(r"([0-9]*\.?[0-9]+) ?(px|in|cm|mm|)", str(length).strip().lower())
    if found is None:
        raise InvalidInputError(
            f"{printable(repr(length))} is not a length.", hint="Write it as in 2cm, 1in or 96px."
        )
    return float(found[1]) / _PER_INCH[found[2]]


def print_command(given: PdfOptions) -> page.PrintToPDF:
    hint = f"The options are {', '.join(PdfOptions.__annotations__)}."
    if unknown := given.keys() - PdfOptions.__annotations__.keys():
        raise InvalidInputError(f"A PDF has no option {min(unknown)!r}.", hint=hint)
    try:
        options = msgspec.convert({k: v for k, v in given.items() if v is not None}, PdfOptions)
    except msgspec.ValidationError as error:
        raise InvalidInputError(f"A PDF option is wrong: {error}.", hint=hint) from None
    paper = options.get("format", "letter")
    if paper.lower() not in _FORMATS:
        raise InvalidInputError(
            f"{printable(paper)!r} is not a paper format.",
            hint=f"Use one of {', '.join(name.title() for name in _FORMATS)}.",
        )
    width, height = _FORMATS[paper.lower()]
    margin = options.get("margin", {})
    return page.PrintToPDF(
        paper_width=_inches(options.get("width", width)),
        paper_height=_inches(options.get("height", height)),
        margin_top=_inches(margin.get("top", 0)),
        margin_right=_inches(margin.get("right", 0)),
        margin_bottom=_inches(margin.get("bottom", 0)),
        margin_left=_inches(margin.get("left", 0)),
        landscape=options.get("landscape"),
        scale=options.get("scale"),
        page_ranges=options.get("page_ranges"),
        print_background=options.get("print_background"),
        prefer_css_page_size=options.get("prefer_css_page_size"),
        display_header_footer=options.get("display_header_footer"),
        header_template=options.get("header_template"),
        footer_template=options.get("footer_template"),
        transfer_mode="ReturnAsStream",
    )


_CHUNK_BYTES = 4 << 20
_ABOUT_AN_OPTION = re.compile(r"range|scale|margin|paper|content area|param", re.I)


async def print_to_pdf(tab: Tab, command: page.PrintToPDF) -> bytes:
    try:
        printed = await tab.session.start(command)
    except ProtocolError as error:
        if _ABOUT_AN_OPTION.search(error.reason):
            raise InvalidInputError(f"The page cannot be printed so: {error.reason}.") from None
        raise UnsupportedError(
            f"This host cannot print the page to a PDF ({error.reason}).",
            hint="Take a full-page screenshot instead, or use a full Chrome, Chromium or Edge.",
        ) from None
    if printed.stream is None:
        return base64.b64decode(printed.data)
    data = bytearray()
    try:
        while True:
            chunk = await tab.session.start(io.Read(handle=printed.stream, size=_CHUNK_BYTES))
            data += base64.b64decode(chunk.data) if chunk.base64_encoded else chunk.data.encode()
            if chunk.eof:
                return bytes(data)
    finally:
        tab.session.post(io.Close(handle=printed.stream))


async def print_page(
    tab: Tab, path: FilePath | None, options: PdfOptions, timeout: float | None
) -> bytes:
    """Print the tab, and save the PDF if there is a `path`."""
    command, file = print_command(options), None if path is None else checked_path(path)
    with start_deadline("Printing", timeout, tab.timeout):
        data = await print_to_pdf(tab, command)
    if file is not None:
        await anyio.to_thread.run_sync(replace_file, file, data, PDF)
    return data
