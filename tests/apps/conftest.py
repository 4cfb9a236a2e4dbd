import subprocess
from pathlib import Path

import pytest

from scripts.widgets import FOLDER, esbuild_command
from tests.apps.user import User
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


@pytest.fixture
def user(attached_cdp):
    return User(attached_cdp)


@pytest.fixture
def seen(page):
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
        return page.locator_from_ref(nodes[0].ref)

    return look
