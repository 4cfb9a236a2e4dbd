import pytest

pytestmark = pytest.mark.anyio

APP = """<script>const post = (what) => fetch(`/write?${what}`, {method: "POST"}).catch(() => {});
post("load"); onpagehide = () => navigator.sendBeacon("/write?beacon")</script>
<button aria-expanded=false onclick="this.ariaExpanded = true; menu.hidden = false; post('open')"
>Layout</button><p id=menu hidden><button onclick="hit('reset')">Reset</button></p>"""


@pytest.fixture
def written(site, monkeypatch):
    paths = []

    def note(request):
        paths.append(request.path.partition("?")[2])
        request.send_error(404)

    monkeypatch.setattr(site.RequestHandlerClass, "do_POST", note)
    return paths


@pytest.mark.slow
async def test_validating_a_guide_writes_no_more_than_exploring(page, browser, site, written):
    url = site.page(APP)
    guide = (await browser.explore(url)).manifest
    assert [target.id for target in guide.targets] == ["layout", "layout-reset"]
    await page.add_init_script("self.own = 1")
    report = await page.validate(guide, walk=True)
    assert (report.ok, report.kept_back, page.url) == (True, 2, "about:blank")
    assert "Kept back 2 requests" in str(report)
    assert (await page.validate(guide)).kept_back == 1
    for target in guide.targets:
        assert (await page.validate(guide, target.id, walk=True)).ok
    assert (written, site.hits) == ([], [])

    await page.goto(url)
    await page.evaluate("post('later')")
    assert "later" in written
    assert await page.evaluate("[own, typeof SharedWorker]") == [1, "function"]


async def test_only_the_explored_targets_of_a_file_are_kept_from_writing(
    page, browser, site, written
):
    url = site.page("""<script>const post = (what) => fetch(`/write?${what}`, {method: "POST"})
    .catch(() => {}).then(() => document.body.id = what)</script><a id=a onclick="post('x')">A</a>
    <a id=b onclick="post('y')">B</a><a id=c target=_blank href=/other>C</a>""")
    site.page("<script>setInterval(() => fetch('/write?z', {method: 'POST'}))</script>", "/other")

    def target(name, then, explored):
        step = {"selector": f"#{name}", "success_condition": {"exists": then}}
        return {"id": name, "path": [step], "explored": explored}

    targets = [target("a", "#x", True), target("c", "#c", True), target("b", "#y", False)]
    await page.goto(url)
    tabs = len(await browser.tabs())
    assert (await page.validate({"targets": targets}, walk=True)).ok
    assert (written, len(await browser.tabs())) == (["y"], tabs)
