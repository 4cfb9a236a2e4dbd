"""Making and disposing of contexts, and the settings that all tabs of one share."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

import anyio

from cdp_client.contexts.popups import hold_popups
from cdp_client.contexts.state import ContextState
from cdp_client.contexts.targets import Targets
from cdp_client.errors import CdpError, InvalidInputError, ProtocolError, UnsupportedError
from cdp_client.protocol import target
from cdp_client.spelling import option, phrase
from cdp_client.util.files import FilePath, checked_path, read_text
from cdp_client.util.text import printable

if TYPE_CHECKING:
    from cdp_client.emulation.settings import Emulation
    from cdp_client.util.proxy import Proxy

_DISPOSING_SECONDS = 5.0


async def create(targets: Targets, proxy: Proxy | None) -> ContextState:
    command = target.CreateBrowserContext(
        dispose_on_detach=True,
        proxy_server=proxy.server if proxy else None,
        proxy_bypass_list=proxy.bypass if proxy else None,
    )
    try:
        made = await targets.connection.root.start(command)
    except ProtocolError as error:
        raise UnsupportedError(
            f"This host has no isolated contexts ({error.reason}).",
            hint=phrase(
                "Use its own context, `page.context`",
                cli=f"Use a tab that is not {option('isolated')}",
            )
            + ", or a full Chrome, Chromium or Edge.",
        ) from None
    context_state = targets.profiles[made.browser_context_id] = ContextState(
        made.browser_context_id
    )
    if proxy is None:  # Then it uses the proxy that the browser was launched with.
        context_state.proxy_login = targets.profiles[None].proxy_login
    context_state.ignores_https_errors = targets.profiles[None].ignores_https_errors
    targets.context_made.emit(context_state)
    return context_state


async def dispose(targets: Targets, context_state: ContextState) -> None:
    """Close the context and its tabs, even while being cancelled."""
    try:
        if context_state.id is not None:
            await context_state.finish()
    finally:
        await _close(targets, context_state)


async def _close(targets: Targets, context_state: ContextState) -> None:
    if context_state.id is None or context_state.id not in targets.profiles:
        return
    tabs = targets.tabs_in(context_state)
    del targets.profiles[context_state.id]
    targets.downloads.folders.pop(context_state.id, None)
    command = target.DisposeBrowserContext(browser_context_id=context_state.id)
    with anyio.move_on_after(_DISPOSING_SECONDS, shield=True), suppress(CdpError):
        await targets.connection.root.start(command)
        for tab in tabs:
            with suppress(CdpError):
                await tab.until(lambda: False, despite_block=True)
    context_state.closed.emit()


async def log_in_to_proxy(
    targets: Targets, context_state: ContextState, proxy: Proxy | None
) -> None:
    if proxy is None or not (proxy.username or proxy.password):
        return
    from cdp_client.network.interception import start_rule
    from cdp_client.network.paused import Rule

    login = proxy.username, proxy.password
    rule = Rule(on_challenge=lambda challenge: login if challenge.source == "Proxy" else None)
    context_state.proxy_login = lambda tab: start_rule(tab, rule)
    await hold_popups(targets)


async def emulate(targets: Targets, context_state: ContextState, changes: Emulation) -> None:
    from cdp_client.contexts.worker_network import workers_following
    from cdp_client.emulation import apply
    from cdp_client.emulation.settings import with_device

    changes = with_device(changes, targets.connection.chrome_version)
    for tab in targets.tabs_in(context_state):
        tab.session.raise_if_unusable()
    async with workers_following(targets, context_state, changes):
        await hold_popups(targets)
        for tab in targets.tabs_in(context_state):
            await apply.emulate(tab, changes)
        context_state.emulation = context_state.emulation | changes


async def add_script(targets: Targets, context_state: ContextState, source: str) -> None:
    from cdp_client.emulation.apply import Environment, take_effect

    tabs = targets.tabs_in(context_state)
    for tab in tabs:
        tab.session.raise_if_unusable()
    context_state.scripts.append(source)
    for tab, calls in [(tab, tab.part(Environment).add_script(source)) for tab in tabs]:
        await take_effect(tab, calls)
    await hold_popups(targets)


async def clear_scripts(targets: Targets, context_state: ContextState) -> None:
    from cdp_client.emulation.apply import Environment

    context_state.scripts.clear()
    for tab in targets.tabs_in(context_state):
        await tab.part(Environment).clear_scripts()


def script_source(script: str | None, path: FilePath | None) -> str:
    if (script is None) == (path is None):
        raise InvalidInputError("An init script is given as text or as a file: one of the two.")
    source = script if path is None else read_text(path)
    if not isinstance(source, str) or not source.strip():
        raise InvalidInputError("The init script is empty, or is not text.")
    return source


def download_folder(path: FilePath) -> Path:
    """The browser makes the folder when it needs it, and fails without a reason if it cannot."""
    folder = checked_path(path)
    existing = next(place for place in (folder, *folder.parents) if os.path.exists(place))
    if not (existing.is_dir() and os.access(existing, os.W_OK | os.X_OK)):
        raise InvalidInputError(
            f"Downloads cannot be saved in {printable(str(folder))}.",
            hint="Give a folder that you can write to.",
        )
    return folder


async def keep_downloads(
    targets: Targets, context_state: ContextState, path: FilePath | None
) -> None:
    """Take a context of our own's downloads, into `path` or a temporary folder."""
    downloads = targets.downloads
    try:
        folder = downloads.temporary_folder if path is None else download_folder(path)
        await downloads.save_in(context_state.id, folder)
    except UnsupportedError:
        if path is not None:
            raise
