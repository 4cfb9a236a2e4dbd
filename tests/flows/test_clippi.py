import json

import pytest

from cdp_client import FlowError, ManifestError, export_clippi
from cdp_client.flows.export import export_script
from tests.cli.harness import private_cdp
from tests.flows.clippi_rules import IS_DONE, MATCHES, check_for_clippi
from tests.flows.support import chain, flow
from tests.mcp.harness import serving

pytestmark = pytest.mark.anyio

FORM = """<input id=topic value=Old><input id=note value=Old><input id=keys value=a>
<select id=size><option value=s>Small<option value=l>Large</select>
<button class="md:wide" onclick="hit([topic, note, keys, size].map((x) => x.value).join('|'))"
>Send</button>"""


def generated(*steps):
    """As Clippi's agent writes it: the target's selector is that of its first step."""
    path = [{"instruction": "Do it", "success_condition": {"click": True}} | one for one in steps]
    target = {"id": "t", "selector": path[0]["selector"], "path": path}
    return {"meta": {"generator": "clippi-agent/x"}, "targets": [target]}


async def test_clippis_steps_replay_and_ours_keep_their_meaning(page, site):
    manifest = generated(
        {"selector": chain(("xpath", "html/body/input[1]")), "action": "type", "input": "{{new}}"},
        {"selector": chain(("xpath", "//input[@id='note']")), "action": "clear"},
        {"selector": "#size", "action": "select", "input": "l"},
        {"selector": "#keys", "action": "press", "value": "End", "inputs": 1},
        {"selector": "#keys", "action": "type", "value": "b", "input": {"unknown": "key"}},
        {"selector": chain(("css", "button.md:wide"), ("text", "send"))},
    )
    url = site.page(FORM)
    await page.replay(manifest, url=url)
    assert site.hits == ["{{new}}||ab|l"]
    assert "fill('{{new}}')" in export_script(manifest)
    with pytest.raises(ManifestError, match=r"path\[5\]"):
        await page.replay(manifest | {"meta": {}}, url=url)


async def test_a_step_that_leaves_the_text_to_a_person_validates_but_does_not_run(page, site):
    manifest, url = generated({"selector": "#note", "action": "type"}), site.page(FORM)
    assert (await page.validate(manifest, url=url)).ok
    with pytest.raises(ManifestError, match="does not say what to type"):
        await page.replay(manifest, url=url)
    with pytest.raises(ManifestError, match="does not say what to type"):
        export_script(manifest)
    with pytest.raises(ManifestError, match=r"path\[0\].input"):
        export_script(generated({"selector": "#note", "action": "type", "input": 5}))


async def test_a_click_that_expects_a_value_says_how_to_enter_one(page, site):
    holds = {"value": {"selector": "input", "not_empty": True}}
    guide = {"targets": [{"id": "a", "path": [{"selector": "input", "success_condition": holds}]}]}
    with pytest.raises(FlowError) as raised:
        await page.replay(guide, url=site.page("<input>"), timeout=1)
    assert "only clicks" in raised.value.hint


async def test_a_targets_selector_may_be_its_first_steps(page, site):
    url = site.page(f"<a id=go href='{site.page('<button>End</button>', '/end')}'>Go</a>")
    manifest = generated({"selector": "#go"}, {"selector": "button"})
    assert (await page.validate(manifest, url=url, walk=True)).ok


async def test_an_empty_label_in_the_agents_file_is_passed_over(page, site, save):
    path = save(generated({"selector": chain(("testId", "gone"), ("aria", ""), ("css", "#note"))}))
    report = await page.validate(path, url=site.page(FORM), update=True)
    assert [check.updated for check in report.targets[0].checks] == [True]


async def test_what_the_recorder_of_clippi_notes_twice_is_done_once(page, site):
    url = site.page(f"""<label id=wrap><input type=checkbox id=gift> Wrap</label>
    <input type=checkbox id=news checked><input type=radio id=post style=display:none>
    <label for=post>Post</label>{FORM}""")

    def typed(selector, text):
        return {"selector": selector, "action": "type", "input": text}

    manifest = generated(
        *({"selector": "#wrap"}, {"selector": "#gift"}, typed("#gift", "on")),
        *({"selector": "#news"}, typed("#news", "on")),
        *({"selector": "[for=post]"}, {"selector": "#post"}, typed("#post", "on")),
        *({"selector": "#size"}, typed("#size", "l")),
        {"selector": "#note", "action": "type", "instruction": 'Type "" in the input field'},
        {"selector": "button"},
    )
    await page.replay(manifest | {"meta": {"generator": "clippi-extension/0.1.0"}}, url=url)
    assert await page.evaluate("[gift, news, post].map((x) => x.checked)") == [True, False, True]
    assert site.hits == ["Old||a|l"]


DELETE = "<button data-testid=delete data-n={}>Delete</button>"
LOOKALIKES = f"""<!doctype html>
<nav hidden><a href=/docs data-testid=docs>Docs</a><button>SAVE</button></nav>
<header id=top><a href=/docs data-testid=docs data-n=1>Docs</a></header>
<button data-n=2>Save</button><button aria-label='Say "hi"' data-n=3>x</button>
<table><tr><td>Ada<td>{DELETE.format(4)}<tr><td>Bo<td>{DELETE.format(5)}</table>
<form><input name=id type=hidden><input name=parentElement type=hidden>
<label>City <input id=":r1:" data-n=6></label></form>
<button aria-label=" Two  words" data-n=7></button><button data-n=8>Two
  lines</button><button data-n=9><b>Bold</b></button>
<button data-n=10>Go</button><button data-n=11>Go</button>
<input type=radio name=size value=s data-n=12><input type=radio name=size value=l data-n=13>
<button data-testid=plain data-n=14>Plain</button>
<button class="btn trash" data-n=15></button><button class=btn data-n=16></button>
<iframe title=Card srcdoc="<button id=pay>Pay</button><button>Save</button>"></iframe><p id=h></p>
<script>h.attachShadow({{mode: 'open'}}).innerHTML = '<button id=in>In</button>'</script>"""


async def test_every_exported_strategy_finds_its_element_alone_in_clippi(page, site):
    await page.goto(site.page(LOOKALIKES))
    targets = []
    for node in [node for node in await page.snapshot() if node.is_control]:
        element = page.locator_from_ref(node.ref)
        selector = (await element.describe()).chain.to_dict()
        targets.append(
            {"id": await element.get_attribute("data-n") or node.name, "selector": selector}
        )
    made = export_clippi({"targets": targets})
    check_for_clippi(made.manifest)
    assert [target["id"] for target in made.manifest["targets"]] == [*map(str, range(1, 17))]
    for target in made.manifest["targets"]:
        for strategy in target["selector"]["strategies"]:
            assert await page.evaluate(MATCHES, strategy) == [target["id"]], strategy
    assert (await page.validate(made.manifest, strict=True)).ok
    assert ":r1:" not in json.dumps(made.manifest)
    assert [line.partition(",")[0] for line in made.left_out] == ["Pay", "Save", "In"]
    assert all("frame or a shadow root" in line for line in made.left_out)
    assert "5, step 1: Clippi finds its element by position; give it a test id." in made.warnings
    assert "clippi" not in targets[13]["selector"] | targets[14]["selector"]


async def test_a_recording_becomes_a_guide_that_does_the_same(page, site, tmp_path):
    url = site.page("""<input aria-label=Name hidden><input aria-label=Name id=":a:">
    <label><input type=checkbox> Gift</label>
    <button aria-expanded=false onclick="this.ariaExpanded = true; rows.hidden = false">More
    </button>
    <table id=rows hidden><tr><td>Ada<td><button>Send</button><tr><td>Bo<td><button
    onclick="hit(document.getElementById(':a:').value + document.querySelector(':checked').type)"
    >Send</button></table>""")
    await page.goto(url)
    async with page.record(tmp_path / "flow.json"):
        await page.get_by_role("textbox").fill("{{x}}")
        await page.get_by_role("checkbox").check()
        await page.get_by_role("button", name="More").click()
        await page.get_by_role("button", name="Send").last.click()
    made = export_clippi(tmp_path / "flow.json")
    check_for_clippi(made.manifest)
    path = made.manifest["targets"][0]["path"]
    assert [step["action"] for step in path] == ["type", "click", "click", "click"]
    assert path[2]["success_condition"]["attribute"]["name"] == "aria-expanded"
    await page.replay(made.manifest, url=url)
    assert site.hits == ["{{x}}checkbox"] * 2


@pytest.mark.slow
async def test_clippi_skips_a_step_only_if_there_is_nothing_to_do(page, site, tmp_path):
    url = site.page("""<input aria-label='名前 "x"' value=Old autofocus>
    <input type=date aria-label=Day>
    <input type=range aria-label=Level><label><input type=checkbox checked> Gift</label>
    <p id=quiet role=switch aria-checked=false onclick="this.ariaChecked = true">Тихо</p>
    <select aria-label=Size><option>Small<option value=l>Large</select>""")
    async with page.record(tmp_path / "flow.json"):
        await page.goto(url)
        await page.get_by_label("名前").fill("New")
        await page.get_by_label("Day").fill("2030-01-02")
        await page.get_by_label("Level").fill("70")
        await page.get_by_role("checkbox").uncheck()
        await page.get_by_role("switch").check()
        await page.get_by_label("Size").select_option("Large")
    guide = export_clippi(tmp_path / "flow.json").manifest
    check_for_clippi(guide)
    *steps, choice = guide["targets"][0]["path"]
    assert (len(steps), choice["instruction"].rpartition(": ")[2]) == (5, "Large")
    await page.goto(url)
    for step in steps:
        assert not await page.evaluate(IS_DONE, step["success_condition"]), step
        await page.replay(flow(step))
        assert await page.evaluate(IS_DONE, step["success_condition"]), step
    assert export_clippi(guide).manifest == guide


def test_what_a_guide_does_less_well_is_said():
    in_row = chain(("testId", "delete"), ("role", "button", "Delete"))
    in_row["strategies"][1]["record"] = ["Bo"]
    manifest = flow(
        {"action": "goto", "value": "/orders"},
        {"selector": "[title=':visible']", "success_condition": {"visible": "#item"}},
        {"selector": in_row, "dialog": "dismiss"},
        {"selector": "li:nth-child(2) a"},
        version=1,
    )
    made = export_clippi(manifest)
    said = ("opens no page", "step 3: Clippi may take", "its dialog", "step 4: Clippi finds")
    assert all(part in line for part, line in zip(said, made.warnings, strict=True))
    opener, delete, _ = made.manifest["targets"][0]["path"]
    # Clippi would take the item for visible while its menu is hidden.
    assert opener["success_condition"] == {"click": True}
    assert delete["instruction"] == "Click 'Delete', and cancel when the browser asks"
    del manifest["version"]
    opener = export_clippi(manifest).manifest["targets"][0]["path"][0]
    assert opener["success_condition"] == {"visible": "#item"}


async def test_the_guide_of_an_explored_app_presses_no_more_than_its_source(page, site):
    source = flow({"selector": "button", "untried": True})
    source["targets"].append({"id": "open", "selector": "p", "explored": True})
    guide, url = export_clippi(source).manifest, site.page(f"{FORM}<p>More")
    assert (await page.validate(guide, url=url, walk=True)).ok
    assert (site.hits, guide["targets"][1]["explored"]) == ([], True)


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"action": "goto", "value": "/a", "selector": None}, "no goto action"),
        ({"action": "press", "value": "Enter"}, "no press action"),
        ({"tab": 1}, "one tab"),
        ({"selector": chain(("testId", "selector-needed"))}, "only by a secret"),
        ({"selector": "a:has-text('Go')"}, "none of its strategies"),
        ({"selector": "a:visible"}, "none of its strategies"),
        ({"button": "right"}, "no button"),
        ({"action": "select", "value": ["a", "b"]}, "only one option"),
        ({"selector": chain(("role", "button", "Go"), ("xpath", "//a"))}, "none of its strategies"),
        ({"selector": {"strategies": [{"type": "css", "value": "a", "record": ["Bo"]}]}}, "match"),
    ],
)
def test_a_step_that_clippi_cannot_express_is_named(step, said):
    manifest = flow({"selector": "a"}, {"selector": "b"} | step)
    manifest["targets"].append({"id": "other", "selector": "a"})
    made = export_clippi(manifest)
    [line] = made.left_out
    assert line.startswith("t, step 2 (") and said in line
    assert [target["id"] for target in made.manifest["targets"]] == ["other"]


def test_a_guide_holds_no_secret_and_keeps_its_rules_of_access():
    values = ("{{a}}", "{{b}}", "{{password}}", "")
    fills = ({"selector": "a", "action": "fill", "value": v} for v in values)
    variables = {"a": {"default": "Ada"}, "b": {"default": "hunter2", "secret": True}}
    variables["password"] = {"default": "hunter2"}
    manifest = flow(*fills, variables=variables, meta={"app_name": "Shop", "login": "hunter2"})
    access = {"conditions": "plan:pro", "on_blocked": {"message": "Upgrade"}}
    manifest["targets"][0] |= access
    guide = export_clippi(manifest).manifest
    check_for_clippi(guide)
    [target] = guide["targets"]
    steps = [(step["action"], step.get("input")) for step in target["path"]]
    assert steps == [("type", "Ada"), ("type", None), ("type", None), ("clear", None)]
    assert guide["meta"] == {"app_name": "Shop"}
    assert access.items() <= target.items()
    assert export_clippi(guide).manifest == guide


async def test_the_command_and_the_tool(sample, save, tmp_path):
    sample["targets"].append({"id": "away", "path": [{"action": "goto", "value": "/a"}]})
    path = save(sample)
    with private_cdp(tmp_path) as cdp:
        done = cdp("export", path, "--format", "clippi", status=1)
    check_for_clippi(json.loads(done.stdout))
    assert "Left out: away, step 1" in done.stderr
    async with serving("--allow-dir", tmp_path, "--tools", "all") as agent:
        asked = {"file": str(path), "format": "clippi"}
        assert json.loads(await agent.ok("export", id="archive-report", **asked))["targets"]
        assert "Left out: away, step 1" in await agent.fails("unsupported", "export", **asked)
