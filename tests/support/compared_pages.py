"""The pages on which both sources of a snapshot are compared, in Chromium and in the hosts."""

import tomllib
from pathlib import Path

from tests.gauntlet.play import cases
from tests.support.both_sources import assert_same_answer
from tests.support.random_pages import LivelyPage

MARKUP = tomllib.loads(Path(__file__).with_name("markup.toml").read_text(encoding="utf-8"))
# Something on these changes the tree far from where it is, so the walk must give way.
LEFT_TO_THE_BROWSER = {
    "aria_hidden_once_focused",
    "aria_hidden_with_the_focus",
    "aria_owns",
    "design_mode",
    "disabled_by_internals",
    "empty_closed_shadow_root",
    "empty_declared_shadow_root",
    "hidden_by_internals",
    "image_map",
    "masked_words",
    "modal_dialogs",
    "shown_source",
}
_DOT = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><circle r="9"/></svg>'


async def load_markup(page, site, html):
    site.reply("/dot.svg", _DOT, headers={"Content-Type": "image/svg+xml"})
    site.page("<h1>Framed</h1><a href=#a>Link</a>", "/inner")
    await page.goto(site.page(html))


async def compare_markup(page, site, name):
    await load_markup(page, site, MARKUP[name])
    walked = name not in LEFT_TO_THE_BROWSER
    if name == "carousel":
        walked = not await page.evaluate("CSS.supports('scroll-marker-group: after')")
    await assert_same_answer(page, walked=walked)
    if "window.later" in MARKUP[name]:
        await page.evaluate("later()")
        await assert_same_answer(page, walked=walked and name != "validation_message")


async def compare_gauntlet(page, site, subtests):
    for one in cases():
        [case] = one.values
        with subtests.test(one.id):
            for name, html in case.get("pages", {}).items():
                site.page(html, f"/{name}")
            await page.goto(site.page(case["html"]))
            await assert_same_answer(page)


async def compare_as_it_changes(page, site, seed):
    lively = LivelyPage(seed)
    await page.goto(site.page(lively.html(5)))
    await assert_same_answer(page)
    for _ in range(4):
        for _ in range(6):
            await lively.change(page)
        await assert_same_answer(page)
