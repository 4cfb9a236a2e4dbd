"""Every page of the gauntlet from both sources of a snapshot, which is too long for `slow`."""

import pytest

from tests.support.compared_pages import compare_gauntlet


@pytest.mark.anyio
async def test_the_gauntlet(page, site, subtests):
    await compare_gauntlet(page, site, subtests)
