"""How to reach one server: its address, the Host and headers to send, and what a failure means."""

from __future__ import annotations

import base64
import re
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import anyio

from cdp_client.errors import (
    AccessDeniedError,
    InvalidInputError,
    NoBrowserError,
    NotCdpEndpointError,
    NothingListeningError,
)
from cdp_client.spelling import option, phrase
from cdp_client.wire.endpoint import UrlEndpoint, authority

START_HINT = (
    "Start the browser with --remote-debugging-port={port} and a --user-data-dir of its own: "
    "Chrome 136 and later open no port on their default profile."
)

_HEADER_NAME = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_HEADER_VALUE = re.compile(r"[\t\x20-\x7e]*")
_HOST_VALUE = re.compile(r"([\w.-]+|\[[0-9a-fA-F:.]+\])(:\d{1,5})?", re.ASCII)
_HANDSHAKE_HEADER = re.compile(r"connection|upgrade|sec-websocket-(key|version|extensions)", re.I)


@dataclass(frozen=True, slots=True)
class ServerAddress:
    endpoint: UrlEndpoint
    peer: str
    """The IP address to connect to; behind a proxy, the name."""
    host_header: str
    headers: Mapping[str, str] = field(repr=False)
    proxy: str | None = field(default=None, repr=False)

    @property
    def is_local(self) -> bool:
        return replace(self.endpoint, host=self.peer).is_loopback

    def without_name(self) -> ServerAddress | None:
        """The route to try after a 500, which is how a browser refuses a name as Host."""
        host = authority("localhost" if self.proxy else self.peer, self.endpoint.port)
        return None if host == self.host_header else replace(self, host_header=host)


def checked_headers(headers: Mapping[str, str] | None) -> dict[str, str]:
    """Refuse what cannot be sent, without repeating a value."""
    hint = 'Give headers as a dict of strings, like {"Authorization": "Bearer ..."}.'
    if headers is None:
        return {}
    if not isinstance(headers, Mapping):
        raise InvalidInputError(f"`headers` is of type {type(headers).__name__}.", hint=hint)
    for name, value in headers.items():
        if not isinstance(name, str) or not _HEADER_NAME.fullmatch(name):
            raise InvalidInputError("A header's name is malformed.", hint=hint)
        if not isinstance(value, str) or not _HEADER_VALUE.fullmatch(value):
            raise InvalidInputError(f"The header {name} is not one line of ASCII text.", hint=hint)
        if name.lower() == "host" and not _HOST_VALUE.fullmatch(value):
            raise InvalidInputError("The header Host is not a host or host:port.", hint=hint)
        if _HANDSHAKE_HEADER.fullmatch(name):
            message = f"The header {name} belongs to the websocket handshake."
            headers_option = phrase("`headers`", cli=f"`{option('header')}`")
            raise InvalidInputError(message, hint=f"Leave it out of {headers_option}.")
    return dict(headers)


def basic_authorization(login: str) -> str:
    return f"Basic {base64.b64encode(login.encode()).decode()}"


async def find_routes(endpoint: UrlEndpoint, headers: Mapping[str, str]) -> list[ServerAddress]:
    """One route for each address of the endpoint, IPv4 first, as browsers prefer it."""
    host = authority(endpoint.host, endpoint.port).removesuffix(
        ":443" if endpoint.secure else ":80"
    )
    given = {name.lower(): value for name, value in headers.items()}
    extra = {name: value for name, value in headers.items() if name.lower() != "host"}
    if endpoint.login is not None and "authorization" not in given:
        extra["Authorization"] = basic_authorization(endpoint.login)
    proxy = _proxy_for(endpoint)
    peers = [endpoint.host] if proxy else await _resolve(endpoint)
    return [ServerAddress(endpoint, peer, given.get("host", host), extra, proxy) for peer in peers]


def _proxy_for(endpoint: UrlEndpoint) -> str | None:
    # Plain endpoints are on this machine or its network, where a proxy only gets in the way.
    if not endpoint.secure or endpoint.is_loopback:
        return None
    from urllib.request import getproxies, proxy_bypass

    proxy = getproxies().get("https")
    if not proxy or proxy_bypass(authority(endpoint.host, endpoint.port)):
        return None
    return proxy if "://" in proxy else f"http://{proxy}"


async def _resolve(endpoint: UrlEndpoint) -> list[str]:
    if endpoint.host == "localhost":
        return ["127.0.0.1", "::1"]
    if endpoint.is_ip:
        return [endpoint.host]
    try:
        found = await anyio.getaddrinfo(endpoint.host, endpoint.port, type=socket.SOCK_STREAM)
    except OSError:
        raise NothingListeningError(
            f"The host name in {endpoint.address} does not resolve.",
            hint="Check its spelling. A container's name resolves only on its own network.",
        ) from None
    return sorted(dict.fromkeys(entry[4][0] for entry in found), key=lambda peer: ":" in peer)


def status_error(endpoint: UrlEndpoint, status: int) -> NoBrowserError:
    """Explain an HTTP status. The body is left out, as servers echo tokens in it."""
    if status in (401, 403, 407):
        return AccessDeniedError(f"{endpoint.address} refused access (HTTP {status}).")
    if status in (429, 502, 503, 504):
        return NothingListeningError(
            f"The server at {endpoint.address} has no browser to offer (HTTP {status}).",
            hint="Check that the browser behind it runs and has a free session, then try again.",
        )
    message = f"{endpoint.address} is an HTTP server, but not a DevTools endpoint (HTTP {status})."
    if 300 <= status < 400:
        return NotCdpEndpointError(message, hint="It redirects. Give the URL that it leads to.")
    return NotCdpEndpointError(message)


def network_error(endpoint: UrlEndpoint, error: BaseException) -> NoBrowserError:
    """Explain a failure below HTTP, in our words: the library's may quote the URL."""
    import ssl

    causes = _causes(error)
    for cause in causes:
        if isinstance(cause, ssl.SSLCertVerificationError):
            return NotCdpEndpointError(
                f"The certificate of {endpoint.address} is not trusted: {cause.verify_message}",
                hint="Check the host name, or name the certificate's issuer in SSL_CERT_FILE.",
            )
    # These arise only after a connection was accepted.
    accepted = ssl.SSLError | ConnectionResetError | ConnectionAbortedError | BrokenPipeError
    if isinstance(error, OSError) and not any(isinstance(cause, accepted) for cause in causes):
        return NothingListeningError(
            f"Nothing is listening at {endpoint.address}.",
            hint=START_HINT.format(port=endpoint.port),
        )
    if endpoint.secure:
        return NotCdpEndpointError(
            f"{endpoint.address} accepts connections, but does not speak HTTP over TLS.",
            hint="A browser's own port is not encrypted: use http:// or ws:// for it.",
        )
    return NotCdpEndpointError(
        f"{endpoint.address} accepts connections, but does not speak HTTP.",
        hint=f"{NotCdpEndpointError.hint} If it is a forwarded port, check its far end.",
    )


def _causes(error: BaseException) -> list[BaseException]:
    found = [error]
    for each in found:
        if isinstance(each, BaseExceptionGroup):
            found.extend(each.exceptions)
        if each.__cause__ is not None and each.__cause__ not in found:
            found.append(each.__cause__)
    return found
