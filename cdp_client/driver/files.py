"""Giving files to a file input, directly or through the chooser that a button opens."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import msgspec

from cdp_client.driver.frames import Handle
from cdp_client.driver.tab import Tab
from cdp_client.errors import InvalidInputError
from cdp_client.model.confinement import limits
from cdp_client.model.text import quote
from cdp_client.protocol import dom, page

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]


class _ChooserOpened(msgspec.Struct, rename="camel"):
    frame_id: str = ""
    backend_node_id: int = 0


def existing_paths(paths: Paths) -> list[Path]:
    """The browser takes a missing file without complaint, so it is checked here."""
    given = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    allowed = [limits().check_upload(Path(os.path.expanduser(path))) for path in given]
    resolved = [Path(os.path.abspath(path)) for path in allowed]
    for path in resolved:
        if not os.access(path, os.R_OK):
            problem = "cannot be read" if os.path.exists(path) else "does not exist"
            raise InvalidInputError(
                f"The file {quote(str(path))} {problem}.", hint="Check its path."
            )
    return resolved


@contextmanager
def catching_choosers(tab: Tab) -> Iterator[list[Handle]]:
    """Keep the system's file dialog shut, and collect the inputs that ask for it."""
    inputs: list[Handle] = []

    def on_opened(event: _ChooserOpened) -> None:
        if (frame := tab.frames.by_id.get(event.frame_id)) and event.backend_node_id:
            inputs.append(Handle(frame.document, event.backend_node_id))
            tab.notify()

    on, off = (page.SetInterceptFileChooserDialog(enabled=state) for state in (True, False))
    with ExitStack() as undo:
        for session in tab.sessions():
            undo.callback(session.listen(page.FileChooserOpened, _ChooserOpened, on_opened))
            undo.enter_context(session.enabled(on, off))
        yield inputs


async def give_files(control: Handle, paths: Sequence[Path]) -> None:
    if not paths:
        await control.world.call(None, "setValue", control.arg, "")
        return
    files = [str(path) for path in paths]
    command = dom.SetFileInputFiles(files=files, backend_node_id=control.node_id)
    await control.world.checked(control.document.session.start(command))
