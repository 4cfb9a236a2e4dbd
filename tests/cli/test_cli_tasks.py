"""Whole tasks through the command and one keeper."""

import json

import pytest

from tests.cli.harness import private_cdp, ref_of, until
from tests.support.chromium import running_chromium


@pytest.fixture(scope="module")
def cdp(tmp_path_factory):
    with running_chromium() as browser, private_cdp(tmp_path_factory.mktemp("tasks")) as command:
        command.env["CDP_URL"] = browser.port
        yield command


@pytest.fixture
def show(cdp, site):
    return lambda html: cdp("open", site.page(html), "--new-tab")


def value(cdp, script):
    return cdp.json("eval", script)["value"]


def test_a_form(cdp, show, tmp_path):
    show("""<form id=f><label>Sum <input name=sum></label>
        <label>Note <input name=note value=x></label>
        <input type=checkbox name=a aria-label=A><input type=checkbox name=b aria-label=B checked>
        <select name=size multiple><option>S<option>M<option>L</select>
        <input type=range name=level><input type=file name=doc></form>""")
    (tmp_path / "cv.txt").write_text("me")
    total = ref_of(cdp("snapshot").stdout, "Sum")
    assert cdp.json("fill", f"@{total}", "-5")["ref"] == total
    cdp("type", total, "-01")
    cdp("press", "Backspace")
    cdp("fill", "label=Note", "")
    cdp("check", 'checkbox "A"')
    cdp("uncheck", 'checkbox "B"')
    cdp("select", "select", "S", "L")
    cdp("set", "[name=level]", "70")
    cdp("upload", "[name=doc]", "cv.txt", cwd=tmp_path)
    assert "cv.txt" in cdp("upload", "[name=doc]", "cv.txt", status=2).stderr
    sent = value(cdp, "[...new FormData(f)].map(([k, v]) => `${k}=${v.name ?? v}`).join(' ')")
    assert sent == "sum=-5-0 note= a=on size=S size=L level=70 doc=cv.txt"


@pytest.mark.slow
def test_the_pointer(cdp, show, site):
    show("""<button onmouseenter="hit('enter')" ondblclick="hit('double')"
        onauxclick="hit(`aux ${event.button} ${event.shiftKey}`)">Go</button>
        <p id=a draggable=true>Card</p>
        <p id=b ondragover="event.preventDefault()" ondrop="hit('drop')">Done</p>
        <div style="height:5000px"></div><p id=end>End</p>""")
    cdp("hover", "button")
    cdp("dblclick", "button")
    cdp("click", "button", "--button", "middle", "--modifiers", "Shift")
    assert "not a point" in cdp.error("drag", "#a", "#b", "--at", "top", status=2)["message"]
    cdp("eval", "b.addEventListener('drop', (event) => window.droppedAt = event.offsetX)")
    cdp("drag", "#a", "#b", "--at", "30,5")
    assert cdp.json("eval", "droppedAt")["value"] == 30
    assert site.hits == ["enter", "double", "aux 1 true", "drop"]
    cdp("scroll", "down", 300)
    assert value(cdp, "scrollY") == 300
    cdp("scroll", "--target", "#end")
    assert value(cdp, "scrollY") > 4000


@pytest.mark.slow
def test_raw_input(cdp, show):
    show("""<input><script>log = [];
        for (const type of ['mousedown', 'mouseup', 'wheel'])
            addEventListener(type, e => log.push(`${type} ${e.deltaY ?? e.x} ${e.shiftKey}`))
        </script>""")
    for words in ("mouse move 300 200", "mouse down", "mouse up", "mouse wheel 0 -40"):
        cdp(*words.split())
    for words in ("keyboard down Shift", "mouse click 310 200", "keyboard up Shift"):
        cdp(*words.split(), "--no-observe")
    for words in ("focus input", "keyboard type -a", "keyboard insert é"):
        cdp(*words.split(), "--no-observe")
    assert cdp("get", "value", "input").stdout == "-aé\n"
    assert value(cdp, "log") == [
        *("mousedown 300 false", "mouseup 300 false", "wheel -40 false"),
        *("mousedown 310 true", "mouseup 310 true"),
    ]


@pytest.mark.slow
def test_reads(cdp, show, site):
    show("""<title>Shop</title><p>One</p><p>Two</p><input type=password value=hunter2 required>
        <b style="position:fixed;left:5px;top:6px;width:7px;height:8px">x</b>""")
    assert cdp("get", "title").stdout == "Shop\n"
    assert cdp.json("get", "url") == {"value": f"{site.here}/"}
    assert cdp("get", "count", "p").stdout == "2\n"
    assert cdp("get", "text", "p >> nth=1").stdout == "Two\n"
    assert cdp.json("get", "box", "b")["value"] == {"x": 5, "y": 6, "width": 7, "height": 8}
    field = cdp("get", "ref", "input").stdout.strip()
    assert cdp.json("get", "states", field)["value"]["required"] is True
    assert cdp("get", "attr", field, "type").stdout == "password\n"
    assert "hunter2" not in cdp("get", "value", field).stdout
    assert cdp("get", "attr", field, "value").stdout == "***\n"
    assert cdp("eval", "e => e.tagName", "--target", field).stdout == "INPUT\n"
    assert value(cdp, "[NaN, 'é', null]") == ["NaN", "é", None]
    assert cdp.error("get", "text", "p")["code"] == "ambiguous"
    assert cdp.error("eval", "nothing()")["code"] == "evaluation_failed"


def test_changes_are_shown(cdp, show):
    show("""<button onclick="out.append(Object.assign(document.createElement('h2'),
        {textContent: 'Row ' + ++n}))">Add</button><div id=out></div><script>n = 0</script>""")
    assert "no earlier snapshot" in cdp("snapshot", "--diff").stderr
    assert '+ heading "Row 1"' in cdp("click", "button").stdout
    assert "Row 2" not in cdp("click", "button", "--no-observe").stdout
    changes = cdp.json("snapshot", "--diff")["changes"]
    assert [change["text"][:15] for change in changes] == ['heading "Row 1"', 'heading "Row 2"']
    assert cdp("snapshot", "--diff").stdout == "Nothing changed.\n"
    cdp("open", "data:text/html,<h1>Next</h1>")
    assert cdp("snapshot", "--diff").stdout == '+ heading "Next" [level=1]\n'


@pytest.mark.slow
def test_waiting_and_history(cdp, show, site):
    site.page("<p hidden>Ready</p><p id=late></p>", "/next")
    show("<a href=/next>Next</a>")
    cdp("click", "a")
    cdp("wait", "--url", "/next")
    cdp("wait", "--load", "load")
    assert cdp.error("wait", "--text", "Ready", "--timeout", 1.5)["code"] == "not_found"
    cdp("eval", "setTimeout(() => late.textContent = 'Ready', 500)")
    cdp("wait", "--text", "Ready")
    cdp("wait", "--fn", "late.textContent == 'Ready'")
    cdp("reload")
    cdp("wait", "#late", "--state", "hidden")
    assert cdp.json("back")["url"] == f"{site.here}/"
    assert f"{site.here}/next" in cdp("forward").stdout


def test_dialogs(cdp, show, site):
    show("""<button onclick="hit(prompt('Name?'))">Ask</button>""")
    assert 'prompt dialog "Name?": dismissed' in cdp("click", "button").stdout
    cdp("click", "button", "--dialog", "accept", "--prompt-text", "Ada")
    cdp("click", "button", "--dialog", "hold")
    blocked = cdp.error("snapshot")
    assert (blocked["code"], "`cdp dialog accept`" in blocked["hint"]) == ("dialog_open", True)
    assert "accepted" in cdp("dialog", "accept", "-Bo").stdout
    done = cdp("eval", "confirm('Sure?')")
    assert (done.stdout, done.stderr) == ("false\n", 'note: confirm dialog "Sure?": dismissed\n')
    assert site.hits == ["null", "Ada", "-Bo"]


@pytest.mark.slow
def test_tabs_are_switched_and_a_closed_one_is_not_replaced(cdp, show, site):
    site.page("<title>Popup</title><button onclick='window.close()'>Bye</button>", "/popup")
    show("<title>Opener</title><button onclick=\"window.open('/popup')\">Pop</button>")
    assert "New tab" in cdp("click", "button").stdout
    [current] = [line for line in cdp("tabs").stdout.splitlines() if "[current]" in line]
    assert "Opener" in current
    assert "Popup" in cdp("tab", "/popup").stdout
    cdp("click", "button")
    until(lambda: "Popup" not in cdp("tabs").stdout)
    assert cdp.error("click", "button")["code"] == "tab_closed"
    assert cdp.error("open", "about:blank")["code"] == "tab_closed"
    assert cdp("get", "title", "--tab", "Opener").stdout == "Opener\n"


@pytest.mark.slow
def test_a_secret_is_masked_from_then_on(cdp, show):
    secret = 'Zq7 "é&/' + "k" * 90
    show(
        """<form><input name=q oninput="echo.textContent = value"></form>
        <button id=echo></button>"""
    )
    assert "not set" in cdp("fill", "input", "--env", "PW", status=2).stderr
    said = [cdp("fill", "input", "--env", "PW", env={"PW": secret})]
    assert value(cdp, "document.forms[0].q.value.length") == len(secret)
    for form in ([], ["--json"]):
        said += [
            cdp("snapshot", *form),
            cdp("hover", "#echo", *form),
            cdp("eval", "[echo.textContent, alert(echo.textContent)]", *form),
            cdp("eval", "throw new Error(echo.textContent)", *form, status=1),
        ]
    said += [cdp("press", "Enter", "--target", "input"), cdp("tabs"), cdp("get", "url", "--json")]
    for done in said:
        assert "Zq7" not in done.stdout + done.stderr
        assert "***" in done.stdout + done.stderr
    assert json.loads(said[-1].stdout)["value"].endswith("/?q=***")
    assert not [path for path in cdp.state.glob("*/*") if "Zq7" in path.read_text()]


@pytest.mark.slow
def test_a_download_that_never_begins_says_what_its_click_did(cdp, site, tmp_path):
    shown = site.page("Words", "/shown")
    html = f"<button onclick=confirm(`Sure?`)>Export</button><a href={shown} target=_blank>Get</a>"
    cdp("open", site.page(html))
    said = cdp("download", "button", f"{tmp_path}/", "--timeout", "2", status=1).stderr
    assert "Sure?" in said and "--dialog" in said
    said = cdp("download", "a", f"{tmp_path}/", "--timeout", "2", status=1).stderr
    assert "shows the file" in said
    cdp("tab-close", "/shown")
