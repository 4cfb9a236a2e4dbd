import pytest

from cdp_client import InvalidRefError, StaleRefError

pytestmark = pytest.mark.anyio

CLICK = "<script>onclick = (event) => hit(event.target.id)</script>"


async def first(show, html, name=None):
    snapshot = await show(html + CLICK)
    return next(node.ref for node in snapshot.find(name=name) if node.role in ("button", "link"))


@pytest.mark.parametrize("ref", ["", "5", "e", "e0", "button", "e1 e2", "e99999999", None])
async def test_malformed_or_unissued_ref(page, ref):
    with pytest.raises(InvalidRefError, match="e12"):
        await page.locator_from_ref(ref).click()


@pytest.mark.parametrize("origin", ["here", "there"])
async def test_ref_never_reaches_the_next_document(page, site, show, origin):
    ref = await first(show, "<button id=a>Confirm</button>")
    await page.goto(getattr(site, origin) + "/")
    assert ref not in await page.snapshot()
    with pytest.raises(StaleRefError, match="new snapshot"):
        await page.locator_from_ref(ref).click()
    assert site.hits == []


async def test_ref_of_another_tab_is_refused(browser, site, show):
    ref = await first(show, "<button id=a>Confirm</button>")
    other = await browser.new_page(site.here)
    assert ref not in await other.snapshot()
    with pytest.raises(StaleRefError, match="another tab"):
        await other.locator_from_ref(ref).click()
    await other.close()


async def test_refs_are_the_same_in_every_view(page, show):
    full = await show("<main><p>Text</p><button>Go</button></main>")
    controls = await page.snapshot(interactive=True)
    assert full.find("button")[0].ref == controls.find("button")[0].ref


def rows(template, *names):
    return "".join(template.format(name=name, n=n) for n, name in enumerate(names))


DELETE = "<button id=b{n}>Delete</button>"
RECYCLED = {
    "lone list item": rows("<li><span id=n{n}>{name}</span> " + DELETE, "Ada"),
    "numbered rows": "<table>" + rows("<tr><td>{n}<td id=n{n}>{name}<td>" + DELETE, "Ada", "Cy"),
    "rows that begin alike": "<table>"
    + rows("<tr><td>Active<td id=n{n}>{name}<td>" + DELETE, "Ada", "Cy"),
    "label after the button": rows("<li>" + DELETE + "<b id=n{n}>{name}</b>", "Ada", "Cy"),
    "like divs": rows("<div><b id=n{n}>{name}</b><p>" + DELETE + "</p></div>", "Ada", "Cy"),
    "lone card": rows("<div class=card><h3 id=n{n}>{name}</h3>" + DELETE + "</div>", "Ada"),
    "actions in their own list": rows(
        "<article><h3 id=n{n}>{name}</h3><ul><li>" + DELETE + "</ul></article>", "Ada", "Cy"
    ),
    "name in the button": rows(
        "<button id=b{n}>Remove <b id=n{n}>{name}</b></button>", "Ada", "Cy"
    ),
    "list of names": rows("<li><a href=# id=n{n}>{name}</a>", "Ada", "Cy"),
}


@pytest.mark.parametrize("look_again", [False, True])
@pytest.mark.parametrize("kind", RECYCLED)
async def test_node_reused_for_another_record_is_stale(page, site, show, kind, look_again):
    ref = await first(show, RECYCLED[kind])
    await page.evaluate("n0.textContent = 'Bo'")
    if look_again:
        assert ref not in await page.snapshot()
    with pytest.raises(StaleRefError, match="Bo"):
        await page.locator_from_ref(ref).click()
    assert site.hits == []


async def test_rename_into_a_departed_siblings_name_is_stale(page, show):
    ref = await first(show, rows("<button id=b{n}>Delete invoice {name}</button>", 1, 2))
    await page.evaluate("b1.remove(); b0.textContent = 'Delete invoice 2'")
    with pytest.raises(StaleRefError, match="invoice 2"):
        await page.locator_from_ref(ref).click()


@pytest.mark.parametrize(
    ("html", "renamed"),
    [
        ("<button id=b0>Resend in 30</button>", "Resend in 29"),
        ("<button id=b0>Anything</button>", "Else"),
        ("<button id=b0>Play</button><button>Next</button>", "Pause"),
        ("<button id=b0>Add to cart</button><button>Buy</button>", "Added"),
        ("<li><a href=# id=b0>Inbox (3)</a><li><a href=#>Sent</a>", "Inbox (4)"),
        (rows("<li>{name} <button id=b{n}>Follow</button>", "Ada", "Cy"), "Following"),
        (rows("<li>{name} <button id=b{n}>Like 3</button>", "Ada", "Cy"), "Like 4"),
    ],
)
async def test_toggle_or_counter_keeps_its_ref(page, site, show, html, renamed):
    ref = await first(show, html)
    await page.evaluate("(name) => { b0.textContent = name }", renamed)
    result = await page.locator_from_ref(ref).click()
    assert (site.hits, result.name) == (["b0"], renamed)
    assert result.renamed_from


async def test_row_stays_valid_when_its_like_sibling_goes(page, site, show):
    snapshot = await show(
        rows("<div id=r{n}><b>{name}</b>" + DELETE + "</div>", "Ada", "Cy") + CLICK
    )
    await page.evaluate("r0.remove()")
    await page.locator_from_ref(snapshot.find("button")[1].ref).click()
    assert site.hits == ["b1"]


@pytest.mark.parametrize("look_again", [False, True])
async def test_redrawn_row_is_healed_wherever_it_moved(page, site, show, look_again):
    row = "<li>{name} <button id={name}>Delete</button>"
    ref = await first(show, f"<ul id=l>{rows(row, 'Ada', 'Cy')}</ul>")
    await page.evaluate("(html) => { l.innerHTML = html }", rows(row, "Cy", "Ada"))
    if look_again:
        await page.snapshot()
    result = await page.locator_from_ref(ref).click()
    assert (site.hits, result.healed) == (["Ada"], True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("<button>Go</button>" * 2, "<button>Go</button>"),
        ("<button>Go</button>", "<button>Go</button>" * 2),
    ],
)
async def test_twins_are_never_healed(page, site, show, before, after):
    ref = await first(show, f"<div id=l>{before}</div>")
    await page.evaluate("(html) => { l.innerHTML = html }", after)
    with pytest.raises(StaleRefError, match="not certain"):
        await page.locator_from_ref(ref).click()
    assert site.hits == []
