import pytest

from cdp_client.errors import FlowError
from tests.apps.django_admin import PASSWORD, USER, django_admin
from tests.support.person import person_at

pytestmark = pytest.mark.anyio


async def test_a_login_and_edit_replays_on_another_server(chromium, page, tmp_path):
    flow = tmp_path / "flow.json"
    with django_admin() as url:
        await page.goto(url)
        async with page.record(flow) as recorder, person_at(chromium.port, page.id) as person:
            await person.type("#id_username", USER)
            await person.type("#id_password", PASSWORD)
            await person.press("Enter")
            await person.click(".model-book th a")
            await person.click("text=Rivers")
            await person.type("#id_title", " and lakes")
            await person.click("label[for=id_in_stock]")
            await person.click("[name=_save]")
    actions = ["fill", "fill", "press", "click", "click", "fill", "check", "click"]
    assert [step.action for step in recorder.steps] == actions
    assert not recorder.warnings
    assert PASSWORD not in flow.read_text()
    secret = {"PASSWORD": PASSWORD}

    with django_admin() as url:
        await page.replay(flow, variables=secret, url=url)
        assert "“Rivers and lakes” was changed" in await page.locator(".success").inner_text()

        async def stops_at_the_list():
            await page.get_by_role("button", name="Log out").click()
            with pytest.raises(FlowError) as failure:
                await page.replay(flow, variables=secret, url=url, timeout=4)
            assert page.url.endswith("/library/book/")
            return str(failure.value)

        async def rename(old, new):
            await page.get_by_role("link", name=old, exact=True).click()
            await page.get_by_label("Title:").fill(new)
            await page.locator("[name=_save]").click()

        # No book has the recorded name now; then two have.
        assert "Nothing matches" in await stops_at_the_list()
        await rename("Mountains", "Rivers")
        await rename("Deserts", "Rivers")
        assert "matches 2" in await stops_at_the_list()
