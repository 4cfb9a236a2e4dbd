"""Read what the user gave as an endpoint. No network, and no file is opened."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias
from urllib.parse import quote, unquote, urlsplit

from cdp_client.errors import InvalidInputError

EndpointLike: TypeAlias = "int | str | os.PathLike[str]"

FORMS_HINT = "Give a port (9222), host:port, an http(s) or ws(s) URL, or a profile folder."
PORT_FILE = "DevToolsActivePort"

_HOST = re.compile(r"[a-z0-9_][a-z0-9_.-]*|[0-9a-f:.]+(%[\w.-]+)?", re.ASCII)
_PLAINLY_A_PATH = re.compile(r"[/\\~.]|[A-Za-z]:[/\\](?!/)")
_TARGET_PATH = re.compile(r"/devtools/(?:browser(?:/[^/]*)?|page/([^/]+))/?$")
_JSON_PATH = re.compile(r"(/json(/version|/list)?)?/*$")
_URL_PUNCTUATION = "%/:?@!$&'()*+,;=[]"


@dataclass(frozen=True, slots=True)
class UrlEndpoint:
    """A server. Its path, query and login may hold secrets, so `repr` leaves them out."""

    host: str
    port: int
    secure: bool = False
    websocket: bool = False
    path: str = field(default="", repr=False)
    query: str = field(default="", repr=False)
    login: str | None = field(default=None, repr=False)

    @property
    def scheme(self) -> str:
        return ("ws" if self.websocket else "http") + ("s" if self.secure else "")

    @property
    def address(self) -> str:
        """Where it is, safe to print."""
        place = authority(self.host, self.port)
        return f"{self.scheme}://{place}" if self.secure or self.websocket else place

    @property
    def key(self) -> str:
        """Equal for different spellings of one endpoint. Secrets enter only as a digest."""
        host = "localhost" if self.host == "127.0.0.1" else self.host
        key = f"{self.scheme}://{authority(host, self.port)}"
        private = (self.path.rstrip("/"), self.query, self.login)
        if not any(private):
            return key
        import hashlib

        return f"{key}#{hashlib.sha256(repr(private).encode()).hexdigest()[:16]}"

    @property
    def page_id(self) -> str | None:
        """The target that a page-level websocket URL names."""
        match = _TARGET_PATH.search(self.path)
        return unquote(match[1]) if match and match[1] else None

    @property
    def resource(self) -> str:
        """The path and query, as a request line has them."""
        return (self.path or "/") + (f"?{self.query}" if self.query else "")

    @property
    def is_loopback(self) -> bool:
        return self.host in ("localhost", "::1") or bool(re.fullmatch(r"127(\.\d+){3}", self.host))

    @property
    def is_ip(self) -> bool:
        return ":" in self.host or self.host.replace(".", "").isdigit()


@dataclass(frozen=True, slots=True)
class ProfileEndpoint:
    """A user data folder, in which a running browser has noted its port."""

    folder: Path

    @property
    def address(self) -> str:
        return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in str(self.folder))

    @property
    def key(self) -> str:
        return f"profile:{os.path.normcase(self.folder)}"


Endpoint: TypeAlias = UrlEndpoint | ProfileEndpoint


def authority(host: str, port: int) -> str:
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def parse_endpoint(value: EndpointLike | Endpoint) -> Endpoint:
    """Understand a port, host:port, URL or profile folder. Errors never repeat the value."""
    if isinstance(value, UrlEndpoint | ProfileEndpoint):
        return value
    if isinstance(value, os.PathLike):
        return _parse_folder(os.fsdecode(value))
    if isinstance(value, int) and not isinstance(value, bool):
        return UrlEndpoint("localhost", _checked_port(value))
    if not isinstance(value, str):
        raise _invalid(f"is of type {type(value).__name__}")
    text = value.strip()
    if not text:
        raise _invalid("is empty")
    if port := re.fullmatch(r":?(-?[0-9]{1,20})", text):
        return UrlEndpoint("localhost", _checked_port(int(port[1])))
    if _PLAINLY_A_PATH.match(text):
        return _parse_folder(text)
    if "://" in text:
        return parse_url(text)
    if re.match(r"[^/\\]*:[0-9]+([/?]|$)", text):
        return parse_url(f"http://{text}")
    if re.search(r"[:?@]", text):
        raise _invalid("is not host:port, a URL or a folder")
    return _parse_folder(text)


def parse_url(text: str) -> UrlEndpoint:
    if not text.isprintable():
        raise _invalid("holds a control character")
    try:
        url = urlsplit(text)
        port = url.port
        host = (url.hostname or "").encode("idna").decode()
    except ValueError:
        raise _invalid("has a malformed host or port (write IPv6 as [::1]:9222)") from None
    if url.scheme not in ("http", "https", "ws", "wss"):
        raise _invalid("has a scheme other than http, https, ws or wss")
    if not _HOST.fullmatch(host):
        raise _invalid("has a missing or malformed host")
    secure = url.scheme in ("https", "wss")
    path = quote(url.path, safe=_URL_PUNCTUATION)
    websocket = url.scheme in ("ws", "wss") or bool(_TARGET_PATH.search(path))
    login = None
    if url.username or url.password:
        login = f"{unquote(url.username or '')}:{unquote(url.password or '')}"
    return UrlEndpoint(
        # Servers print the wildcard that they listen on, and users paste it.
        host="localhost" if host in ("0.0.0.0", "::") else host,
        port=(443 if secure else 80) if port is None else _checked_port(port),
        secure=secure,
        websocket=websocket,
        path=path if websocket else _JSON_PATH.sub("", path, count=1),
        query=quote(url.query, safe=_URL_PUNCTUATION),
        login=login,
    )


def _parse_folder(text: str) -> ProfileEndpoint:
    try:
        usable = b"\0" not in os.fsencode(text)
    except UnicodeError:
        usable = False
    if not usable:
        raise _invalid("holds a character that no folder's name can")
    folder = Path(os.path.abspath(os.path.expanduser(text)))
    return ProfileEndpoint(folder.parent if folder.name == PORT_FILE else folder)


def _checked_port(port: int) -> int:
    if not 0 < port < 65536:
        raise _invalid("has a port outside 1 to 65535")
    return port


def _invalid(fault: str) -> InvalidInputError:
    return InvalidInputError(f"The endpoint {fault}.", hint=FORMS_HINT)
