import pytest

from cdp_client import InvalidInputError, LaunchError, launch
from cdp_client.launcher import extensions
from tests.support.launching import write_extension

pytestmark = pytest.mark.anyio


async def test_what_is_no_extension_is_refused_before_a_launch(tmp_path):
    for given, cause in [
        ([tmp_path], "no manifest"),
        ([tmp_path / "a.crx"], "not a"),
        ("a", "str"),
    ]:
        with pytest.raises(InvalidInputError, match=cause):
            async with launch(extensions=given, executable=tmp_path / "none"):
                pass


@pytest.mark.slow
async def test_an_extension_runs_in_every_context_and_a_broken_one_is_an_error(site, tmp_path):
    folder = write_extension(tmp_path / "my, extension")
    async with launch(extensions=[folder]) as browser, browser.new_context() as context:
        for owner in (browser, context):
            page = await owner.new_page(site.page("<p>Hi"))
            assert await page.evaluate("document.body.dataset.extended") == "yes"
        (broken := write_extension(tmp_path / "broken")).joinpath("mark.js").unlink()
        with pytest.raises(LaunchError, match=r"was not loaded: .*mark\.js"):
            await extensions.load_extensions(browser.session, [broken])
        listing = await (await browser.new_page(extensions.LISTING)).evaluate(
            "document.body.innerText"
        )
        with pytest.raises(LaunchError, match="did not load the extension"):
            extensions.require_listed([broken], listing)


@pytest.mark.slow
async def test_a_browser_without_the_command_gets_the_flag(site, tmp_path, monkeypatch):
    monkeypatch.setattr(extensions.extensions.LoadUnpacked, "__method__", "Extensions.unknown")
    async with launch(extensions=[write_extension(tmp_path / "mark")]) as browser:
        assert len(await browser.tabs()) == 1
        page = await browser.new_page(site.page("<p>Hi"))
        assert await page.evaluate("document.body.dataset.extended") == "yes"
