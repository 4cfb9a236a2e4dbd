import json
import os
import signal
from pathlib import Path

import pytest

from cdp_client import connect
from cdp_client.errors import CdpError, FlowError, InvalidInputError
from tests.actions.test_editors import EDITOR
from tests.support.chromium import running_chromium
from tests.support.person import Person, person_at
from tests.support.waiting import eventually

pytestmark = pytest.mark.anyio

INVOICES = Path(__file__).parents[2] / "examples" / "invoices"


@pytest.fixture
async def person(chromium, page):
    async with person_at(chromium.port, page.id) as someone:
        yield someone


@pytest.fixture
def flow(tmp_path):
    return tmp_path / "flow.json"


def name_in(step):
    return step.chain and next((s.name for s in step.chain.strategies if s.type == "role"), None)


def outline(recorder):
    return [(step.action, name_in(step), step.value) for step in recorder.steps]


def saved_steps(flow):
    return json.loads(flow.read_text())["targets"][-1]["path"] if flow.exists() else []


async def replays_alike(page, site, flow, **variables):
    recorded, site.hits[:] = list(site.hits), []
    await page.goto("about:blank")
    await page.replay(flow, variables=variables, timeout=5)
    await eventually(lambda: len(site.hits) >= len(recorded))
    assert site.hits == recorded


@pytest.mark.slow
async def test_a_redesign_is_survived_and_a_missing_or_doubled_target_is_not_guessed(
    page, site, person, flow
):
    site.reply("/app.js", (INVOICES / "app.js").read_text())
    await page.goto(site.page((INVOICES / "before.html").read_text()))
    async with page.record(flow) as recorder:
        await person.click("[data-testid=edit-2]")
        await person.type("[name=note]", "By {{wire}}")
        await person.click("text=Paid")
        await person.click("text=Save")
    assert [step.instruction for step in recorder.steps] == [
        "Click the 'Edit' button in 'Globex'",
        "Fill in the 'Note' field",
        "Check the 'Paid' checkbox",
        "Click the 'Save' button",
    ]
    assert [step.get("success_condition") for step in saved_steps(flow)] == [
        {"visible": {"strategies": [{"type": "role", "value": "dialog", "name": "Edit invoice"}]}},
        None,
        None,
        {"url_contains": "#/saved"},
    ]

    after = (INVOICES / "after.html").read_text() + "<script>onclick = () => hit('click')</script>"
    site.page(after, "/new")
    await page.replay(flow, url=site.there + "/new")
    assert await page.get_by_role("status").inner_text() == "Globex is paid: By {{wire}}"

    site.hits.clear()
    for old, new, why in (
        ("Globex", "Hooli", "Nothing matches"),
        ("Initech", "Globex", "matches 2"),
    ):
        url = site.page(after.replace(old, new), f"/{new}")
        with pytest.raises(FlowError, match=why):
            await page.replay(flow, url=url, timeout=1)
    assert site.hits == []


async def test_a_field_is_prefilled_if_it_had_text_before_the_first_key(page, site, person, flow):
    await page.goto(site.page("<input id=old value=Old><input id=new>"))
    async with page.record(flow) as recorder:
        await person.click("#old", click_count=3)
        await person.press("Backspace", "a", "Tab", "b", "c")
    assert [(step.value, step.prefilled) for step in recorder.steps] == [("a", True), ("bc", False)]


async def test_a_form_and_its_password(page, site, person, flow, tmp_path):
    site.page("<h1>In</h1><button onclick=hit('hi')>Hello s3cret word</button>", "/home/8841")
    form = """<form action=/home/8841 onsubmit="hit([...new FormData(this).values()]
        .map(v => v.name ?? v))">
        <label>User <input name=u></label> <label>Password <input name=p type=password></label>
        <button type=button onclick="p.type='text'">Show</button>
        <label>Bio <textarea name=b></textarea></label>
        <label>Plan <select name=s><option>Free<option value=2>Pro<option>Team</select></label>
        <label>Photo <input type=file name=f></label> <button>Sign in</button></form>"""
    (photo := tmp_path / "me.txt").write_text("me")
    await page.goto(site.page(form))
    async with page.record(flow) as recorder:
        await person.type("[name=u]", "adx")
        await person.press("Backspace", "a", "Tab", "s", "3")
        await person.click("text=Show")
        await person.type("[name=b]", "one\ntwo")
        await person.press("Tab", "ArrowDown", "ArrowDown")
        await person.page.locator("[name=f]").set_input_files(photo)
        await person.click("[name=p]", click_count=3)
        await person.page.keyboard.type("s3cret word")
        await person.press("Enter")
        await person.click("button")
    assert outline(recorder)[:-1] == [
        ("fill", "User", "ada"),
        ("fill", "Password", "{{PASSWORD}}"),
        ("click", "Show", None),
        ("fill", "Bio", "one\ntwo"),
        ("select", "Plan", "Team"),
        ("upload", "Photo", "{{FILE}}"),
        ("fill", "Password", "{{PASSWORD_2}}"),
        ("press", "Password", "Enter"),
    ]
    assert "s3cret" not in flow.read_text() + str(recorder.warnings)
    assert "8841" not in flow.read_text()
    assert recorder.manifest.variables["PASSWORD"].secret
    assert "needs a selector" in recorder.warnings[0]

    document = json.loads(flow.read_text())
    document["targets"][0]["path"].pop()
    flow.write_text(json.dumps(document))
    site.hits.remove("hi")
    await replays_alike(page, site, flow, PASSWORD="s3", PASSWORD_2="s3cret word", FILE=str(photo))


@pytest.mark.slow
async def test_names_are_the_browsers_from_before_the_click(page, site, person, flow):
    style = "<style>.x::before{content:'Go '}</style>"
    site.page(style + "<button class=x onclick=hit(4)>last</button>", "/next")
    html = """<button class=x onclick="hit(1);this.textContent='done'"><span>one</span></button>
        <button class=x onpointerdown="hit(2);this.remove()">two</button><br>
        <button aria-expanded=false onclick="hit(3);this.ariaExpanded=true">More</button>
        <a class=x href=/next>on</a>"""
    await page.goto(site.page(style + html))
    async with page.record(flow) as recorder:
        for target in ("span", "text=two", "text=More", "a", "button"):
            await person.click(target)
    assert [name for _, name, _ in outline(recorder)] == [
        "Go one",
        "Go two",
        "More",
        "Go on",
        "Go last",
    ]
    assert saved_steps(flow)[2]["success_condition"]["aria_state"]["state"] == "expanded"
    assert saved_steps(flow)[3]["success_condition"] == {"url_contains": "/next"}
    await replays_alike(page, site, flow)


@pytest.mark.slow
async def test_frames_tabs_and_the_address_bar(page, site, person, flow):
    site.page("<button onclick=hit(location.hostname)>Pay</button>", "/inner")
    site.page(
        "<button onclick=hit('top')>Pay</button><a href=/inner target=_blank>Terms</a>"
        "<iframe title=Near src=/inner></iframe><iframe title=Far src={there}/inner></iframe>",
        "/frames",
    )
    await page.goto(site.page("<p>Start"))
    async with page.record(flow) as recorder:
        await person.page.goto(site.here + "/frames")
        for frame in ("Near", "Far"):
            await person.page.locator(f"[title={frame}]").get_by_role("button").click()
        [tab] = (await person.click("a")).new_tabs
        popup = Person(person.browser, await person.browser.page(tab.id))
        await popup.click("button")
        await popup.page.close()
        await person.page.get_by_role("button").first.click()
    assert [(step.action, step.tab) for step in recorder.steps] == [
        ("goto", 0),
        *[("click", 0)] * 3,
        ("click", 1),
        ("click", 0),
    ]
    assert recorder.steps[0].value == "/frames"
    assert site.hits == ["127.0.0.1", "localhost", "127.0.0.1", "top"]
    await replays_alike(page, site, flow)
    await (await person.browser.page(site.here + "/inner")).close()


async def test_history_an_editor_and_a_button_that_asks_for_files(page, site, person, flow):
    html = """<button onclick="history.pushState(0,'','/inner');hit('in')">Inner</button>
        <div contenteditable role=textbox aria-label=Text onblur=hit(this.innerText)></div>
        <input type=file hidden id=f onchange=hit(f.files[0].name)>
        <button onclick=f.click()>Attach</button>"""
    await page.goto(site.page(html))
    async with page.record(flow) as recorder:
        await person.click("text=Inner")
        await person.page.go_back()
        await person.type("[contenteditable]", "a\nb")
        await person.page.get_by_text("Attach").set_input_files(__file__)
    assert outline(recorder) == [
        ("click", "Inner", None),
        ("goto", None, "/"),
        ("fill", "Text", "a\nb"),
        ("upload", "Attach", "{{FILE}}"),
    ]
    await replays_alike(page, site, flow, FILE=__file__)


async def test_hovers_dialogs_and_keys(page, site, person, flow):
    html = """<style>li ul{display:none} li:hover ul{display:block}</style>
        <nav><ul><li><a href=#>File</a><ul><li><button onclick=hit('export')>Export</button></ul>
        </ul></nav><main><button onclick="hit(prompt('Name?'))">Rename</button>
        <button onclick="hit(confirm('Sure?'))">Delete</button>
        <button ondblclick=hit('twice')>Open</button></main>
        <script>onkeydown = (e) => /^(k|Escape)$/.test(e.key) && hit(e.key)</script>"""
    await page.goto(site.page(html))
    async with page.record(flow) as recorder:
        await person.point("text=File")
        await person.click("text=Export")
        await person.point("text=Rename")
        await person.click("text=Rename", dialog="accept", prompt_text="Q3")
        await person.click("text=Delete", dialog="dismiss")
        await person.click("text=Open", click_count=2)
        await person.press("Control+k", "Escape")
    assert outline(recorder) == [
        ("hover", "File", None),
        ("click", "Export", None),
        ("click", "Rename", None),
        ("click", "Delete", None),
        ("dblclick", "Open", None),
        ("press", "Open", "Control+k"),
        ("press", None, "Escape"),
    ]
    assert site.hits == ["export", "Q3", "false", "twice", "k", "Escape"]
    await replays_alike(page, site, flow)


@pytest.mark.slow
@pytest.mark.parametrize("anyio_backend", ["asyncio", "trio"])
async def test_our_own_actions_are_one_step_each(page, site, flow):
    site.page("<h1>Done</h1>", "/done")
    url = site.page(
        """<label>Key <input id=key></label><label>City <input id=city></label>
        <label><input type=checkbox id=agree> Agree</label><button disabled>Never</button>
        <button role=combobox aria-label=Size id=size aria-controls=list aria-expanded=false
          onclick="list.hidden=false;this.ariaExpanded=true">None</button>
        <ul role=listbox id=list hidden onclick="size.textContent=event.target.textContent;
          this.hidden=true;size.ariaExpanded=false"><li role=option>Small<li role=option>Large</ul>
        <a href=/done onclick="hit([key.value,city.value,agree.checked,size.textContent])">Send</a>
        """
    )
    await page.goto(site.there + "/done")
    async with page.record(flow) as recorder:
        await page.goto(url)
        await page.get_by_label("Key").fill("tok-123", secret=True)
        await page.get_by_label("City").fill("Os")
        await page.get_by_label("City").type("lo")
        await page.get_by_label("Agree").set_state(True)
        with pytest.raises(CdpError):
            await page.get_by_text("Never").click(timeout=0.3)
        await page.get_by_label("Size").select_option(index=1)
        await page.get_by_text("Send").click()
    assert outline(recorder) == [
        ("fill", "Key", "{{KEY}}"),
        ("fill", "City", "Oslo"),
        ("check", "Agree", True),
        ("select", "Size", "Large"),
        ("click", "Send", None),
    ]
    assert recorder.manifest.start_url == url
    assert saved_steps(flow)[-1]["success_condition"] == {"url_contains": "/done"}
    await replays_alike(page, site, flow, KEY="tok-123")


async def test_the_page_sees_nothing_and_nothing_is_left(page, site, person):
    look = "Object.getOwnPropertyNames(window).join() + document.documentElement.outerHTML"
    await page.goto(site.page("<button>One</button>"))
    before = await page.evaluate(look)
    async with page.record() as recorder:
        await person.click("button")
        assert await page.evaluate(look) == before
        with pytest.raises(InvalidInputError, match="already"):
            async with page.record():
                pass
    await person.click("button")
    await page.reload()
    await page.locator("button").click()
    assert outline(recorder) == [("click", "One", None)]
    window = await page.session.send_raw("Runtime.evaluate", {"expression": "window"})
    listeners = await page.session.send_raw(
        "DOMDebugger.getEventListeners", {"objectId": window["result"]["objectId"]}
    )
    assert listeners == {"listeners": []}


async def test_an_existing_manifest_gains_a_target(page, site, flow):
    old = {"id": "flow", "selector": "#a", "conditions": "plan:pro"}
    flow.write_text(json.dumps({"mine": [1], "targets": [old]}))
    await page.goto(site.page("<button>One</button>"))
    for path, options in ((flow, {"id": "flow"}), (flow / "x.json", {}), (flow.parent, {})):
        with pytest.raises(InvalidInputError):
            async with page.record(path, **options):
                pass
    with pytest.raises(KeyError):
        async with page.record(flow):
            await page.locator("button").click()
            flow.write_text(json.dumps(json.loads(flow.read_text()) | {"mine": [1, 2]}))
            await page.locator("button").click()
            raise KeyError
    document = json.loads(flow.read_text())
    assert (document["mine"], document["targets"][0]) == ([1, 2], old)
    assert [len(target.get("path", ())) for target in document["targets"]] == [0, 2]
    assert "start_url" not in document
    assert [document["targets"][1][key] for key in ("id", "start_url")] == ["flow-2", page.url]


async def test_a_dying_browser_loses_no_half_typed_text(site, flow):
    with running_chromium() as chromium:
        async with connect(chromium.port) as browser:
            page = await browser.new_page(site.page("<input aria-label=Title>"))
            async with page.record(flow) as recorder:
                await Person(browser, page).type("input", "Half a")
                await eventually(lambda: [s.get("value") for s in saved_steps(flow)] == ["Half a"])
                os.kill(chromium.pid, signal.SIGKILL)
                await recorder.wait_until_ended()
    assert [step["value"] for step in saved_steps(flow)] == ["Half a"]


async def test_a_part_of_an_editors_text_never_becomes_a_fill(page, site, person, flow):
    await page.goto(site.page(EDITOR + "<script>draw('line\\n'.repeat(20) + 'end')</script>"))
    async with page.record(flow) as recorder:
        await page.get_by_role("textbox").type("a")
        await person.page.keyboard.type("b")
    assert outline(recorder) == [("type", "Source", "a")]
    assert any("shows only a part" in warning for warning in recorder.warnings)
