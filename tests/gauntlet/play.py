"""Awkward pages, driven as an agent would: take a snapshot, find a ref in its text, act on it.

A case has `html` and perhaps `pages.NAME`; `steps`; the exact `hits` that the page must report;
an expression that `holds` at the end; and perhaps browser `flags`. Of the steps, `pick PATTERN
[NTH]` keeps a ref, `see` and `unseen` test a snapshot, `js` and `goto` change the page behind our
back, and the rest are verbs on the kept ref. `verb!` must be refused, `verb?` may be, and
`pick?` may find nothing. `{file}` is the path of a README.md.
"""

import re
import tomllib
from pathlib import Path

import pytest

from cdp_client import NotActionableError, StaleRefError, connect
from tests.support.waiting import eventually

_METHODS = {"select": "select_option", "drag": "drag_to", "upload": "set_input_files"}
_README = Path(__file__).parents[2] / "README.md"
_PLAIN = re.compile(r"\s*- '?(text|cell|generic|paragraph)\b")


def cases(*kinds):
    files = sorted(Path(__file__).with_name("cases").glob("*.toml"))
    return [
        pytest.param(case, id=f"{path.stem}/{name}")
        for path in files
        if not kinds or path.stem in kinds
        for name, case in tomllib.loads(path.read_text(encoding="utf-8")).items()
    ]


def pick(text, pattern, nth=0):
    """The ref on the nth line that matches or, for plain text, on the line that encloses it."""
    lines = text.splitlines()[1:]
    found = [index for index, line in enumerate(lines) if re.search(pattern, line)]
    assert len(found) > int(nth), text
    at = found[int(nth)]
    indents = [len(line) - len(line.lstrip()) for line in lines]
    parents = [i for i in range(at) if indents[i] < indents[at] and _PLAIN.match(lines[at])]
    refs = re.findall(r"ref=(\w+)", "".join(lines[i] for i in [at, *parents[-1:]]))
    assert refs, text
    return refs[0]


async def play(case, site, observer, port):
    """`observer` is the tab, as another client holds it; we attach once the page has loaded."""
    for name, html in case.get("pages", {}).items():
        site.page(html, f"/{name}")
    await observer.goto(site.page(case["html"]))
    async with connect(port) as browser:
        if not await _take_steps(case, site, observer, await browser.page(observer.id)):
            return
    await eventually(lambda: len(site.hits) >= len(case.get("hits", [])), 5)
    assert site.hits == case.get("hits", [])
    assert await observer.evaluate(case.get("holds", "true")) is True


async def _take_steps(case, site, observer, page):
    ref = None
    for verb, *args in case["steps"]:
        if verb == "js":
            await observer.evaluate(site.expand(args[0]))
        elif verb == "goto":
            await observer.goto(site.expand(args[0]))
        elif verb == "pick":
            ref = pick(str(await page.snapshot()), *args)
        elif verb == "pick?":
            text = str(await page.snapshot())
            if not any(re.search(args[0], line) and "ref=" in line for line in text.splitlines()):
                return False
            ref = pick(text, *args)
        elif verb in ("see", "unseen"):
            text = str(await page.snapshot())
            assert [bool(re.search(p, text)) for p in args] == [verb == "see"] * len(args), text
        else:
            name = verb.rstrip("!?")
            target = page.keyboard if name == "press" else page.locator_from_ref(ref)
            args = [page.locator(args[0])] if name == "drag" else args
            args = [_README if arg == "{file}" else arg for arg in args]
            try:
                await getattr(target, _METHODS.get(name, name))(
                    *args, timeout=1.5 if verb.endswith("!") else 15
                )
            except (NotActionableError, StaleRefError):
                if verb == name:
                    raise
                assert site.hits == []
                if verb.endswith("?"):
                    return False
            else:
                assert not verb.endswith("!"), f"{name} reported success"
    return True
