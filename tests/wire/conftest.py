import anyio.from_thread
import pytest

from cdp_client.launcher.launch import start_browser


@pytest.fixture(params=["asyncio", "trio"])
def anyio_backend(request):
    return request.param


@pytest.fixture(scope="module")
def one_tab_chromium():
    """A browser that a test may suspend, and that outlives each test's event loop."""
    with (
        anyio.from_thread.start_blocking_portal() as portal,
        portal.wrap_async_context_manager(start_browser()) as process,
    ):
        yield process
