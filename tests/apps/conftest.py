import subprocess
from pathlib import Path

import pytest

from scripts.widgets import FOLDER, esbuild_command
from tests.support.waiting import eventually


@pytest.fixture(scope="session")
def bundles(tmp_path_factory):
    assert (FOLDER / "node_modules").is_dir(), "Run `make test-apps` to install the libraries."
    folder = tmp_path_factory.mktemp("bundles")
    command, environment = esbuild_command(Path(__file__).with_name("pages").iterdir(), folder)
    subprocess.run(command, env=environment, check=True)
    return folder


@pytest.fixture
def open_app(page, site, bundles):
    async def load(name):
        site.reply("/app.js", (bundles / f"{name}.js").read_bytes())
        if (styles := bundles / f"{name}.css").exists():
            site.reply("/app.css", styles.read_bytes(), headers={"Content-Type": "text/css"})
        await page.goto(
            site.page("<link rel=stylesheet href=/app.css><body><script src=/app.js></script>")
        )

    return load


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
