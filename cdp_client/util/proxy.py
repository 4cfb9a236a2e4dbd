"""A proxy as people give it: a URL, or Playwright's dict."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from cdp_client.errors import InvalidInputError

ProxyLike = str | Mapping[str, str | None]

_KEYS = {"server", "bypass", "username", "password"}
_HINT = 'Give http://host:3128, socks5://host:1080 or {"server", "bypass", "username", "password"}.'


@dataclass(frozen=True)
class Proxy:
    server: str
    bypass: str
    username: str = field(repr=False)
    password: str = field(repr=False)

    @property
    def flags(self) -> list[str]:
        return [f"--proxy-server={self.server}", f"--proxy-bypass-list={self.bypass}"]


def parse_proxy(given: ProxyLike) -> Proxy:
    """No message repeats what was given, which may hold a password."""
    parts = {"server": given} if isinstance(given, str) else given
    if (
        not isinstance(parts, Mapping)
        or not parts.keys() <= _KEYS
        or not all(isinstance(value, str | None) for value in parts.values())
    ):
        raise InvalidInputError("The proxy is not a URL or a dict of texts.", hint=_HINT)
    server = (parts.get("server") or "").strip()
    try:
        url = urlsplit(server if "://" in server else f"http://{server}")
        port, host = url.port, url.hostname or ""
    except ValueError:
        raise InvalidInputError("The proxy's host or port is malformed.", hint=_HINT) from None
    scheme = "socks5" if url.scheme == "socks5h" else url.scheme
    if scheme not in ("http", "https", "socks4", "socks5"):
        raise InvalidInputError("The proxy is not an HTTP or SOCKS one.", hint=_HINT)
    if not re.fullmatch(r"[\w.:-]+", host) or url.path.strip("/") or url.query or url.fragment:
        raise InvalidInputError("The proxy's address is not a host and a port.", hint=_HINT)
    username = parts.get("username") or unquote(url.username or "")
    password = parts.get("password") or unquote(url.password or "")
    if (username or password) and scheme.startswith("socks"):
        raise InvalidInputError(
            "The browser cannot log in to a SOCKS proxy.", hint="Use an HTTP proxy."
        )
    hosts = re.findall(r"[^\s,;]+", parts.get("bypass") or "")
    # Unless told so, the browser goes around the proxy for loopback. Later rules win.
    bypass = ["<-loopback>", *(f"*{name}" if name.startswith(".") else name for name in hosts)]
    address = (f"[{host}]" if ":" in host else host) + (f":{port}" if port else "")
    return Proxy(f"{scheme}://{address}", ";".join(bypass), username, password)
