import pytest

from tests.apps.django_admin import PASSWORD, USER, django_admin

pytestmark = pytest.mark.anyio


async def test_the_admin_is_explored_unchanged_and_its_guide_validates(browser, page, tmp_path):
    with django_admin(tmp_path) as url:
        await page.goto(url)
        await page.locator("#id_username").fill(USER)
        await page.locator("#id_password").fill(PASSWORD)
        await page.locator("[type=submit]").click()
        [database] = tmp_path.glob("*/db")
        before, login = database.read_bytes(), await page.context.storage_state()

        found = await browser.explore(f"{url}library/genre/", storage_state=login, max_pages=3)

        assert database.read_bytes() == before
        targets = {target.description.lower(): target for target in found.manifest.targets}
        assert {"log out", "add genre", "home", "drama"} <= targets.keys()
        assert "poetry" not in targets
        assert (await page.validate(found.manifest, strict=True)).ok
        longest = max(found.manifest.targets, key=lambda target: len(target.path))
        assert len(longest.path) > 1
        assert (await page.replay(found.manifest, longest.id)).ok
