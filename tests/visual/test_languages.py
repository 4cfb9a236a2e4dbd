import json
from pathlib import Path

import pytest

from cdp_client import InvalidInputError, UnsupportedError
from tests.cli.harness import private_cdp
from tests.mcp.harness import ref_of, serving

BOARD = Path(__file__).with_name("board.html").read_text()
THINGS = [
    ["title", "Список заказов", 100, 30, "text"],
    ["save", "Сохранить", 100, 100],
    ["delete", "Удалить", 300, 100],
    ["export", "Export", 100, 200],
]
NAMES = ["Сохранить", "Удалить", "Export", "Список заказов"]
DRAWN = f"{BOARD}<script>draw({json.dumps(THINGS)})</script>"


@pytest.mark.anyio
async def test_russian_is_read_and_its_ref_follows_it(page, show):
    await show(DRAWN)
    with pytest.raises(InvalidInputError, match="not read in the language en") as refused:
        await page.visual_scan(pattern="Удалить")
    assert "such as ru" in refused.value.hint
    items = (await page.visual_scan(language="ru")).items
    assert [item.name for item in items] == NAMES
    await page.evaluate("things[2][2] = 360, things[2][3] = 180, draw(things)")
    await page.locator(items[1].ref).click()
    assert await page.evaluate("hits") == ["delete"]


@pytest.mark.anyio
async def test_letters_of_another_script_are_not_passed_off_as_latin(page, show):
    more = [["no", "Нет", 300, 200], ["order", "Заказ 42", 300, 30, "text"]]
    await show(f"{BOARD}<script>draw({json.dumps(THINGS + more)})</script>")
    seen = await page.visual_scan()
    assert [item.name for item in seen.items if item.name] == ["Export"]
    assert "could not be read: 5" in str(seen)


@pytest.mark.anyio
@pytest.mark.parametrize("lang", ["ru-RU", "uz-Cyrl"])
async def test_the_pages_own_language_is_the_default(page, show, lang):
    await show(f"{DRAWN}<script>document.documentElement.lang = '{lang}'</script>")
    assert [item.name for item in (await page.visual_scan()).items] == NAMES


@pytest.mark.anyio
async def test_a_word_that_looks_the_same_in_two_scripts_is_found_by_either(page, show):
    await show(f"{BOARD}<script>draw([['ok', 'OK', 100, 100]])</script>")
    for word in ("OK", "\N{CYRILLIC CAPITAL LETTER O}\N{CYRILLIC CAPITAL LETTER KA}"):
        assert (await page.visual_scan(pattern=word, language="ru")).total == 1


@pytest.mark.anyio
async def test_a_missing_language_says_how_to_install_it(page, show, monkeypatch, tmp_path):
    await show(f"{DRAWN}<script>document.documentElement.lang = 'ru'</script>")
    for unknown in ("klingon", "", 3):
        with pytest.raises(InvalidInputError, match="not a language"):
            await page.visual_scan(language=unknown)
    for variable, given in [("TESSDATA_PREFIX", "RU"), ("PATH", None)]:
        monkeypatch.setenv(variable, str(tmp_path))
        with pytest.raises(UnsupportedError, match="not installed") as refused:
            await page.visual_scan(language=given)
        assert "apt-get install tesseract-ocr tesseract-ocr-rus" in refused.value.hint
    pointed = await page.pointer(140, 160)
    assert not pointed.name
    await page.locator(pointed.ref).click()
    assert await page.evaluate("hits") == ["save"]
    assert (await page.visual_scan(pattern="Export", language="en")).total == 1


def test_the_command_line(site, tmp_path):
    with private_cdp(tmp_path) as cdp:
        cdp("open", site.page(DRAWN))
        seen = cdp.json("visual-scan", "--language", "ru")
        assert [item["name"] for item in seen["items"]] == NAMES


@pytest.mark.anyio
async def test_an_agent_names_the_language(site):
    async with serving() as agent:
        await agent.ok("navigate", url=site.page(DRAWN))
        seen = await agent.ok("visual_scan", language="ru")
        await agent.ok("click", target=ref_of("Удалить", seen))
        assert "delete" in await agent.ok("evaluate", script="hits")
