"""A context's cookies, through the browser or through one of the context's tabs."""

from __future__ import annotations

import re
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from cdp_client.contexts.storage_state import Cookie
from cdp_client.errors import InvalidInputError, ProtocolError
from cdp_client.protocol import network, storage
from cdp_client.wire.session import Session

Filter = str | re.Pattern[str] | None

_LONG_AGO = 1.0
_BAD_PARAMETER = -32602
_RULES = (
    "A name or value may hold no semicolon or control character, and both at most 4096 bytes. "
    "SameSite=None, __Secure- and __Host- need `secure`."
)


class _Listed(msgspec.Struct):
    cookies: list[dict[str, Any]] = []


@dataclass
class CookieStore:
    # A tab's session also works on embedded hosts that know no contexts.
    session: Session
    context_id: str | None = None

    @property
    def _is_tab(self) -> bool:
        return self.session.parent is not None

    async def read(self) -> list[Cookie]:
        command = (
            network.GetAllCookies()
            if self._is_tab
            else storage.GetCookies(browser_context_id=self.context_id)
        )
        listed = await self.session.start_as(command, _Listed)
        cookies = [_from_wire(cookie) for cookie in listed.cookies if cookie.get("domain")]
        return sorted(cookies, key=lambda cookie: (cookie.domain, cookie.path, cookie.name))

    async def read_sent_to(self, urls: list[str]) -> list[Cookie]:
        """All of them, if no URL is given."""
        return [c for c in await self.read() if not urls or any(map(c.is_sent_to, urls))]

    async def remove_matching(self, name: Filter, domain: Filter, path: Filter) -> None:
        await self.remove(
            [
                c
                for c in await self.read()
                if _fits(name, c.name) and _fits(domain, c.domain) and _fits(path, c.path)
            ]
        )

    async def add(self, cookies: list[Cookie]) -> None:
        if refused := await self.add_accepted(cookies):
            raise InvalidInputError(
                f"The browser refuses {len(refused)} of {len(cookies)} cookies: "
                f"{', '.join(map(repr, refused[:5]))}.",
                hint=_RULES,
            )

    async def add_accepted(self, cookies: list[Cookie]) -> list[Cookie]:
        """Returns the others. The browser drops some without a word, so they are read back."""
        invalid = await self._set_valid(cookies)
        kept = {(_identity(cookie), cookie.value) for cookie in await self.read()}
        # Of two that are the same cookie, the later one replaces the other.
        latest = {
            (c.name, c.domain, c.path, c.partition_key): c for c in cookies if c not in invalid
        }
        return invalid + [
            cookie
            for cookie in latest.values()
            if not cookie.has_expired(time.time())
            and (_identity(cookie), cookie.value.strip()) not in kept
        ]

    async def _set_valid(self, cookies: list[Cookie]) -> list[Cookie]:
        """Returns the invalid ones. One of them fails a whole call, which does not say which."""
        try:
            await self._set(cookies)
        except ProtocolError as error:
            if error.number != _BAD_PARAMETER and "Invalid cookie" not in error.reason:
                raise
            if not (half := len(cookies) // 2):
                return cookies
            return await self._set_valid(cookies[:half]) + await self._set_valid(cookies[half:])
        return []

    async def remove(self, cookies: list[Cookie]) -> None:
        await self._set([msgspec.structs.replace(c, expires=_LONG_AGO) for c in cookies])

    async def _set(self, cookies: list[Cookie]) -> None:
        if not cookies:
            return
        listed = [_to_wire(cookie) for cookie in cookies]
        await self.session.start(
            network.SetCookies(cookies=listed)
            if self._is_tab
            else storage.SetCookies(cookies=listed, browser_context_id=self.context_id)
        )


def _identity(cookie: Cookie) -> tuple[str, str, str]:
    domain = cookie.domain.lower().lstrip(".")
    with suppress(UnicodeError):
        domain = domain.encode("idna").decode()
    return cookie.name, domain, cookie.path


def _from_wire(data: dict[str, Any]) -> Cookie:
    known = ("name", "value", "domain", "path", "expires", "httpOnly", "secure", "sameSite")
    fields = {"sameSite": "Lax"} | {key: data[key] for key in known if data.get(key) is not None}
    cookie = msgspec.convert(fields, Cookie)
    if isinstance(key := data.get("partitionKey"), dict):
        cookie.partition_key = key["topLevelSite"]
        cookie.cross_site = key.get("hasCrossSiteAncestor", True)
    return cookie


def _to_wire(cookie: Cookie) -> network.CookieParam:
    partition = None
    if isinstance(cookie.partition_key, str):
        partition = network.CookiePartitionKey(
            top_level_site=cookie.partition_key,
            has_cross_site_ancestor=cookie.cross_site is not False,
        )
    return network.CookieParam(
        name=cookie.name,
        value=cookie.value,
        domain=cookie.domain,
        path=cookie.path,
        secure=cookie.secure,
        http_only=cookie.http_only,
        same_site=None if cookie.same_site is msgspec.UNSET else cookie.same_site,
        expires=None if cookie.expires == -1 else cookie.expires,
        partition_key=partition,
    )


def _fits(wanted: Filter, text: str) -> bool:
    return bool(wanted.search(text)) if isinstance(wanted, re.Pattern) else wanted in (None, text)
