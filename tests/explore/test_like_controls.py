"""Which controls are one, which are several, and what each is called."""

import pytest

from cdp_client.explore.addresses import kind_of
from cdp_client.protocol.browser import DownloadProgress

pytestmark = pytest.mark.anyio


def by_description(found):
    assert (found.ended, found.warnings) == ("finished", [])
    return {one.description: one for one in found.manifest.targets}


ICON = "<button style=width:30px;height:30px><i class='bi bi-{}'></i></button>"
ROW = f"<tr><td>{{}}<td>{ICON.format('pencil')}{ICON.format('trash')}"
ICONS = f"""<title>Mail - Example Corp</title>{ICON.format("gear")}{ICON.format("bell")}
<button>IPv4</button><button>IPv6</button><button>Windows 11</button>
<a href=/inbox>Inbox <span>3</span></a> <a href=/watchers>12</a> <a href=#c7>5 days ago</a>
<button>Your order is on its way<time>5 minutes ago</time></button>
<table><tr><th>Who<th>Do{ROW.format("Al")}{ROW.format("Bo")}</table>"""


async def test_icons_and_counts_give_labels_and_chains_that_last(page, browser, site):
    found = await browser.explore(site.page(ICONS, "/mail"), depth=0)
    targets = by_description(found)
    assert set(targets) == {
        *("Gear", "Bell", "IPv4", "IPv6", "Windows 11", "Inbox", "Watchers", "Pencil", "Trash"),
        "Your order is on its way",
    }
    assert (targets["Inbox"].category, targets["Inbox"].keywords) == ("Mail", ["inbox", "mail"])
    site.page(ICONS.replace(">3<", ">4<").replace(">12<", ">13<").replace(">5 ", ">6 "), "/mail")
    assert (await page.validate(found.manifest, walk=True, strict=True)).ok


TOOLTIPS = """<h1>Orders <span>2</span> <button>Add</button></h1>
<a href=/orders?state=open>6 Open</a> <a href=/cars/3/series>3 Series</a>
<div><input type=checkbox aria-label='Select "Tea"'></div>
<div><input type=checkbox aria-label='Select "Jam"'></div>
<h2>Sold to <a href=/ada>Ada</a></h2><p id=a hidden>Previous page<p id=b hidden>Next page</p>
<button aria-describedby=a style=padding:9px></button>
<button aria-describedby=b style=padding:9px></button>"""


async def test_tooltips_tell_buttons_apart_and_labels_leave_out_what_is_beside_them(browser, site):
    targets = by_description(await browser.explore(site.page(TOOLTIPS), depth=0))
    assert set(targets) == {
        "Add",
        "Open",
        "3 Series",
        "Ada",
        'Select "Tea"',
        "Previous page",
        "Next page",
    }
    assert (targets["Open"].category, targets["Next page"].category) == ("Orders", "Sold to Ada")


def test_random_letters_are_an_id_and_a_long_name_is_not():
    one, other = "http://a.test/view/KxTqPzRmWbNcYhGdLsVfJa", "http://a.test/view/7"
    assert kind_of(one) == kind_of(other) != kind_of("http://a.test/view/createNewUserAccount")


@pytest.mark.slow
async def test_a_sidebar_without_a_landmark_is_written_once_and_each_save_for_its_page(
    browser, site
):
    side = """<div><a href=/users>Users</a> <a href=/teams>Teams</a> <a href=/>Home</a>
    <details><summary>Tools</summary><button>Reindex</button></details></div>"""
    for name in ("users", "teams"):
        site.page(f"{side}<form><h1>{name}</h1><button>Save</button></form>", f"/{name}")
    assert set(by_description(await browser.explore(site.page(side, "/")))) == {
        *("Users", "Teams", "Home", "Tools", "Tools > Reindex", "Users > Save", "Teams > Save")
    }


@pytest.mark.slow
async def test_records_with_names_for_ids_give_their_controls_once(browser, site):
    parts = ("Code", "Issues", "Wiki", "Releases", "Activity")
    for name, extra in (("ada/engine", ""), ("bo/garden", "<button>Fork</button>")):
        links = " ".join(f"<a href=/{name}/{part.lower()}>{part}</a>" for part in parts)
        for path in (name, f"{name}/commit/7"):
            site.page(f"<h1>{name}</h1><button>Star</button>{extra}<p>{links}", f"/{path}")
    url = site.page(
        "<a href=/ada/engine/commit/7>Latest</a> <a href=/ada/engine>engine</a> "
        "<a href=/bo/garden>garden</a>"
    )
    assert set(by_description(await browser.explore(url, depth=1))) == {
        *("Latest", "Latest > Star", "engine", "engine > Star", "garden", "garden > Fork"),
        *(f"engine > {part}" for part in parts),
    }


FILTERS = """<body><script>for (const [name, value] of [["who", "mine"], ["state", "done"]]) {
  const url = new URL(location); url.searchParams.set(name, value);
  document.write(`<a href="${url}">${value}</a> `);
}</script>"""


@pytest.mark.slow
async def test_a_filter_has_a_condition_and_is_not_tried_with_each_other_one(browser, site):
    found = await browser.explore(site.page(FILTERS))
    targets = by_description(found)
    assert targets["mine"].path[0].success_condition.url_contains == "who=mine"
    assert targets["mine > done"].path[-1].untried
    assert found.pages == 3


@pytest.mark.slow
async def test_a_link_that_turns_out_to_be_a_file_saves_nothing(browser, site):
    site.reply("/report", "private", headers={"Content-Disposition": "attachment; filename=a.txt"})
    states = []
    stop = browser.session.listen(DownloadProgress, dict, lambda it: states.append(it["state"]))
    found = await browser.explore(site.page("<a href=/report>Report</a>"))
    stop()
    assert found.manifest.targets[0].path[0].untried
    assert states[-1] == "canceled"


@pytest.mark.slow
async def test_an_unread_message_is_not_opened_from_any_page(browser, site):
    lunch = "<a href=/messages/7>Lunch</a>"
    site.page(f"<button>Mark all as read</button> {lunch}", "/inbox")
    site.page("<a href=/messages/7>Are you free</a> <a href=/orders/3>Order</a>", "/recent")
    for path in ("/messages/7", "/orders/3"):
        site.page("<button>Reply</button>", path)
    found = await browser.explore(site.page("<a href=/recent>Recent</a> <a href=/inbox>Inbox</a>"))
    tried = {name for name, one in by_description(found).items() if not one.path[-1].untried}
    assert tried == {"Recent", "Inbox", "Recent > Order"}
