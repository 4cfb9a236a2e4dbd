import pytest

from cdp_client import InvalidInputError, NotActionableError

pytestmark = pytest.mark.anyio

LOG = """<script>for (const type of ['click', 'dblclick', 'contextmenu', 'auxclick'])
addEventListener(type, (e) => hit(`${type} ${e.target.id}${e.shiftKey ? ' shift' : ''}`))
</script>"""
BOX = "width:120px;height:60px;margin:30px;border:1px solid"


@pytest.fixture
def load(page, site):
    return lambda html: page.goto(site.page(html))


@pytest.mark.parametrize(
    ("options", "events"),
    [
        ({"modifiers": ["Shift"]}, ["click b shift"]),
        ({"click_count": 2}, ["click b", "click b", "dblclick b"]),
        ({"button": "middle"}, ["auxclick b"]),
        ({"button": "right"}, ["contextmenu b"]),
    ],
)
async def test_buttons_and_modifiers(page, site, load, options, events):
    await load("<button id=b oncontextmenu='return false'>Go</button>" + LOG)
    await page.get_by_role("button").click(**options)
    assert site.hits[: len(events)] == events


@pytest.mark.parametrize(
    "options",
    [{"button": "fourth"}, {"modifiers": ["a"]}, {"dialog": "ok"}, {"force": True}, {"timeout": 0}],
)
async def test_wrong_options_are_refused(page, site, load, options):
    await load("<button id=b>Go</button>" + LOG)
    with pytest.raises(InvalidInputError):
        await page.get_by_role("button").click(**options)
    assert site.hits == []


@pytest.mark.parametrize(
    ("html", "reason"),
    [
        ("<fieldset disabled><button id=b>Go</button></fieldset>", "disabled"),
        ("<div aria-disabled=true><button id=b>Go</button></div>", "disabled"),
        ("<button disabled><span id=b>Go</span></button>", "disabled"),
        ("<button id=b style='pointer-events:none'>Go</button>", "pointer-events"),
        ("<button id=b style='position:fixed;left:-500px'>Go</button>", "outside the viewport"),
        ("<button id=b style='visibility:hidden'>Go</button>", "not visible"),
        ("<details><summary>More</summary><button id=b>Go</button></details>", "not visible"),
        ("<div style='height:0;overflow:clip'><button id=b>Go</button></div>", "covered|outside"),
        (
            "<button id=b>Go</button><dialog id=d>Hi</dialog><script>d.showModal()</script>",
            "dialog",
        ),
        (
            "<div id=b style='display:flex'><button style='flex:1'>A</button><button "
            "style='flex:1'>B</button></div>",
            "filled by",
        ),
    ],
)
async def test_refusal_names_the_obstacle(page, site, load, html, reason):
    await load(html + LOG)
    with pytest.raises(NotActionableError, match=reason):
        await page.locator("#b").click(timeout=1.5)
    assert site.hits == []


@pytest.mark.parametrize(
    "html",
    [
        "<fieldset disabled><legend><button id=b>Go</button></legend></fieldset>",
        "<a id=b href=# style='display:block;width:300px;height:80px;position:relative'>Open"
        "<span onclick='1' style='position:absolute;inset:10px 40px'>x</span></a>",
        "<div style='position:fixed;inset:0 0 30%;background:#eee'></div>"
        "<div style='height:2000px'></div><button id=b>Go</button><div "
        "style='height:2000px'></div>",
        "<div style='width:200px;overflow:auto'><div style='width:2000px;text-align:right'>"
        "<button id=b>Go</button></div></div>",
        "<div style='height:40px;overflow:auto'><button id=b style='height:3000px'>"
        "Go</button></div>",
        "<style>html{scroll-behavior:smooth}</style><div style='height:5000px'></div>"
        "<button id=b>Go</button>",
        "<svg width=200 height=200><circle id=b cx=100 cy=100 r=90 fill=none stroke=red "
        "stroke-width=12 /></svg>",
    ],
)
async def test_a_point_of_its_own_is_found(page, site, load, html):
    await load(html + LOG)
    await page.locator("#b").click(timeout=5)
    assert site.hits == ["click b"]


async def test_cover_that_rises_in_the_parent_gets_no_click(page, site, load):
    site.page(
        "<button onmouseenter='parent.c.hidden=false' onclick=\"hit('go')\">Go</button>", "/inner"
    )
    await load(
        "<iframe src=/inner></iframe>"
        "<div id=c hidden onmousedown=\"hit('cover')\" style='position:fixed;inset:0'></div>"
    )
    with pytest.raises(NotActionableError, match="covered"):
        await page.get_by_role("button").click(timeout=1.5)
    assert site.hits == []


async def test_element_swapped_on_hover_is_clicked_once(page, site, load):
    await load(
        "<div onmouseover=\"onmouseover=null;innerHTML='<button id=b>Go</button>'\">"
        "<button>Go</button></div>" + LOG
    )
    await page.get_by_role("button").click()
    assert site.hits == ["click b"]


async def test_hover_opens_a_menu_that_can_then_be_clicked(page, site, load):
    await load(
        "<style>a{display:none}div:hover a{display:block}</style>"
        "<div><button>Menu</button><a id=a href=#>Item</a></div>" + LOG
    )
    assert 'link "Item"' in str(await page.get_by_role("button").hover(observe=True))
    await page.get_by_role("link").click()
    assert site.hits == ["click a"]


async def test_hover_in_a_cross_site_frame(page, site, load):
    site.page("<button onmouseenter=\"hit('in')\">Go</button>", "/inner")
    await load('<div style="height:2000px"></div><iframe src="{there}/inner"></iframe>')
    await page.get_by_role("button").hover()
    assert site.hits == ["in"]


NATIVE = (
    f"""<div id=a draggable=true style="{BOX}" """
    """ondragstart="event.dataTransfer.setData('text', 'A')">A</div>"""
)
ZONE = (
    f"""<div id=z style="{BOX}" ondragover="return false" """
    """ondrop="hit(event.dataTransfer.getData('text'));return false">Z</div>"""
)


@pytest.mark.parametrize("gap", [0, 3000])
async def test_native_drag(page, site, load, gap):
    await load(f'{NATIVE}<div style="height:{gap}px"></div>{ZONE}')
    await page.locator("#a").drag_to(page.locator("#z"))
    assert site.hits == ["A"]


async def test_drop_that_is_not_taken_is_an_error(page, site, load):
    await load(f'{NATIVE}<div id=z style="{BOX}">Z</div><button id=b>Go</button>{LOG}')
    with pytest.raises(NotActionableError, match="did not accept"):
        await page.locator("#a").drag_to(page.locator("#z"))
    await page.locator("#b").click()
    assert site.hits == ["click b"]


async def test_scripted_drag(page, site, load):
    await load(
        f"""<div id=a style="{BOX}" onpointerdown="hit('down')">A</div>
        <div id=z style="{BOX}" onpointerup="hit('up')">Z</div>"""
    )
    await page.locator("#a").drag_to(page.locator("#z"))
    assert site.hits == ["down", "up"]


async def test_scroll_reports_where_it_got_to(page, load):
    await load(
        '<div id=p style="height:100px;overflow:auto"><p style="height:900px">In</div><p '
        'style="height:4000px">'
    )
    await page.get_by_text("In").scroll("down", 250)
    await page.scroll("down", 300)
    assert await page.evaluate("[p.scrollTop, scrollY]") == [250, 300]
    await page.scroll("top")
    assert "did not move" in str(await page.scroll("up"))


async def test_page_scroll_moves_the_main_pane_of_an_application(page, load):
    await load(
        '<div id=p style="position:fixed;inset:0;overflow:auto"><p style="height:9000px"></div>'
    )
    await page.scroll("down", 100)
    assert await page.evaluate("p.scrollTop") == 100


async def test_raw_mouse_and_keyboard(page, site, load):
    await load("<input id=i style='position:fixed;left:0;top:0' onwheel='hit(event.deltaY)'>" + LOG)
    await page.keyboard.down("Shift")
    await page.mouse.click(10, 10)
    await page.keyboard.press("a")
    await page.keyboard.up("Shift")
    await page.keyboard.type("bé")
    await page.keyboard.insert_text("李")
    await page.mouse.wheel(0, 40)
    assert await page.evaluate("i.value") == "Abé李"
    assert site.hits == ["click i shift", "40"]
