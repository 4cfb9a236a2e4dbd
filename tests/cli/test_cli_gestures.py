import pytest

from tests.actions.test_gestures import PAD


@pytest.mark.slow
def test_gestures_take_points_and_negative_offsets(attached_cdp, site):
    attached_cdp("open", site.page(PAD))
    assert "touch click 20,30" in attached_cdp("tap", "#pad", "--at", "20,30").stdout
    assert "touch 0,-50" in attached_cdp("swipe", "100,100", "up", "50").stdout
    assert "mouse -20,-10" in attached_cdp("drag-along", "#pad", "30,0", "-20,-10").stdout
