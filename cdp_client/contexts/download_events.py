"""Where the browser puts downloads, and following each to its final path."""

from __future__ import annotations

import itertools
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property
from pathlib import Path

import msgspec
from msgspec.structs import replace

from cdp_client.errors import ProtocolError, UnsupportedError
from cdp_client.protocol import browser, target
from cdp_client.tab.results import Download
from cdp_client.tab.tab import Tab, TargetInfo
from cdp_client.util.text import printable
from cdp_client.wire.session import Session

_LONGEST_STEM_BYTES = 200


class _Event(msgspec.Struct, rename="camel"):
    guid: str
    frame_id: str = ""
    url: str = ""
    suggested_filename: str = ""
    state: str = ""
    file_path: str = ""
    received_bytes: float = 0


class Downloads:
    def __init__(
        self,
        root: Session,
        attached: Mapping[str, Tab],
        known: Mapping[str, TargetInfo],
        leaving: ExitStack,
    ) -> None:
        # By context. One that is missing saves where the browser's own settings say.
        self.folders: dict[str | None, Path] = {}
        self._root = root
        self._attached = attached
        self._known = known
        self._leaving = leaving
        self._is_watching = False
        self._collecting_in: Path | None = None
        self._to_collect: set[str] = set()
        self._to_discard: set[str] = set()
        self._running: dict[str, tuple[Download, list[Tab], set[Path]]] = {}
        self._with_popups: list[tuple[Tab, list[str]]] = []
        leaving.callback(self._abandon)
        self._root.listen(browser.DownloadWillBegin, _Event, self._on_begin)
        self._root.listen(browser.DownloadProgress, _Event, self._on_progress)

    async def save_in(self, context_id: str | None, folder: Path) -> None:
        if self.folders.get(context_id) == folder:
            return
        try:
            await self._root.start(_behaviour(context_id, folder))
        except ProtocolError as error:
            raise UnsupportedError(
                f"This host does not let a client handle its downloads ({error.reason}).",
                hint="Click as usual: the application decides where the file goes.",
            ) from None
        self.folders[context_id], self._is_watching = folder, True

    async def refuse(self, context_id: str | None) -> None:
        """For the rest of a context's life."""
        await self._root.start(replace(_behaviour(context_id, None), behavior="deny"))

    def restore(self, context_id: str | None, folder: Path | None) -> None:
        """Go back to an earlier folder, or to the browser's own settings. Safe in clean-up."""
        if self.folders.get(context_id) == folder:
            return
        self._root.post(_behaviour(context_id, folder))
        if folder is None:
            del self.folders[context_id]
        else:
            self.folders[context_id] = folder

    async def watch(self) -> None:
        """Hear of downloads, where the host allows it, and change no setting.

        Asking for the events also resets a context's settings, which may be another client's.
        But the events are those of all contexts, so we ask in one made for the purpose.
        """
        if self._is_watching:
            return
        self._is_watching = True
        with suppress(ProtocolError):
            made = await self._root.start(target.CreateBrowserContext(dispose_on_detach=True))
            self._root.post(_behaviour(made.browser_context_id, None))
            await self._root.start(
                target.DisposeBrowserContext(browser_context_id=made.browser_context_id)
            )

    async def collect_in(self, folder: Path) -> None:
        """Move there the downloads that our actions begin, and leave all others alone."""
        self._collecting_in = folder
        await self.watch()

    @contextmanager
    def including_popups(self, tab: Tab, popup_ids: list[str]) -> Iterator[None]:
        """For a while, what these tabs download counts as the tab's too. The list may grow."""
        self._with_popups.append((tab, popup_ids))
        try:
            yield
        finally:
            self._with_popups = [it for it in self._with_popups if it[1] is not popup_ids]

    def cancel(self, download: Download, context_id: str | None) -> None:
        if download.state == "in_progress":
            self._root.post(browser.CancelDownload(guid=download.id, browser_context_id=context_id))

    def discard(self, guid: str) -> None:
        """Cancel a download. A small one can finish first, and its file is then removed."""
        self._to_discard.add(guid)
        self._root.post(browser.CancelDownload(guid=guid))

    @cached_property
    def temporary_folder(self) -> Path:
        """The browser makes it, for its owner alone, with the first download."""
        folder = Path(tempfile.gettempdir(), f"cdp-downloads-{secrets.token_hex(8)}")
        self._leaving.callback(shutil.rmtree, folder, ignore_errors=True)
        return folder

    def _abandon(self) -> None:
        """Leave no half of a file under a name that means nothing."""
        for download, _, folders in self._running.values():
            for folder in folders:
                with suppress(OSError):
                    (folder / f"{download.id}.crdownload").unlink()

    def _on_begin(self, event: _Event) -> None:
        download = Download(event.url, event.suggested_filename, event.guid, "in_progress")
        tabs = self._concerned(event.frame_id)
        sources = {event.frame_id, *(tab.id for tab in tabs)}
        tabs += [tab for tab, popup_ids in self._with_popups if sources.intersection(popup_ids)]
        self._running[event.guid] = download, tabs, set(self.folders.values())
        if self._collecting_in and any(tab.activity_logs for tab in tabs):
            self._to_collect.add(event.guid)
        for tab in tabs:
            tab.note_download(download)

    def _concerned(self, frame_id: str) -> list[Tab]:
        """The frame's tab and, as a link may open a tab only to download, that one's opener."""
        tabs = self._attached.values()
        owners = [tab for tab in tabs if frame_id in tab.frames.by_id]
        info = self._known.get(owners[0].id if owners else frame_id)
        if info is None or (owners and owners[0].frames.main.url not in ("", ":", "about:blank")):
            return owners
        openers = [tab.opener for tab in owners if tab.opener is not None]
        return owners + (openers or [tab for tab in tabs if tab.id == info.opener_id])

    def _on_progress(self, event: _Event) -> None:
        if event.state == "inProgress" or event.guid not in self._running:
            return
        download, tabs, folders = self._running.pop(event.guid)
        collect_in = self._collecting_in if event.guid in self._to_collect else None
        self._to_collect.discard(event.guid)
        download.state = "completed" if event.state == "completed" else "failed"
        if event.guid in self._to_discard:
            self._to_discard.remove(event.guid)
            with suppress(OSError):
                if download.state == "completed" and _is_here(event):
                    os.unlink(event.file_path)
        elif download.state == "completed":
            download.path = event.file_path or None
            if collect_in and Path(event.file_path).parent not in folders:
                download.path = _collect(
                    event, collect_in / _safe_name(download.suggested_filename)
                )
            for folder in folders:
                if os.path.isfile(arrived := folder / event.guid):
                    download.path = str(arrived)
                    with suppress(OSError):
                        name = _safe_name(download.suggested_filename)
                        download.path = str(move_beside(arrived, folder / name))
        for tab in tabs:
            tab.notify()


def _behaviour(context_id: str | None, folder: Path | None) -> browser.SetDownloadBehavior:
    # Left to name the file itself, the browser would overwrite one of the same name.
    return browser.SetDownloadBehavior(
        behavior="default" if folder is None else "allowAndName",
        browser_context_id=context_id,
        download_path=None if folder is None else str(folder),
        events_enabled=True,
    )


def _is_here(event: _Event) -> bool:
    """The path may be one on another machine, and name some other file on this one."""
    return os.path.getsize(event.file_path) == event.received_bytes


def _collect(event: _Event, wanted: Path) -> str | None:
    """Where the file is afterwards."""
    with suppress(OSError):
        if _is_here(event):
            wanted.parent.parent.mkdir(mode=0o700, exist_ok=True)
            wanted.parent.mkdir(exist_ok=True)
            return str(shutil.move(event.file_path, claim_name(wanted)))
    return event.file_path or None


def _safe_name(suggested: str) -> str:
    name = Path(printable(suggested).replace("\\", "_").replace("/", "_").strip(". ") or "download")
    stem = name.stem.encode()[:_LONGEST_STEM_BYTES].decode(errors="ignore")
    return stem + name.suffix[:12]


def claim_name(wanted: Path) -> Path:
    """Create an empty file of this name or, if it is taken, of "name (1)" and so on."""
    suffix = "".join(wanted.suffixes[-2:]) if wanted.stem.endswith(".tar") else wanted.suffix
    stem = wanted.name.removesuffix(suffix)
    for number in itertools.count():
        path = wanted.with_name(f"{stem} ({number}){suffix}") if number else wanted
        with suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
    raise AssertionError("unreachable")


def move_beside(source: Path, wanted: Path) -> Path:
    """Rename a file within its folder, without overwriting another."""
    return source.replace(claim_name(wanted))
