import base64
import json
import re

import anyio
import pytest
import yaml

from cdp_client.mcp.tool_list import SELECTORS
from tests.mcp.harness import ref_of, serving

pytestmark = pytest.mark.anyio

FORM = """<title>Join</title><script>console.log('early bird')</script>
<label>Name <input id=name></label> <label>Note <input id=note></label>
<label><input type=checkbox id=terms onchange="more.hidden=false"> Terms</label>
<label id=more hidden>Why <input id=why></label>
<label>Size <select id=size><option>S<option>M</select></label>
<fieldset role=radiogroup aria-label=Plan><label><input type=radio name=p>Free</label>
<label><input type=radio name=p id=paid>Paid</label></fieldset>
<button onclick="hit('saved '+document.querySelector('#name').value)">Save</button>
<button onclick="document.body.insertAdjacentHTML('beforeend',
  Array.from({length:800},(_,i)=>`<p>Größe ${i} <a href=#>link ${i}</a>`).join(''))">Flood</button>
"""
# Grain, like a photograph's, makes a PNG large.
GRAINY = """<canvas id=c width=1200 height=2400></canvas><script>
const context = c.getContext("2d"), image = context.createImageData(c.width, c.height);
image.data.forEach((_, at) => (image.data[at] = 215 + Math.random() * 40));
context.putImageData(image, 0, 0)</script>"""
SECRET = "s3cr3t/Pa ss"


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("allowed")


@pytest.fixture(scope="module")
async def agent(folder):
    flags = ("--allow-dir", folder, "--secret", "PASSWORD")
    async with serving(*flags, PASSWORD=SECRET, OTHER="not for the model") as serves:
        yield serves


async def test_the_default_list_is_small_annotated_and_plain(agent):
    listed = await agent.client.list_tools()
    dumped = listed.model_dump(mode="json", by_alias=True, exclude_none=True)
    assert len(listed.model_dump_json().encode()) < 14_000
    assert not re.search(r"\$defs|anyOf|--[a-z]|`cdp ", json.dumps(dumped))
    tools = {tool.name: tool for tool in listed.tools}
    wanted = """navigate snapshot find scan pick click fill fill_form extract primary follow
        visual_scan pointer screenshot tabs dialog wait evaluate console requests
        record replay"""
    assert tools.keys() >= set(wanted.split())
    assert tools["snapshot"].annotations.read_only_hint is True
    assert tools["click"].annotations.destructive_hint is True
    assert tools["hover"].annotations.destructive_hint is False
    assert "- button (left | middle | right)" in await agent.ok("help", tool="click")
    assert "--tools raw" in await agent.fails("not_allowed", "send", method="Page.reload")
    assert "It takes target" in await agent.fails("invalid_input", "click", ref="e1")
    assert "`text` is missing" in await agent.fails("invalid_input", "fill", target="e1")
    await agent.fails("invalid_input", "click", target="e1", timeout=-1)
    await agent.fails("invalid_input", "clack")


async def test_a_days_work(agent, site, folder):
    await agent.ok("navigate", url=site.page(FORM, "/join"))
    assert "early bird" in await agent.ok("console")
    assert "/join" in await agent.ok("requests")
    shown = await agent.ok("snapshot")
    await agent.ok("record", file="flow.json")
    await agent.ok("fill", target=ref_of("Name", shown), text="Ada")
    assert "Ada" in await agent.ok("snapshot", diff=True)
    await agent.ok("click", target=ref_of("Save", shown))
    assert "Recorded 2 steps" in await agent.ok("record", stop=True)
    await agent.ok("replay", file="flow.json")
    assert site.hits == ["saved Ada"] * 2
    await agent.fails("stale_ref", "click", target=ref_of("Save", shown))

    picture = (await agent.client.call_tool("screenshot", {})).content[1]
    assert picture.mime_type == "image/png"
    assert base64.b64decode(picture.data).startswith(b"\x89PNG")
    assert [file.name for file in folder.iterdir()] == ["flow.json"]

    said = await agent.ok("fill", target="#note", secret="PASSWORD")
    assert await agent.ok("evaluate", script="note.value.length") == str(len(SECRET))
    said += await agent.ok("evaluate", script="console.log(note.value), note.value")
    said += await agent.ok("snapshot") + await agent.ok("console")
    assert "s3cr3t" not in said
    assert "PASSWORD" in await agent.fails("invalid_input", "fill", target="e1", secret="OTHER")

    with anyio.move_on_after(0.3):
        await agent.client.call_tool("click", {"target": "#never", "timeout": 60})
    assert len((await agent.ok("click", target='button "Flood"')).encode()) <= 2000
    first = await agent.ok("snapshot")
    second = await agent.ok("snapshot", page_token=re.search(r"page token (\S+)", first)[1])
    for part in (first, second):
        assert len(part.encode()) < 20_000 and yaml.safe_load(part)
    assert '"link 0"' in first and '"link 0"' not in second
    long = await agent.ok("evaluate", script="'é'.repeat(1e6)")
    assert len(long.encode()) < 20_000 and "Cut short from 2,000,002 bytes" in long


@pytest.mark.slow
async def test_a_form_is_checked_first_and_says_how_far_it_got(agent, site):
    def form(**values):
        return [{"target": f"#{name}", "value": value} for name, value in values.items()]

    await agent.ok("navigate", url=site.page(FORM))
    for code, field in (
        ("invalid_ref", {"target": "e9999", "value": "x"}),
        ("ambiguous", {"target": "input", "value": "x"}),
        ("not_actionable", {"target": 'button "Save"', "value": "x"}),
        ("value_rejected", {"target": "#note", "value": True}),
    ):
        said = await agent.fails(code, "fill_form", fields=[*form(name="Ada"), field])
        assert "Field 2 of 2" in said and "Nothing was filled" in said
    read = "[document.querySelector('#name').value, why.value, size.value, paid.checked]"
    assert json.loads(await agent.ok("evaluate", script=read)) == ["", "", "S", False]

    fields = form(name="Bo", size="XL", note="x")
    said = await agent.fails("option_not_found", "fill_form", fields=fields, timeout=3)
    assert "Done: #name. Not tried: #note." in said

    fields = form(name="Ada", terms=True, why=7, size="M")
    fields.append({"target": 'radiogroup "Plan"', "text": "Paid"})
    assert "Filled 5 fields" in await agent.ok("fill_form", fields=fields)
    assert json.loads(await agent.ok("evaluate", script=read)) == ["Ada", "7", "M", True]


async def test_a_form_fails_if_a_later_field_resets_an_earlier_one(agent, site):
    await agent.ok("navigate", url=site.page("<input id=a><input id=b oninput='a.value = ``'>"))
    fields = [{"target": "#a", "value": "Kent"}, {"target": "#b", "value": "France"}]
    said = await agent.fails("value_rejected", "fill_form", fields=fields)
    assert "Field 1 of 2" in said and "Done: #b." in said and 'now holds ""' in said
    assert "Filled 2 fields" in await agent.ok("fill_form", fields=fields[::-1])


async def test_a_form_says_which_text_was_lost_for_want_of_enter(agent, site):
    html = """<input id=a onfocus="times.hidden = false" onblur="times.hidden = true; value = ''">
    <input id=b><div id=times hidden style="position:absolute; top:40px; width:400px;
      height:200px; background:white"><div>Hour</div><div>1 2 3</div></div>"""
    await agent.ok("navigate", url=site.page(html))
    fields = [{"target": "#a", "value": "09:30"}, {"target": "#b", "value": "Ada"}]
    said = await agent.fails("value_rejected", "fill_form", fields=fields)
    assert "press Enter" in said and "later field" not in said


async def test_one_argument_makes_a_tool_stand_for_its_kin(agent, site):
    listed = {tool.name: tool for tool in (await agent.client.list_tools()).tools}
    for host, switch in SELECTORS.items():
        assert switch.argument in listed[host].input_schema["properties"]
    assert listed["tabs"].annotations.destructive_hint is True
    assert "action=new" in await agent.ok("help", tool="tabs")
    await agent.fails("invalid_input", "tabs", action="shut")
    await agent.fails("invalid_input", "navigate", url=site.here, history="back")
    await agent.fails("invalid_input", "wait", fn="document.forms[0].submit()")

    await agent.ok("navigate", url=site.page("<title>First</title>", "/first"))
    html = "<title>Kin 2</title><p ondblclick=hit('twice')>Words</p><input type=checkbox checked>"
    await agent.ok("tabs", action="new", url=site.page(f"{html}<select><option>S<option>M"))
    await agent.ok("click", target="p", double=True, observe=False)
    await agent.ok("check", target="input", checked=False, observe=False)
    await agent.ok("select", target="select", text="M", observe=False)
    read = "[document.querySelector('input').checked, document.querySelector('select').value]"
    assert json.loads(await agent.ok("evaluate", script=read)) == [False, "M"]
    assert site.hits == ["twice"]
    assert (await agent.ok("snapshot", as_text=True, diff=False)).startswith("> Words")
    await agent.ok("navigate", url=f"{site.here}/first")
    await agent.ok("navigate", history="back")
    assert "not numbered" in await agent.fails("tab_not_found", "tabs", action="close", match=2)
    await agent.ok("tabs", action="close", match="Kin")
    assert "Kin" not in await agent.ok("tabs")


@pytest.mark.slow
async def test_a_picture_too_large_as_a_png_comes_as_a_jpeg(agent, site):
    await agent.ok("navigate", url=site.page(GRAINY))
    for whole, kind in ((False, "image/png"), (True, "image/jpeg")):
        result = await agent.client.call_tool("screenshot", {"full_page": whole})
        assert [part.mime_type for part in result.content[1:]] == [kind]


@pytest.mark.slow
async def test_an_action_that_may_do_harm_comes_back_with_its_ref(agent, site):
    html = "<button onclick=\"this.after('Voided')\">Void invoice</button>"
    await agent.ok("navigate", url=site.page(html))
    left = await agent.fails("not_clicked", "primary")
    assert "Voided" not in await agent.ok("snapshot")
    assert "Voided" in await agent.ok("click", target=ref_of("Void invoice", left))


async def test_long_calls_tell_their_progress(agent, site, folder):
    async def told_by(tool, **arguments):
        async def hear(value, total, message):
            told.append((value, message))

        told = []
        await agent.client.call_tool(tool, arguments, progress_callback=hear)
        assert [value for value, _ in told] == list(range(1, len(told) + 1))
        return "\n".join(message for _, message in told)

    url = site.page(FORM, "/progress")
    await agent.ok("navigate", url=url)
    waited = await told_by("wait", text=f"No {SECRET}", timeout=1.6)
    assert waited.startswith("Waiting for ") and "No ***" in waited and SECRET not in waited
    steps = [{"action": "click", "selector": selector} for selector in ("#name", "#note")]
    flow = {"start_url": url, "targets": [{"id": "join", "label": "Join", "path": steps}]}
    (folder / "steps.json").write_text(json.dumps(flow))
    assert re.search(r"(?s)join \[1/2\].*join \[2/2\]", await told_by("replay", file="steps.json"))
