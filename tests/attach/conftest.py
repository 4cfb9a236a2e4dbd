import contextlib

import anyio.from_thread
import pytest

from cdp_client.launcher.launch import start_browser
from tests.attach.support import Server


@pytest.fixture(params=["asyncio", "trio"])
def anyio_backend(request):
    return request.param


@pytest.fixture(scope="module")
def chromium():
    """A browser that outlives the event loop of each test."""
    with (
        anyio.from_thread.start_blocking_portal() as portal,
        portal.wrap_async_context_manager(start_browser()) as process,
    ):
        yield process


@pytest.fixture
def serve():
    """Start a loopback server that runs `handle(connection)` in a thread for each client."""
    with contextlib.ExitStack() as servers:
        yield lambda handle, **options: servers.enter_context(Server(handle, **options))


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty home folder, which keeps the user's own browser profiles out of the tests."""
    folder = tmp_path / "home"
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    for name in ("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "LOCALAPPDATA"):
        monkeypatch.delenv(name, raising=False)
    return folder
