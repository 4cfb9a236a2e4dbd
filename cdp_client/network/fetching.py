"""`route.fetch`: the browser sends a held request, and we hold its response in turn."""

from __future__ import annotations

import base64
from collections.abc import Callable
from contextlib import ExitStack, suppress

import msgspec

from cdp_client.errors import BodyUnavailableError, CdpError, NavigationError, ProtocolError
from cdp_client.network.messages import Request, Response
from cdp_client.network.paused import Paused
from cdp_client.network.redaction import Redactor
from cdp_client.protocol import network
from cdp_client.tab.deadline import start_deadline
from cdp_client.tab.tab import Tab
from cdp_client.util.text import printable, shorten


class _End(msgspec.Struct, rename="camel"):
    request_id: str
    error_text: str = "the page did not follow its redirect"


async def until_or_closed(tab: Tab, condition: Callable[[], object]) -> None:
    """Unlike most waits it outlasts a dialog, as held requests do."""
    while not (condition() or tab.session.ended):
        with suppress(CdpError):
            await tab.until(condition, despite_block=True)


async def fetch_response(tab: Tab, paused: Paused, redirects: int, seconds: float) -> Response:
    def on_end(event: _End) -> None:
        if event.request_id == paused.network_id:
            paused.give_up(event.error_text)

    url = shorten(printable(Redactor().url(paused.url)), 300)
    with start_deadline(f"Fetching {url}", seconds, seconds) as deadline, ExitStack() as undo:
        for kind in (network.LoadingFailed, network.LoadingFinished):
            undo.callback(paused.session.listen(kind, _End, on_end))
        deadline.reach("the server did not answer")
        # A newer route may have fetched it before falling back.
        if paused.reply is None and not paused.is_away:
            paused.send_and_hold(redirects, tab.notify)
        await until_or_closed(tab, lambda: not paused.is_away)
        if tab.session.ended:
            tab.session.raise_if_unusable()
        reply, failure = paused.reply, paused.failure
        if reply is not None and reply.is_redirect and redirects:
            failure = f"it was redirected more than {redirects} times"
        if reply is None or failure:
            raise NavigationError(
                f"{url} could not be fetched: {failure}",
                hint="Catch this to answer the request in another way.",
            )
        deadline.reach("its body is still arriving")
        body = b"" if reply.is_redirect else await _read_body(paused, url)

    async def read(timeout: float | None) -> bytes:
        return body

    headers: dict[str, str] = {}
    for header in reply.response_headers:
        name = header.name.lower()
        headers[name] = f"{headers[name]}\n{header.value}" if name in headers else header.value
    request = Request.of(reply.request, reply.resource_type)
    request._tab, request._frame_id, request.is_finished = tab, reply.frame_id, True
    status, words = reply.response_status_code, reply.response_status_text
    request.existing_response = Response(request, status, words, headers, _read=read)
    return request.existing_response


async def _read_body(paused: Paused, url: str) -> bytes:
    try:
        reply = await paused.read_body()
    except ProtocolError as error:
        raise BodyUnavailableError(
            f"The body of {url} did not arrive: {error.reason}",
            hint="The server broke off, or the page gave the request up.",
        ) from None
    return base64.b64decode(reply.body) if reply.base64_encoded else reply.body.encode()
