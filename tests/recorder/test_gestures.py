import pytest

from tests.actions.test_gestures import PAD
from tests.support.person import person_at
from tests.support.waiting import eventually

pytestmark = [pytest.mark.anyio, pytest.mark.slow]


async def test_a_tap_is_a_click_and_other_gestures_are_warned_of(chromium, page, show, tmp_path):
    await show(PAD)
    async with (
        person_at(chromium.port, page.id) as person,
        page.record(tmp_path / "flow.json") as recorder,
    ):
        await page.locator("#pad").tap()
        await page.locator("#pad").swipe("left", 60)
        await person.page.locator("#pad").long_press(duration=0.6)
        await person.page.locator("#pad").pinch(0.5)
        await eventually(lambda: len(recorder.warnings) >= 3)
    assert [step.action for step in recorder.steps] == ["click"]
    for words in ("A tap was recorded as a click", "A swipe could not", "A long press, or"):
        assert words in str(recorder.warnings)
