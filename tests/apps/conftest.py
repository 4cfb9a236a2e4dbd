import functools
import re
import subprocess
from pathlib import Path

import anyio
import pytest

from cdp_client import connect
from scripts.widgets import FOLDER, esbuild_command
from tests.apps.user import User
from tests.support.both_sources import assert_same_answer_once_still
from tests.support.waiting import eventually


@pytest.fixture(scope="session")
def bundles(tmp_path_factory):
    assert (FOLDER / "node_modules").is_dir(), "Run `make test-apps` to install the libraries."
    return tmp_path_factory.mktemp("bundles")


@pytest.fixture
def serve_app(site, bundles):
    """Serve pages/NAME.js or .jsx, bundled on first use, and give its URL."""

    def serve(name):
        script = bundles / f"{name}.js"
        if not script.exists():
            sources = Path(__file__).with_name("pages").glob(f"{name}.*")
            command, environment = esbuild_command(sources, bundles)
            subprocess.run(command, env=environment, check=True)
        site.reply("/app.js", script.read_bytes())
        if (styles := bundles / f"{name}.css").exists():
            site.reply("/app.css", styles.read_bytes(), headers={"Content-Type": "text/css"})
        return site.page("<link rel=stylesheet href=/app.css><body><script src=/app.js></script>")

    return serve


@pytest.fixture
def open_app(page, serve_app):
    async def load(name):
        await page.goto(serve_app(name))

    return load


class Comparisons:
    """What a test waits to see is also read from both sources, if it has new kinds of line."""

    def __init__(self):
        self._known = set()
        self.walked = []

    def is_new(self, snapshot):
        kinds = frozenset(re.sub(r'".*"|[=:].*', "", line) for line in snapshot.splitlines()[1:])
        was_known = kinds in self._known
        self._known.add(kinds)
        return not was_known

    async def compare(self, page):
        self.walked.append(await assert_same_answer_once_still(page))


@pytest.fixture(scope="session")
def comparisons():
    yield (made := Comparisons())
    # Some states, such as a modal dialog, the walk leaves to the browser's tree.
    assert made.walked.count(True) >= made.walked.count(False)


@pytest.fixture
def user(attached_cdp, chromium, comparisons):
    async def compare(tab_id):
        async with connect(chromium.port) as browser:
            await comparisons.compare(await browser.page(tab_id))

    @functools.cache
    def tab_id():
        return next(tab["id"] for tab in attached_cdp.json("tabs")["tabs"] if tab.get("current"))

    return User(
        attached_cdp, lambda text: comparisons.is_new(text) and anyio.run(compare, tab_id())
    )


@pytest.fixture
def seen(page, comparisons):
    """The one element that a snapshot shows with this role and name, by its ref."""

    async def look(role, name=None):
        snapshot = None

        async def matches():
            nonlocal snapshot
            snapshot = await page.snapshot()
            return snapshot.find(role, name)

        try:
            nodes = await eventually(matches, 5)
        except TimeoutError:
            nodes = []
        assert len(nodes) == 1, f"{len(nodes)} of {role} {name!r} in\n{snapshot}"
        if comparisons.is_new(str(snapshot)):
            await comparisons.compare(page)
        return page.locator_from_ref(nodes[0].ref)

    return look
