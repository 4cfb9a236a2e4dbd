"""A navigation's `Response`, made from what `documents.py` kept."""

from __future__ import annotations

import base64
from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import TypeVar

import msgspec

from cdp_client.errors import BodyUnavailableError, ProtocolError
from cdp_client.network.documents import DocumentRequest
from cdp_client.network.messages import Request, Response, WireResponse, has_no_body, lower_names
from cdp_client.network.paused import WireRequest
from cdp_client.network.replaced import Replaced
from cdp_client.tab.deadline import start_deadline
from cdp_client.wire.codec import decode_payload

T = TypeVar("T")


def _decoded(raw: msgspec.Raw, shape: type[T]) -> T:
    return decode_payload(raw, shape, "Network.responseReceived")


def response_of(document: DocumentRequest) -> Response:
    assert document.answer is not None
    is_replaced = document.id in document.tab.part(Replaced).bodies
    hops, sent = document.hops, iter(document.sent)
    received = iter(document.received[: -1 if is_replaced else None])
    replies = [hop.redirect_response for hop in hops[1:]] + [document.answer.response]
    were_on_the_wire = [hop.redirect_has_extra_info for hop in hops[1:]] + [True]
    responses = []
    for hop, reply, was_on_the_wire in zip(hops, replies, were_on_the_wire, strict=True):
        request = Request.of(_decoded(hop.request, WireRequest), hop.type)
        request._tab, request._frame_id = document.tab, hop.frame_id
        request.is_finished = hop is not hops[-1] or document.end is not None
        read = partial(_read_body, document, request)
        response = request.existing_response = Response.of(
            request, _decoded(reply, WireResponse), read
        )
        for headers, extra in ((request.headers, sent), (response.headers, received)):
            if was_on_the_wire and (raw := next(extra, None)):
                headers |= lower_names(_decoded(raw, dict[str, str]))
        responses.append(response)
    for earlier, later in pairwise(response.request for response in responses):
        earlier.redirected_to, later.redirected_from = later, earlier
    return responses[-1]


async def wait_for_end(document: DocumentRequest, request: Request) -> None:
    await document.tab.until(lambda: document.end or not document.is_shown)
    request.is_finished = True


async def _read_body(document: DocumentRequest, request: Request, timeout: float | None) -> bytes:
    if request.redirected_to is not None:
        raise BodyUnavailableError(
            f"A redirect has no body: {request}", hint="Read the request that followed it."
        )
    if has_no_body(request):
        return b""
    if (body := document.tab.part(Replaced).bodies.get(document.id)) is not None:
        return body
    with start_deadline("Reading the body", timeout, document.tab.timeout) as deadline:
        deadline.reach("it is still arriving")
        await wait_for_end(document, request)
        deadline.reach("the page did not answer")
        call = document.ask_for_body()
        await call.arrival()
        with suppress(ProtocolError):
            reply = call.result()
            return base64.b64decode(reply.body) if reply.base64_encoded else reply.body.encode()
    raise BodyUnavailableError(
        f"The browser does not hold the body of {request}",
        hint="It keeps a page's body of up to 10 MB until the page is left. To keep it for "
        "longer, call `page.requests()` before the page loads.",
    )
