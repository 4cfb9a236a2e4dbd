"""Printing a tab to a PDF."""

from __future__ import annotations

import base64
import re

from cdp_client.driver.tab import Tab
from cdp_client.errors import InvalidInputError, ProtocolError, UnsupportedError
from cdp_client.protocol import io, page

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
