"""The door to the visual extra: its packages are imported and run in a worker thread."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import anyio.from_thread
import anyio.to_thread

from cdp_client.errors import UnsupportedError
from cdp_client.ocr.detections import Detection
from cdp_client.tab.screenshot import Picture
from cdp_client.util.geometry import Box

_MODULES = ("cv2", "numpy", "onnxruntime", "rapidocr")
INSTALL_HINT = 'Run: pip install "/path/to/clone[visual]", with the path of your clone.'


def is_available() -> bool:
    """Whether the visual extra is installed. Imports none of it."""
    return all(find_spec(name) is not None for name in _MODULES)


def require() -> None:
    if not is_available():
        raise UnsupportedError("Reading pixels needs the visual extra.", hint=INSTALL_HINT)


async def read(picture: Picture, box: Box, tesseract: str = "") -> list[Detection]:
    """`tesseract` is as in `Language`. If cancelled, the thread stops at its next line of text."""

    def work() -> list[Detection]:
        with _loading():
            from cdp_client.ocr.recognize import read_picture
        return read_picture(picture, box, anyio.from_thread.check_cancelled, tesseract)

    return await anyio.to_thread.run_sync(work, abandon_on_cancel=True)


@contextmanager
def _loading() -> Iterator[None]:
    try:
        yield
    except (ImportError, OSError) as error:
        raise UnsupportedError(
            f"The visual extra does not load: {error}", hint=INSTALL_HINT
        ) from error
