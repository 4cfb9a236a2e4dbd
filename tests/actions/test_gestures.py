"""A gesture reaches its element and no other, says if nothing took it, and leaves no finger."""

import anyio
import pytest

from cdp_client import InvalidInputError, NotActionableError, StaleRefError
from cdp_client.actions import gesture_steps
from tests.support.waiting import eventually

pytestmark = pytest.mark.anyio

STYLE = """<style>body { margin: 0; user-select: none }
    #pad { width: 400px; height: 240px; touch-action: none }</style>"""
# It says what it made of each gesture, and keeps the fingers that are down.
PAD = f"""{STYLE}<div id=pad role=application aria-label=Pad></div><p id=said></p><script>
    down = new Map(); trail = []; let first, timer;
    const span = () => {{ const [a, b] = down.values(); return Math.hypot(a.x - b.x, a.y - b.y) }};
    const say = (text) => said.textContent = text;
    pad.onpointerdown = (e) => {{
      down.set(e.pointerId, e); trail = []; clearTimeout(timer);
      first = down.size == 2 ? span() : e;
      timer = setTimeout(() => say("held"), 300);
    }};
    onpointermove = (e) => {{
      if (!down.has(e.pointerId)) return;
      down.set(e.pointerId, e); clearTimeout(timer);
      if (down.size == 2) return say(`scale ${{(span() / first).toFixed(1)}}`);
      trail.push(`${{Math.round(e.x - first.x)}},${{Math.round(e.y - first.y)}}`);
      say(`${{e.pointerType}} ${{trail.at(-1)}}`);
    }};
    onpointerup = onpointercancel = (e) => (down.delete(e.pointerId), clearTimeout(timer));
    pad.onclick = (e) => trail.length || e.timeStamp - first.timeStamp > 300
      || say(`${{e.pointerType}} click ${{e.x}},${{e.y}}`);
    oncontextmenu = () => false</script>"""
GESTURES = {
    "touch click 200,120": lambda on: on.tap(),
    "held": lambda on: on.long_press(duration=0.5),
    "touch -90,0": lambda on: on.swipe("left", 90),
    "scale 0.5": lambda on: on.pinch(0.5),
    "mouse -20,40": lambda on: on.drag_along([(30, 0), (-20, 40)]),
    "touch 25,40": lambda on: on.drag_along([(30, 0), (25, 40)], touch=True),
}
DEVICE = "[navigator.maxTouchPoints, matchMedia('(pointer: coarse)').matches]"


@pytest.mark.slow
async def test_each_gesture_on_an_element(page, show):
    await show(PAD)
    device = await page.evaluate(DEVICE)
    for said, gesture in GESTURES.items():
        await gesture(page.locator("#pad"))
        assert await page.evaluate("[said.textContent, down.size]") == [said, 0]
    assert "30,0" in await page.evaluate("trail")
    await page.locator("#pad").swipe("right", duration=0)
    await page.locator("#pad").tap()
    assert await page.evaluate("said.textContent") == "touch click 200,120"
    assert await page.evaluate(DEVICE) == device


@pytest.mark.slow
@pytest.mark.parametrize("host", ["here", "there"])
async def test_each_gesture_in_a_frame(page, site, show, host):
    site.page(PAD, "/pad")
    await show(f"""<iframe src={getattr(site, host)}/pad width=500 height=320
        style="margin: 900px 60px"></iframe>""")
    for said, gesture in GESTURES.items():
        await gesture(page.get_by_role("application"))
        assert await page.locator("#said").inner_text() == said
    await page.get_by_role("application").swipe("left", 240)  # It ends outside the frame.
    assert await page.locator("#said").inner_text() == "touch -240,0"


async def test_a_gesture_at_a_point_goes_to_that_very_point(page, show):
    await show(PAD)
    assert (await page.touchscreen.tap(31, 47)).name == "Pad"
    assert await page.evaluate("said.textContent") == "touch click 31,47"
    await page.touchscreen.pinch(150, 100, 2)
    assert await page.evaluate("said.textContent") == "scale 2.0"
    await page.touchscreen.tap(500, 400)  # The bare page.
    with pytest.raises(InvalidInputError, match="outside the viewport"):
        await page.touchscreen.tap(-4, 9000)


async def test_a_page_that_cancels_the_touch_has_taken_the_tap(page, show):
    await show("""<button id=b onclick="clicked = 1">Go</button><script>clicked = 0;
        b.addEventListener("touchend", (e) => (e.preventDefault(), tapped = e.shiftKey))
        </script>""")
    assert (await page.locator("#b").tap(modifiers=["Shift"])).notes == []
    assert await page.evaluate("[tapped, clicked]") == [True, 0]


@pytest.mark.slow
async def test_the_browser_scrolls_and_zooms_for_a_page_that_does_not(page, show):
    await show("""<div id=list style="height: 400px; overflow: auto"><p style="height: 900px"></p>
        </div><button onclick="tapped = 1">Go</button>""")
    assert (await page.locator("#list").swipe("up", 150)).notes == ["It scrolled."]
    assert await page.evaluate("list.scrollTop") > 100
    await page.locator("button").tap()
    assert await page.evaluate("tapped")
    assert "zoomed the whole page" in str(await page.locator("#list").pinch(2))
    # The browser ignores the start of a pinch.
    assert 1.5 < await page.evaluate("visualViewport.scale") < 2.3


@pytest.mark.slow
@pytest.mark.parametrize("said", list(GESTURES)[1:])
async def test_a_gesture_that_nothing_takes(page, show, said):
    await show(f"{STYLE}<div id=pad></div>")
    with pytest.raises(NotActionableError, match=r"Nothing took the .*nothing changed"):
        await GESTURES[said](page.locator("#pad"))


@pytest.mark.slow
async def test_a_long_press_marks_a_row_and_clicks_no_menu_that_comes_up(page, show):
    await show(f"""{STYLE}<div id=pad onpointerdown="setTimeout(answer, 50)"></div>
        <button id=menu hidden style="position: fixed; inset: 0; width: 100%" onclick="clicked = 1">
        </button><script>clicked = 0; answer = () => pad.className = "chosen"</script>""")
    await page.locator("#pad").long_press(duration=0.15)
    await page.evaluate("void (answer = () => menu.hidden = false)")
    await page.locator("#pad").long_press(duration=0.15)
    assert await page.evaluate("[menu.hidden, clicked]") == [False, 0]


async def test_a_cover_that_comes_after_the_hit_test_gets_nothing(page, show, monkeypatch):
    await show(f"""{PAD}<div id=cover hidden style="position: fixed; inset: 0"></div><script>
        heard = []; for (const type of ["pointerdown", "touchstart", "touchend", "click"])
          cover.addEventListener(type, () => heard.push(type))</script>""")
    aim = gesture_steps.wait_for_click_point
    for said in list(GESTURES)[:3]:
        aimed = []

        async def aim_then_cover(element, aimed=aimed, **options):
            await page.evaluate("cover.hidden = true")
            aimed.append(await aim(element, **options))
            await page.evaluate("(hidden) => cover.hidden = hidden", len(aimed) > 1)
            return aimed[-1]

        monkeypatch.setattr(gesture_steps, "wait_for_click_point", aim_then_cover)
        await GESTURES[said](page.locator("#pad"))
        assert len(aimed) == 2
        assert await page.evaluate("[said.textContent, heard]") == [said, []]


async def test_no_finger_stays_down_after_a_cancel(page, show):
    await show(PAD)

    async def fingers_are(count):
        while await page.evaluate("down.size") != count:
            await anyio.sleep(0.01)

    with anyio.fail_after(10):
        for hold in (lambda on: on.long_press(duration=5), lambda on: on.swipe("left", duration=5)):
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(hold, page.locator("#pad"))
                await fingers_are(1)
                tasks.cancel_scope.cancel()
            await fingers_are(0)
    await page.locator("#pad").tap()
    assert await page.evaluate("said.textContent") == "touch click 200,120"


@pytest.mark.slow
@pytest.mark.parametrize("policy", ["accept", "hold"])
async def test_no_finger_stays_down_after_a_dialog(page, site, show, policy):
    await show(f"""{STYLE}<div id=pad onpointerdown="setTimeout(() => confirm('Sure?'), 50)"
        onpointerup="hit('up')" onpointercancel="hit('up')"></div>""")
    assert (await page.locator("#pad").long_press(duration=0.3, dialog=policy)).dialogs
    if policy == "hold":
        await page.dismiss_dialog()
    await eventually(lambda: site.hits)


async def test_a_page_that_a_long_press_opens_gets_none_of_it(page, site, show):
    site.page(
        """<body style="height: 100vh"><script>for (const type of ["pointerup", "touchend", "click",
        "contextmenu"]) addEventListener(type, () => hit(type))</script><button>Go</button>""",
        "/next",
    )
    await show(f"""{STYLE}<div id=pad onpointerdown="location = '/next'"></div>""")
    assert (await page.locator("#pad").long_press(duration=0.3)).navigation
    assert site.hits == []
    await page.locator("button").tap()
    await eventually(lambda: len(site.hits) == 3)


async def test_what_cannot_be_done_sends_nothing(page, show):
    await show(PAD)
    pad = page.locator_from_ref((await page.locator("#pad").hover()).ref)
    for bad in (
        lambda: pad.swipe("sideways"),
        lambda: pad.swipe("up", float("nan")),
        lambda: pad.pinch(1),
        lambda: pad.pinch("2"),
        lambda: pad.long_press(duration=800),
        lambda: pad.drag_along([]),
        lambda: pad.drag_along([(1, 2, 3)]),
        lambda: pad.drag_along([(float("inf"), 0)]),
    ):
        with pytest.raises(InvalidInputError):
            await bad()
    for too_far in (lambda: pad.swipe("left", 500), lambda: pad.drag_along([(0, -500)])):
        with pytest.raises(NotActionableError, match="viewport"):
            await too_far()
    await page.evaluate("pad.remove()")
    with pytest.raises(StaleRefError):
        await pad.tap(timeout=1)
    assert await page.evaluate("said.textContent") == ""


@pytest.mark.slow
async def test_touches_reach_the_next_page_after_a_pinch(page, site):
    for path in ("/one", "/two"):
        await page.goto(site.page(PAD, path))
        await page.locator("#pad").pinch(2)
        assert await page.evaluate("[said.textContent, down.size]") == ["scale 2.0", 0]


@pytest.mark.slow
async def test_only_a_tap_clicks(page, show):
    await show(f"""{STYLE}<button id=pad>Delete</button><script>heard = [];
        for (const type of ["click", "dblclick", "contextmenu"]) pad.addEventListener(type, (e) =>
          (heard.push(`${{type}} ${{e.x}},${{e.y}}`), pad.after(type)))</script>""")
    pad = page.locator("#pad")
    await pad.long_press(duration=0.5)
    for unheard in (
        lambda: pad.long_press(duration=0.1),
        lambda: pad.drag_along([(5, 0)], touch=True),
    ):
        with pytest.raises(NotActionableError, match="Nothing took"):
            await unheard()
    await pad.tap()
    await pad.tap()
    assert await page.evaluate("heard") == ["contextmenu 200,120", *["click 200,120"] * 2]


@pytest.mark.slow
async def test_a_swipe_does_not_go_back(page, site, show):
    await page.goto(site.page("Before", "/before"))
    await show('<div id=pad style="width: 200px; height: 200px"></div>')
    with pytest.raises(NotActionableError, match="Nothing took"):
        await page.locator("#pad").swipe("right", 900)
    assert await page.evaluate("[pad.id, document.adoptedStyleSheets.length]") == ["pad", 0]


@pytest.mark.slow
async def test_a_finger_slides_on_the_links_that_fill_a_carousel(page, show):
    await show(f"""{PAD}<script>pad.innerHTML = ["One", "Two"].map((name) =>
        `<a href=/away style="float: left; width: 50%; height: 100%">${{name}}</a>`).join("")
        </script>""")
    for said in ("touch -90,0", "scale 0.5", "touch 25,40"):
        await GESTURES[said](page.locator("#pad"))
        assert await page.evaluate("said.textContent") == said


@pytest.mark.slow
@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("setInterval(() => note.textContent = Date.now(), 900)", "touch -90,0"),
        ("setInterval(() => fetch('/news'), 900)", "touch -90,0"),
        ("pad.onmouseenter = () => note.textContent = 'A tip'", "mouse -20,40"),
    ],
)
async def test_what_a_page_does_anyway_is_no_effect(page, site, show, script, said):
    site.page("None", "/news")
    await show(f"{STYLE}<div id=pad></div><p id=note>0</p><script>{script}</script>")
    with pytest.raises(NotActionableError, match="Nothing took"):
        await GESTURES[said](page.locator("#pad"))
