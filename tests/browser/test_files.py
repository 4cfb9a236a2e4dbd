import pytest

from cdp_client.errors import InvalidInputError, NotActionableError, ValueRejectedError
from tests.support.waiting import eventually

pytestmark = pytest.mark.anyio

REPORT = "<script>async function report(i) { hit(await i.files[0].text()) }</script>"
INPUT = "type=file onchange=report(this)"


@pytest.fixture
def note(tmp_path):
    path = tmp_path / "a nöte.txt"
    path.write_text("content")
    return path


@pytest.mark.parametrize(
    "html",
    [
        f"<input id=f {INPUT}>",
        f"<input id=f hidden {INPUT}>",
        f"<label id=f>Attach<input hidden {INPUT}></label>",
        f"<button id=f onclick=i.click()>Attach</button><input id=i hidden {INPUT}>",
        "<button id=f onclick='const i = document.createElement(`input`); i.type = `file`;"
        "i.onchange = () => report(i); i.click()'>Attach</button>",
        "<iframe src={there}/inner></iframe>",
    ],
)
async def test_the_page_gets_the_file(page, site, note, html):
    site.page(f"{REPORT}<button id=f onclick=i.click()>Go</button><input id=i {INPUT}>", "/inner")
    await page.goto(site.page(REPORT + html))
    assert (await page.locator("#f").set_input_files(note)).value == note.name
    assert await eventually(lambda: site.hits) == ["content"]


async def test_refusals_leave_the_old_file_and_an_empty_list_clears_it(page, show, note):
    await show("<input id=f type=file>")
    target = page.locator("#f")
    await target.set_state(str(note))
    for paths, error, reason in [
        (note.with_name("gone"), InvalidInputError, "does not exist"),
        ([note, note], ValueRejectedError, "takes one file"),
        (note.parent, ValueRejectedError, "not a folder"),
    ]:
        with pytest.raises(error, match=reason):
            await target.set_input_files(paths)
    assert await page.evaluate("f.files[0].name") == note.name
    await target.set_input_files([])
    assert await page.evaluate("f.files.length") == 0


async def test_a_button_that_opens_no_chooser(page, show, note):
    await show("<button>Attach</button>")
    with pytest.raises(NotActionableError, match="no file chooser"):
        await page.locator("button").set_input_files(note, timeout=1.5)
