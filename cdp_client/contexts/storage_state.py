"""Cookies and site storage in Playwright's storage-state format. No message repeats a value."""

from __future__ import annotations

import json
import re
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import urlsplit

import msgspec

from cdp_client.errors import InvalidInputError
from cdp_client.util.text import decode_text, printable, quote, shorten

T = TypeVar("T")

VERSION = 1
_LAST_SECOND = 253402300799  # Of the year 9999; anything later is in milliseconds.
_HINT = "A storage state is JSON with `cookies` and `origins`; docs/storage.md describes it."
_SCHEME_AND_HOST = re.compile(r"([a-z][a-z0-9+.-]*):(?://(?:[^/?#]*@)?([^/?#]*)|/)")
# The browser's own pages and extensions are no part of a login.
_BROWSERS_OWN = re.compile(r"chrome(-.*)?|edge|brave|devtools|extension|about|data|javascript")


def origin_of(url: str) -> str | None:
    """The origin of a URL as the browser spells it, if it can have storage."""
    found = _SCHEME_AND_HOST.match(url)
    if found is None or _BROWSERS_OWN.fullmatch(found[1]):
        return None
    return f"{found[1]}://{found[2] or ''}"


class Cookie(msgspec.Struct, rename="camel"):
    name: str
    value: str
    domain: str = ""
    path: str = "/"
    expires: float = -1
    http_only: bool = False
    secure: bool = False
    same_site: Literal["Strict", "Lax", "None"] | msgspec.UnsetType = msgspec.UNSET
    # In place of a domain and path.
    url: str | msgspec.UnsetType = msgspec.UNSET
    partition_key: str | msgspec.UnsetType = msgspec.UNSET
    cross_site: bool | msgspec.UnsetType = msgspec.field(
        default=msgspec.UNSET, name="_crHasCrossSiteAncestor"
    )

    def __post_init__(self) -> None:
        if self.url is not msgspec.UNSET:
            url = urlsplit(self.url)
            if self.domain or url.scheme not in ("http", "https") or not url.hostname:
                raise ValueError("A cookie takes either a domain or an http(s) url")
            self.domain, self.url = _host(url.hostname), msgspec.UNSET
            self.secure |= url.scheme == "https"
            if self.path == "/":
                self.path = url.path[: url.path.rfind("/") + 1] or "/"
        if not self.domain:
            raise ValueError("A cookie needs a url or a domain")
        if not (self.expires == -1 or 0 <= self.expires <= _LAST_SECOND):
            raise ValueError("`expires` is in seconds since 1970, or -1 for the session")

    def has_expired(self, now: float) -> bool:
        return 0 <= self.expires <= now

    def is_for_host(self, host: str) -> bool:
        return f".{host}".endswith(self.domain) if self.domain[0] == "." else host == self.domain

    def is_sent_to(self, address: str) -> bool:
        url = urlsplit(address)
        host, path = _host(url.hostname or ""), url.path or "/"
        is_local = host in ("localhost", "127.0.0.1", "[::1]") or host.endswith(".localhost")
        return (
            self.is_for_host(host)
            and (path == self.path or path.startswith(self.path.rstrip("/") + "/"))
            and (not self.secure or url.scheme in ("https", "wss") or is_local)
        )

    def __repr__(self) -> str:
        return f"{quote(shorten(self.name))} for {printable(self.domain)}"


def _host(name: str) -> str:
    return f"[{name}]" if ":" in name else name


class Item(msgspec.Struct):
    name: str
    value: str


class _Keyed(msgspec.Struct, rename="camel", kw_only=True):
    name: str
    key_path: str | msgspec.UnsetType = msgspec.UNSET
    key_path_array: list[str] | msgspec.UnsetType = msgspec.UNSET


class Index(_Keyed):
    multi_entry: bool = False
    unique: bool = False


class Store(_Keyed):
    auto_increment: bool = False
    indexes: list[Index] = []
    # Each has `value` or `valueEncoded` and, without a key path, `key` or `keyEncoded`.
    records: list[dict[str, Any]] = []


class Database(msgspec.Struct):
    name: str
    version: Annotated[int, msgspec.Meta(ge=1)]
    stores: list[Store]


class Origin(msgspec.Struct, rename="camel", omit_defaults=True):
    origin: str
    local_storage: list[Item]
    session_storage: list[Item] = []
    indexed_db: list[Database] = msgspec.field(default_factory=list, name="indexedDB")
    # Playwright's copy of the origin's private files, which is only reported.
    opfs: list[Any] = []

    def __post_init__(self) -> None:
        url = urlsplit(self.origin)
        if url.scheme not in ("http", "https") and (origin := origin_of(self.origin)):
            self.origin = origin
            return
        if url.scheme not in ("http", "https") or not url.hostname:
            raise ValueError("An origin looks like https://example.com")
        is_usual = url.port in (None, {"http": 80, "https": 443}[url.scheme])
        self.origin = f"{url.scheme}://{_host(url.hostname)}{'' if is_usual else f':{url.port}'}"


class State(msgspec.Struct):
    version: int = VERSION
    cookies: list[Cookie] = []
    origins: list[Origin] = []
    # Playwright's passkeys, which are only reported.
    credentials: list[Any] | msgspec.UnsetType = msgspec.UNSET


def as_json(value: object, indent: int | None = None) -> str:
    """Keeps half of a surrogate pair, which sites that compress their storage rely on."""
    text = json.dumps(msgspec.to_builtins(value), indent=indent, ensure_ascii=False)
    return text.encode(errors="backslashreplace").decode()


def _checked(data: object, shape: type[T], what: str) -> T:
    try:
        return msgspec.convert(data, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise InvalidInputError(printable(f"{what}: {error}."), hint=_HINT) from None


def check_cookies(cookies: object) -> list[Cookie]:
    return _checked(cookies, list[Cookie], "The cookies are malformed")


def check_state(document: object, source: str) -> State:
    if isinstance(document, dict):
        version = document.get("version", VERSION)
        if type(version) is int and version > VERSION:
            raise InvalidInputError(
                f"{source} is of version {version}, and this program reads up to {VERSION}.",
                hint="Upgrade ax-cdp-client.",
            )
        if document and not document.keys() & {"cookies", "origins"}:
            raise InvalidInputError(f"{source} has neither cookies nor origins.", hint=_HINT)
    return _checked(document, State, f"{source} is not a storage state")


def is_state(data: bytes) -> bool:
    """Stricter than loading, as another program's settings may have `origins` too."""
    try:
        document = json.loads(decode_text(data))
        check_state(document, "")
    except (InvalidInputError, RecursionError, ValueError):
        return False
    return set(document) <= set(State.__struct_fields__)


def parse_state(text: str, source: str) -> State:
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        cause = f"line {error.lineno}, column {error.colno}: {error.msg.removesuffix(' at')}"
        raise InvalidInputError(f"{source} is not JSON: {cause}.", hint=_HINT) from None
    except (RecursionError, ValueError):
        raise InvalidInputError(f"{source} is not a storage state.", hint=_HINT) from None
    return check_state(document, source)
