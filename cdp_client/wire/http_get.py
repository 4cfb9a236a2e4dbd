"""One HTTP GET along a route.

Browsers drop HTTP/1.0 and ignore `Connection: close`, so this speaks 1.1 and reads by length.
"""

from __future__ import annotations

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast

import anyio
from anyio.abc import ByteStream

from cdp_client.errors import (
    AccessDeniedError,
    InvalidInputError,
    NoBrowserError,
    NothingListeningError,
)
from cdp_client.wire.address import ServerAddress, basic_authorization, network_error
from cdp_client.wire.endpoint import authority, parse_url

_MAX_REPLY = 1 << 20


@dataclass(frozen=True, slots=True)
class HttpReply:
    status: int
    body: bytes = field(repr=False)


async def fetch(
    server: ServerAddress, resource: str, connected: anyio.Event | None = None
) -> HttpReply:
    """The caller sets the deadline, and learns from `connected` how far it got."""
    endpoint = server.endpoint
    stream: ByteStream | None = None
    try:
        stream = await (_tunnel(server) if server.proxy else _connect(server.peer, endpoint.port))
        if connected is not None:
            connected.set()
        if endpoint.secure:
            from anyio.streams.tls import TLSStream

            stream = await TLSStream.wrap(stream, hostname=endpoint.host, standard_compatible=False)
        headers = {"Host": server.host_header, **server.headers}
        return await _exchange(stream, "GET", resource, headers)
    except InvalidInputError:
        raise
    except (OSError, ValueError, anyio.BrokenResourceError, anyio.EndOfStream) as error:
        raise network_error(endpoint, error) from None
    finally:
        if stream is not None:
            await anyio.aclose_forcefully(stream)


async def _connect(host: str, port: int) -> ByteStream:
    return await anyio.connect_tcp(host, port)


def proxy_error(server: ServerAddress, status: int | None = None) -> NoBrowserError:
    kind = AccessDeniedError if status in (401, 403, 407) else NothingListeningError
    detail = f" (HTTP {status})" if status else ""
    return kind(
        f"The proxy in https_proxy did not connect us to {server.endpoint.address}{detail}.",
        hint="Check https_proxy and its login, or name the host in no_proxy.",
    )


async def _tunnel(server: ServerAddress) -> ByteStream:
    try:
        proxy = parse_url(server.proxy or "")
    except InvalidInputError:
        proxy = None
    if proxy is None or proxy.scheme != "http":
        raise InvalidInputError(
            "https_proxy is not an http:// URL.",
            hint="Correct it, name the host in no_proxy, or give the browser's wss:// URL.",
        )
    target = authority(server.endpoint.host, server.endpoint.port)
    headers = {"Host": target}
    if proxy.login is not None:
        headers["Proxy-Authorization"] = basic_authorization(proxy.login)
    try:
        stream = await _connect(proxy.host, proxy.port)
    except OSError:
        raise proxy_error(server) from None
    try:
        reply = await _exchange(stream, "CONNECT", target, headers)
        if reply.status != 200:
            raise proxy_error(server, reply.status)
    except BaseException:
        await anyio.aclose_forcefully(stream)
        raise
    return stream


async def _exchange(
    stream: ByteStream, method: str, resource: str, headers: Mapping[str, str]
) -> HttpReply:
    lines = [f"{method} {resource} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items())]
    await stream.send("\r\n".join([*lines, "", ""]).encode())
    received = b""
    while True:
        try:
            received += await stream.receive()
            ended = len(received) > _MAX_REPLY
        except anyio.EndOfStream:
            ended = True
        if not b"HTTP/".startswith(received[:5]):
            raise ValueError("not HTTP")
        if reply := _parse(received, ended=ended, head_only=method == "CONNECT"):
            return reply
        if ended:
            raise ValueError("no whole reply")


class _Recording(io.BytesIO):
    """Bytes in the guise of a socket, for the standard library's HTTP parser."""

    def makefile(self, mode: str) -> _Recording:
        return self


def _parse(received: bytes, *, ended: bool, head_only: bool) -> HttpReply | None:
    """The reply, or None while more is to come. Only a 200's body is of use."""
    from http.client import HTTPException, HTTPResponse, IncompleteRead

    if b"\r\n\r\n" not in received:
        return None
    response = HTTPResponse(cast(Any, _Recording(received)))
    try:
        response.begin()
        if head_only or response.status != 200:
            return HttpReply(response.status, b"")
        if response.length is None and not response.chunked and not ended:
            return None
        if (response.length or 0) > _MAX_REPLY:
            return HttpReply(200, b"")
        return HttpReply(200, response.read())
    except IncompleteRead:
        return HttpReply(200, b"") if ended else None
    except HTTPException:
        raise ValueError("not HTTP") from None
