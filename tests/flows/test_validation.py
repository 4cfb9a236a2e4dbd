import json
import os
from xml.etree import ElementTree

import pytest

from tests.flows.support import REPORTS, chain, flow

pytestmark = pytest.mark.anyio

SPY = "<script>onclick = () => hit('click')</script>"


def statuses(report):
    return [check.status for target in report.targets for check in target.checks]


async def test_four_statuses_and_no_click(page, site):
    await page.goto(site.page("<button id=a>A</button><button>B</button><button>B</button>" + SPY))
    selectors = {
        "ok": chain(("css", "#a")),
        "drifted": chain(("testId", "a"), ("role", "button", "A")),
        "ambiguous": chain(("role", "button", "B"), ("css", "button:last-of-type")),
        "broken": chain(("testId", "<\x01&")),
    }
    document = {"targets": [{"id": key, "selector": one} for key, one in selectors.items()]}
    report = await page.validate(document, timeout=1.5)
    assert (statuses(report), report.ok, site.hits) == (list(selectors), False, [])
    suite = ElementTree.fromstring(report.to_junit())[0]
    assert (suite.get("tests"), suite.get("failures")) == ("4", "2")
    assert (await page.validate(document, "drifted")).ok
    assert not (await page.validate(document, "drifted", strict=True)).ok


async def test_later_steps_need_a_walk(page, site, sample):
    url = site.page(REPORTS)
    report = await page.validate(sample, url=url)
    assert (statuses(report), site.hits) == (["ok", "not_checked", "not_checked"], [])
    assert "1 of 3 checked" in str(report)
    report = await page.validate(sample, url=url, walk=True)
    assert (statuses(report), site.hits) == (["ok"] * 3, ["more", "archive"])


async def test_a_form_is_checked_without_its_variables(page, site):
    document = flow(
        {"selector": "#a", "action": "fill", "value": "{{name}}"},
        {"selector": chain(("testId", "go"), ("css", "#go"))},
        {"selector": chain(("testId", "next"), ("css", "button"))},
    )
    report = await page.validate(document, url=site.page("<input id=a><button id=go>Go</button>"))
    assert statuses(report) == ["ok", "drifted", "not_checked"]


async def test_a_walk_stops_where_a_condition_fails(page, site, sample):
    url = site.page(REPORTS.replace("this.ariaExpanded = true;", ""))
    report = await page.validate(sample, url=url, walk=True, timeout=3)
    assert (statuses(report), site.hits) == (["broken", "not_checked", "not_checked"], ["more"])


async def test_update_changes_the_drifted_chains_and_nothing_else(page, site, save):
    old = chain(("testId", "gone"), ("role", "button", "Save")) | {"why": 1}
    old["strategies"][1] = {"note": "é", **old["strategies"][1]}
    duplicate = chain(("testId", "gone"), ("css", "i:nth-of-type(2)"))
    step = {"z": 1, "selector": old, "success_condition": {"visible": old}}
    targets = [{"id": "a", "path": [step], "selector": old}, {"id": "b", "selector": duplicate}]
    document = {"x": [1], "targets": targets, "$schema": "s"}
    path = save(document)
    path.chmod(0o640)
    await page.goto(site.page("<button data-testid=save>Save</button><i>x</i><i>x</i>"))
    report = await page.validate(path, update=True)
    assert [target.checks[0].updated for target in report.targets] == [True, False]
    written = json.loads(path.read_text(encoding="utf-8"))
    new = written["targets"][0]["selector"]["strategies"]
    assert new[:2] == [{"type": "testId", "value": "save"}, old["strategies"][1]]
    old["strategies"] = new
    assert json.dumps(written) == json.dumps(document)
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o640
    assert statuses(await page.validate(path)) == ["ok", "drifted"]


MENU = """<button id=menu onclick="hit('menu'); box.hidden ^= 1">Menu</button>
<p id=box hidden><button id=a>A</button><button id=b>B</button></p>
<script>const now = new XMLHttpRequest();
now.open("GET", "/hit?load", false); now.send()</script>"""


def targets_at(url, *paths, untried=True):
    def steps(path):
        *openers, last = ({"selector": one} for one in path.split())
        return [*openers, last | {"untried": untried and path != "#menu"}]

    targets = [
        {"id": f"t{n}", "path": steps(path), "explored": untried} for n, path in enumerate(paths)
    ]
    return {"start_url": url, "targets": targets}


async def test_targets_share_a_page_and_what_exploring_opened_but_no_other_step(page, site):
    url, paths = site.page(MENU), ("#menu", "#menu #a", "#menu #b")
    assert (await page.validate(targets_at(url, *paths))).ok
    assert site.hits == ["load"]
    site.hits.clear()
    report = await page.validate(targets_at(url, *paths), walk=True)
    assert (statuses(report), site.hits) == (["ok"] * 5, ["load", "menu"])
    site.hits.clear()
    assert (await page.validate(targets_at(url, *paths[:2], untried=False), walk=True)).ok
    assert site.hits == ["load", "menu"] * 2


async def test_a_miss_on_a_used_page_is_tried_on_a_new_one_once(page, site):
    guide = targets_at(site.page(MENU), "#menu", "#gone #a", "#gone #b")
    guide["targets"][0]["path"][0]["untried"] = True
    report = await page.validate(guide, walk=True, timeout=1)
    assert statuses(report) == ["ok", *["broken", "not_checked"] * 2]
    assert site.hits == ["load", "load"]
