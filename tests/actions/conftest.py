import pytest


@pytest.fixture
def field(page, site):
    """Load some HTML in `page` and return a locator for its `#f`."""

    async def load(html):
        await page.goto(site.page(html))
        return page.locator("#f")

    return load
