import json
import signal
import threading

import anyio
import pytest
from websockets.sync.server import serve

from cdp_client import InvalidInputError, ManifestError, export_clippi, load_manifest
from cdp_client.flows.export import export_script
from tests.cli.harness import private_cdp
from tests.flows.clippi_rules import check_for_clippi
from tests.mcp.harness import serving

pytestmark = pytest.mark.anyio

APP = """<title>Shop</title><nav><a href=/orders>Orders</a> <a href=/bye>Abmelden</a></nav><main>
<button aria-expanded=false onclick="this.ariaExpanded=menu.hidden; menu.hidden^=1">Account</button>
<div id=menu role=menu aria-label=Account hidden>
  <button role=menuitem onclick="hit('pressed')">Freeze</button>
  <button role=menuitem aria-haspopup=dialog onclick=box.showModal()>Rename</button>
</div>
<dialog id=box aria-label="New name"><input aria-label=Name value=private-value></dialog>
<form action=/hit><button aria-expanded=false>Send</button></form>
<a href=/bye style=color:#dc3545>Ezabatu</a>
<a href=/bye data-method=post>Tidy</a> <a href={there}/bye>Partner</a>
<button>Copy s3ss10n-value</button></main>"""
ORDERS = "<h1>Orders</h1><table><tr><th>Who<th>Do" + "".join(
    f"<tr><td>{who}<td><button onclick=hit('pressed')>Refund {who}</button>" for who in ("Al", "Bo")
)


async def test_a_guide_has_each_control_with_its_path_and_keeps_the_file(page, browser, site, home):
    url, path = site.page(APP), home / "guide.json"
    site.page("<script>hit('followed')</script>", "/bye")
    site.page(ORDERS, "/orders")
    own = {"id": "orders", "selector": "nav", "note": "mine"}
    path.write_text(json.dumps({"targets": [own]}))
    cookie = {"name": "id", "value": "s3ss10n-value", "domain": "127.0.0.1", "path": "/"}
    found = await browser.explore(url, path, storage_state={"cookies": [cookie], "origins": []})

    targets = {one.description: one for one in load_manifest(path).targets[1:]}
    assert set(targets) == {
        *("Orders", "Abmelden", "Account", "Send", "Tidy", "Partner", "Orders > Refund Al"),
        *("Ezabatu", "Account > Freeze", "Account > Rename", "Account > Rename > Name"),
    }
    assert (found.ended, found.warnings, site.hits) == ("finished", [], [])
    assert json.loads(path.read_text())["targets"][0] == own
    assert list(targets)[-4:] == [key for key in targets if key.startswith("Account")]
    assert "-value" not in path.read_text()
    name = targets["Account > Rename > Name"]
    assert (name.category, name.keywords) == ("New name", ["name", "new", "rename", "account"])
    menu, dialog, last = name.path
    assert menu.success_condition.aria_state.state == "expanded"
    assert dialog.success_condition.visible == last.selector
    assert last.final
    assert targets["Orders"].path[0].success_condition.url_contains == "/orders"
    assert (await page.replay(path, name.id)).ok
    exported = export_clippi(path)
    check_for_clippi(exported.manifest)
    assert not exported.left_out


async def test_what_was_not_pressed_runs_only_in_a_flow_that_is_named(page, browser, site):
    guide = (await browser.explore(site.page(ORDERS))).manifest
    with pytest.raises(InvalidInputError, match="would not press"):
        await page.replay(guide)
    with pytest.raises(InvalidInputError, match="would not press"):
        export_script(guide)
    assert (await page.validate(guide, walk=True, strict=True)).ok
    assert site.hits == []
    await page.replay(guide, "refund-al")
    assert site.hits == ["pressed"]


DISGUISED = """<script>const show = (name) => more.innerHTML = `<button>${name}</button>`</script>
<button onclick="fetch('/hit', {method: 'POST'}); this.remove()">Tidy…</button>
<button onclick="fetch('/hit', {method: 'DELETE'}); show('Undo')">Shred…</button>
<button onclick="fetch('/cat.png?do=delete'); show('Undo')">Crop…</button>
<button onclick="fetch('/seen', {method: 'POST'}); fetch('/delete.svg'); show('Zoom');
  fetch('/logout', {headers: {Purpose: 'prefetch'}})">More</button>
<p id=more>"""


async def test_a_press_that_was_kept_from_changing_something_stays_untried(browser, site):
    found = await browser.explore(site.page(DISGUISED))
    untried = {one.description: one.path[-1].untried for one in found.manifest.targets}
    assert untried == {
        **dict.fromkeys(("Tidy…", "Shred…", "Crop…", "More > Zoom"), True),
        "More": False,
    }
    assert found.blocked == {"POST": 2, "DELETE": 1, "GET": 2}
    assert ["kept back" in line for line in found.warnings] == [True] * 3


WRITER = """const write = () => {
  for (const method of ["POST", "PUT", "DELETE"]) fetch("{here}/w", {method}).catch(() => {});
  fetch("{here}/w", {method: "POST", keepalive: true}).catch(() => {});
  fetch("{there}/w", {method: "POST", headers: {"X-A": "b"}}).catch(() => {});
  navigator.sendBeacon?.("{here}/w", "beacon");
  const socket = new WebSocket("SOCKET");
  socket.onopen = () => { socket.send("write"); fetch("{here}/hit?" + self.constructor.name) };
}; write();"""
WRITING_PAGE = """<script src=/w.js></script><form id=f method=post action=/w></form>
<iframe src={there}/frame></iframe><a href=/moved>Moved</a><a href=/next ping=/w>Ping</a>
<a href=/next>Next</a><script>new Worker("/w.js"); onpagehide = write</script>
<button aria-haspopup=menu onclick="write(); window.open('/frame'); f.submit(); popup.click();
  fetch('/hit?logout'); navigator.serviceWorker.register('/w.js'); new SharedWorker('/w.js')"
>Go</button><a id=popup href=/frame target=_blank></a>"""


@pytest.mark.slow
async def test_nothing_but_reading_leaves_the_browser(page, browser, site, monkeypatch):
    written = []

    def note_messages(socket):
        written.extend(socket)

    for method in ("POST", "PUT", "DELETE", "OPTIONS"):
        handler = site.RequestHandlerClass
        monkeypatch.setattr(handler, f"do_{method}", lambda it: written.append(it.command), False)
    await page.goto(site.page("<script>localStorage.own = 1</script>", "/own"))
    tabs = await browser.tabs()
    with serve(note_messages, "127.0.0.1", 0) as sockets:
        threading.Thread(target=sockets.serve_forever, daemon=True).start()
        script = WRITER.replace("SOCKET", f"ws://127.0.0.1:{sockets.socket.getsockname()[1]}")
        site.reply("/w.js", site.expand(script), headers={"Content-Type": "text/javascript"})
        site.page("<script src=/w.js></script>", "/frame")
        site.page("<script src=/w.js></script><script>localStorage.own = 2</script><hr>", "/next")
        site.reply("/moved", status=302, headers={"Location": "/hit?sign-out"})
        found = await browser.explore(site.page(WRITING_PAGE))
    assert written == []
    assert set(site.hits) == {"Window", "DedicatedWorkerGlobalScope"}
    assert found.blocked.keys() == {"GET", "POST", "PUT", "DELETE"}
    [moved] = [target for target in found.manifest.targets if target.id == "moved"]
    assert moved.path[0].untried
    assert await browser.tabs() == tabs
    assert await page.evaluate("localStorage.own") == "1"


async def test_wrong_input_is_refused_before_anything_loads(browser, site, home):
    url, path = site.page("<script>hit('loaded')</script>"), home / "package.json"
    path.write_text('{"name": "mine"}')
    with pytest.raises(ManifestError, match=r"package\.json"):
        await browser.explore(url, path)
    for wrong in ({"depth": -1}, {"max_pages": 0}, {"max_time": 0}, {"path": path / "a.json"}):
        with pytest.raises(InvalidInputError):
            await browser.explore(url, **wrong)
    assert (path.read_text(), site.hits) == ('{"name": "mine"}', [])


def endless(site):
    for name, following in zip("abcdefgh", "bcdefghi", strict=True):
        site.page(f"<a href=/{following}>Page {following}</a>", f"/{name}")
    return f"{site.here}/a"


@pytest.mark.slow
async def test_limits_and_a_cancellation_leave_what_was_found(browser, site, home):
    url, path = endless(site), home / "guide.json"
    with anyio.CancelScope() as scope:
        await browser.explore(url, path, on_progress=lambda _: scope.cancel())
    assert [target.id for target in load_manifest(path).targets] == ["page-b"]
    found = await browser.explore(url, path, max_pages=2)
    assert (found.ended, found.found, found.added) == ("max_pages", 2, 1)
    assert (await browser.explore(url, max_time=0.2)).ended == "max_time"


@pytest.mark.slow
async def test_people_as_rows_give_one_target(browser, site):
    names = ("ada", "bo", "cy")
    for name in names:
        site.page(f"<h1>{name}</h1><button>Call</button>", f"/people/{name}")
    url = site.page("<ul>" + "".join(f"<li><a href=/people/{n}>{n}</a>" for n in names))
    assert [one.id for one in (await browser.explore(url)).manifest.targets] == ["ada", "ada-call"]


@pytest.mark.slow
def test_ctrl_c_writes_what_it_has_without_the_urls_secret(site, tmp_path):
    url = endless(site) + "?token=abc123"
    with (
        private_cdp(tmp_path) as cdp,
        cdp.start("explore", url, "--depth=9", "-o", "g.json") as run,
    ):
        assert "The start page" in run.stderr.readline()
        run.send_signal(signal.SIGINT)
        assert "It was interrupted" in run.communicate(timeout=30)[0]
    assert load_manifest(tmp_path / "g.json").start_url.endswith("token={{URL_SECRET}}")


@pytest.mark.slow
async def test_an_agent_explores_with_the_login_of_its_tab(site, tmp_path):
    url = site.page("<script>document.write(`<button>${localStorage.who}</button>`)</script>")
    async with serving("--tools", "inspect", "--allow-dir", tmp_path) as agent:
        await agent.ok("navigate", url=site.page("<script>localStorage.who='Ada'</script>", "/in"))
        assert "Found 1 control" in await agent.ok(
            "explore", url=url, output=str(tmp_path / "guide.json")
        )
    assert load_manifest(tmp_path / "guide.json").targets[0].label == "Ada"


STARTING = """<button aria-expanded=false onclick="this.ariaExpanded = true; menu.hidden = false;
  menu.innerHTML = `<button>${self.recent ?? 'Nothing yet'}</button>`">Recent</button>
<p id=menu hidden></p><script>fetch("/recent?delay=0.6").then(() => (recent = "Budget"))</script>"""


@pytest.mark.slow
async def test_a_path_is_walked_only_once_the_app_has_started(page, browser, site):
    guide = (await browser.explore(site.page(STARTING))).manifest
    assert [target.id for target in guide.targets] == ["recent", "recent-budget"]
    assert (await page.validate(guide, walk=True, strict=True)).ok
    assert (await page.replay(guide, "recent-budget")).ok
