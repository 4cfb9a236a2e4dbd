import sys

import anyio
import pytest

from cdp_client import CdpTimeoutError, InvalidInputError, ScorerError, register_scorer
from cdp_client.ranking.candidate import Candidate, Signals
from cdp_client.ranking.rank import rank
from cdp_client.ranking.scorers import RankingMode, find_mode
from cdp_client.tab.deadline import start_deadline
from cdp_client.util.geometry import Box
from tests.cli.harness import private_cdp
from tests.mcp.harness import serving

pytestmark = pytest.mark.anyio

PAGE = """<main><button>Save</button> <button>Edit</button></main>
<footer><a href=/jobs>Jobs</a> <button>Edit</button></footer>"""
SAVE = Candidate("e1", "button", "Save", Box(0, 0, 9, 9), Signals(1, 1, 0, 0.5))


async def ranked(candidates, mode, timeout=None):
    with start_deadline("The scan", timeout, 30) as deadline:
        return await rank(candidates, mode, deadline)


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "packages"
    info = folder / "site_order-1.0.dist-info"
    info.mkdir(parents=True)
    (folder / "site_order.py").write_text(
        "def links(one): return float(one.role == 'link')\n"
        "def faulty(one): raise KeyError('oops')\n"
        "number = 3\n"
    )
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: site-order\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text(
        "[cdp_client.scorers]\nlinks = site_order:links\nsemantic = site_order:faulty\n"
        "faulty = site_order:faulty\nbroken = no_such_module:x\nnumber = site_order:number\n"
    )
    monkeypatch.syspath_prepend(folder)
    monkeypatch.delitem(sys.modules, "site_order", raising=False)
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=";" if sys.platform == "win32" else ":")


async def test_a_program_adds_a_mode_or_replaces_one(page, show):
    async def low_on_the_page(one):
        return 1 if "contentinfo" in one.inside else 0

    await show(PAGE)
    assert not await page.pick("Edit")
    for name in ("footer", "semantic"):
        register_scorer(name, low_on_the_page)
        try:
            found = await page.scan(ranking_mode=name)
            picked = await page.pick("Edit", ranking_mode=name)
        finally:
            register_scorer(name, None)
        assert [item.name for item in found.items] == ["Jobs", "Edit", "Save", "Edit"]
        assert (found.ranking_mode, picked.ref) == (name, found.items[1].ref)
    assert (await page.scan()).items[0].name == "Save"
    with pytest.raises(InvalidInputError, match="not a ranking mode"):
        await page.scan(ranking_mode="footer")


@pytest.mark.parametrize("answer", [None, "1", float("nan"), float("inf"), -0.1, 2, [1], 1j])
async def test_what_is_no_score_is_refused(answer):
    with pytest.raises(ScorerError, match=r'"odd" returned .* for button e1, not a number'):
        await ranked([SAVE], RankingMode("odd", lambda one: answer))


async def test_the_least_difference_in_a_plug_ins_scores_counts():
    scores = iter([0.0001, 0.0002])
    order = await ranked([SAVE, SAVE], RankingMode("fine", lambda one: next(scores)))
    assert [index for index, _ in order] == [1, 0]


async def test_a_timeout_names_the_scorer_that_took_the_time():
    with pytest.raises(CdpTimeoutError, match='the scorer "stuck" had not finished'):
        await ranked([SAVE], RankingMode("stuck", lambda one: anyio.sleep_forever()), 0.01)


async def test_an_installed_package_adds_modes(package):
    assert await ranked([SAVE], find_mode("links")) == [(0, 0)]
    assert (await ranked([SAVE], find_mode("semantic")))[0][1] > 0.5
    for name, cause in [("faulty", "KeyError"), ("broken", "no_such"), ("number", "not a func")]:
        with pytest.raises(ScorerError, match=cause):
            await ranked([SAVE], find_mode(name))
    with pytest.raises(InvalidInputError, match="Did you mean links"):
        find_mode("link")
    with pytest.raises(InvalidInputError, match="a name and a function"):
        register_scorer("links", 3)


@pytest.mark.slow
def test_the_command_line_uses_an_installed_mode(package, site, tmp_path):
    with private_cdp(tmp_path) as cdp:
        cdp("open", site.page(PAGE))
        assert cdp.json("scan", "--ranking-mode", "links")["items"][0]["name"] == "Jobs"
        assert "KeyError" in cdp("scan", "--ranking-mode", "faulty", status=1).stderr
        assert "links" in cdp("scan", "--ranking-mode", "best", status=2).stderr


@pytest.mark.slow
async def test_an_agent_uses_an_installed_mode(package, site):
    async with serving() as agent:
        await agent.ok("navigate", url=site.page(PAGE))
        listed = await agent.ok("scan", ranking_mode="links")
    assert listed.index("Jobs") < listed.index("Save")
