import pytest

pytestmark = pytest.mark.anyio


@pytest.fixture
async def editor(page, open_app):
    await open_app("quill")
    [node] = [node for node in await page.snapshot() if "editable" in node.states]
    return page.locator_from_ref(node.ref)


@pytest.mark.parametrize("text", ["New text", "One\nTwo\n\nFour", "<b>&amp; é 😀", ""])
async def test_fill_replaces_everything(page, editor, text):
    assert (await editor.fill(text)).value == text
    assert await page.evaluate("quill.getText()") == text + "\n"


async def test_typing_adds_to_the_end(page, editor):
    await editor.type(" more\nAnother")
    assert await page.evaluate("quill.getText()") == "First draft\nAn item more\nAnother\n"


async def test_the_toolbar(page, seen, editor):
    await editor.clear()
    await editor.type("Plain ")
    await (await seen("button", "italic")).check()
    await editor.type("slanted")
    assert await page.evaluate("quill.root.innerHTML") == "<p>Plain <em>slanted</em></p>"
    await editor.press("Control+a")
    await (await seen("button", "bold")).click()
    assert await page.evaluate("quill.getFormat(0, 13).bold") is True
