"""A context's cookies, through the browser or through one of the context's tabs."""

from __future__ import annotations

import time
from dataclasses import dataclass
from typing import Any

import msgspec

from cdp_client.errors import InvalidInputError, ProtocolError
from cdp_client.model.network.storage_state import Cookie
from cdp_client.protocol import network, storage
from cdp_client.wire.session import Session

_LONG_AGO = 1.0
_RULES = (
    "A name or value may hold no semicolon or control character, and both at most 4096 bytes. "
    "SameSite=None, __Secure- and __Host- need `secure`."
)


class _Listed(msgspec.Struct):
    cookies: list[dict[str, Any]] = []


@dataclass
class Jar:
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

    async def add(self, cookies: list[Cookie]) -> None:
        """The browser drops some cookies without a word, so they are read back."""
        try:
            await self._set(cookies)
        except ProtocolError as error:
            if "Invalid cookie" not in error.reason:
                raise
            named = f"the cookie {cookies[0]!r}" if len(cookies) == 1 else "one of the cookies"
            raise InvalidInputError(f"The browser refuses {named}.", hint=_RULES) from None
        kept = {_identity(cookie) for cookie in await self.read()}
        lasting = [c for c in cookies if c.expires == -1 or c.expires > time.time()]
        if refused := [cookie for cookie in lasting if _identity(cookie) not in kept]:
            raise InvalidInputError(
                f"The browser did not keep {len(refused)} of {len(cookies)} cookies: "
                f"{', '.join(map(repr, refused[:5]))}.",
                hint=_RULES,
            )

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
    if not domain.isascii():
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
