"""Ask a server's /json/version where its websocket is."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import anyio

from cdp_client.errors import InvalidInputError, NotCdpEndpointError, NothingListeningError
from cdp_client.util.json_text import load_json
from cdp_client.wire.address import START_HINT, ServerAddress, status_error
from cdp_client.wire.endpoint import UrlEndpoint, parse_url
from cdp_client.wire.http_get import HttpReply, fetch

_OTHER_RUNTIMES = ("node.js", "deno", "bun")


class SilentServerError(NotCdpEndpointError):
    """The server takes connections and says nothing."""


async def ask_version(server: ServerAddress, max_wait: float) -> tuple[ServerAddress, HttpReply]:
    """Fetch /json/version, and return with it the route whose Host the server took."""
    endpoint = server.endpoint
    base = "" if endpoint.websocket else endpoint.path
    resource = replace(endpoint, path=f"{base}/json/version").resource
    connected = anyio.Event()
    with anyio.move_on_after(max_wait):
        reply = await fetch(server, resource, connected)
        if reply.status == 500 and (nameless := server.without_name()):
            return nameless, await fetch(nameless, resource)
        return server, reply
    if connected.is_set():
        raise silence_error(endpoint, max_wait)
    raise NothingListeningError(
        f"Nothing at {endpoint.address} accepted a connection within {max_wait:.2g} s.",
        hint=f"Check the address and any firewall. {START_HINT.format(port=endpoint.port)}",
    )


def silence_error(endpoint: UrlEndpoint, waited: float) -> SilentServerError:
    return SilentServerError(
        f"{endpoint.address} gave no answer in {waited:.2g} s: "
        "it is not a DevTools endpoint, or its browser is frozen.",
        hint="Check the port. If it is the browser's, resume it or close its open dialog.",
    )


def refuse_other_runtime(endpoint: UrlEndpoint, reply: HttpReply) -> None:
    """JavaScript runtimes speak the protocol too, but have no pages."""
    product = str(_fields(reply).get("Browser", "")).partition("/")[0].lower()
    if product in _OTHER_RUNTIMES:
        raise NotCdpEndpointError(
            f"{endpoint.address} is the inspector of {product.capitalize()}, which has no pages.",
            hint="Give the port of --remote-debugging-port, not that of --inspect.",
        )


def websocket_endpoint(asked: UrlEndpoint, reply: HttpReply) -> UrlEndpoint:
    """The websocket that the reply names, as seen from our side of any tunnel or container."""
    if reply.status != 200:
        raise status_error(asked, reply.status)
    refuse_other_runtime(asked, reply)
    fields = _fields(reply)
    url = fields.get("webSocketDebuggerUrl")
    if url is None and "Protocol-Version" in fields:
        raise NotCdpEndpointError(
            f"{asked.address} speaks the DevTools protocol, but names no browser websocket.",
            hint="Use a newer browser, or give a page's ws:// URL from its /json/list.",
        )
    try:
        # A browser that was sent no Host writes ws:///devtools/...
        named = parse_url(str(url).replace(":///", "://localhost/", 1))
    except InvalidInputError:
        raise NotCdpEndpointError(
            f"{asked.address} is an HTTP server, but its /json/version is not a browser's."
        ) from None
    query = _merge_queries(named.query, asked.query)
    # A hosted service may hand over to another of its hosts, if both steps are encrypted.
    elsewhere = named.host != asked.host and not (named.is_ip or named.is_loopback)
    if elsewhere and asked.secure and named.secure:
        return replace(named, websocket=True, query=query, login=named.login or asked.login)
    # A browser behind a reverse proxy does not know the prefix that leads to it.
    path = asked.path + named.path if named.path.startswith("/devtools/") else named.path
    return replace(asked, websocket=True, path=path, query=query)


def _fields(reply: HttpReply) -> dict[str, Any]:
    try:
        fields = load_json(reply.body)
    except (ValueError, RecursionError):
        return {}
    return fields if isinstance(fields, dict) else {}


def _merge_queries(theirs: str, ours: str) -> str:
    """Join them without decoding, which could alter a signed token."""
    pairs = [pair for pair in theirs.split("&") if pair]
    names = {pair.partition("=")[0] for pair in pairs}
    pairs += [pair for pair in ours.split("&") if pair and pair.partition("=")[0] not in names]
    return "&".join(pairs)
