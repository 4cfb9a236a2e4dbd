import json

import pytest

from cdp_client import AmbiguousError, Chain, ElementNotFoundError, InvalidInputError

pytestmark = pytest.mark.anyio

CLICK = "<script>onclick = (event) => hit(event.target.closest('[data-n]').dataset.n)</script>"
EXPORT = {
    "strategies": [
        {"type": "testId", "value": "export-csv"},
        {"type": "role", "value": "button", "name": "Export to CSV"},
        {"type": "aria", "value": "Download"},
        {"type": "css", "value": "#export"},
        {"type": "text", "value": "Export", "tag": "a"},
    ]
}


@pytest.fixture
def load(page, site):
    return lambda html: page.goto(site.page(html + CLICK))


@pytest.mark.sample
@pytest.mark.parametrize(
    ("html", "strategy"),
    [
        ("<b data-testid=export-csv data-n=1>x</b><button>Export to CSV</button>", "testId"),
        ("<button data-n=1>Export to CSV</button><b id=export>x</b>", "role"),
        ("<button aria-label=Download data-n=1>x</button>", "aria"),
        ("<b id=export data-n=1>x</b>", "css"),
        ("<p>Export</p><a href=# data-n=1><b>Export</b></a>", "text"),
        ("<button>Export to CSV</button><button id=export data-n=1>Export to CSV</button>", "css"),
        (
            "<b data-testid=export-csv hidden>x</b><b data-testid=export-csv data-n=1>x</b>",
            "testId",
        ),
    ],
)
async def test_first_strategy_with_one_match_wins(page, site, load, html, strategy):
    await load(html)
    chain = Chain.from_data(EXPORT)
    for form in (EXPORT, chain, str(chain), json.dumps(EXPORT)):
        result = await page.locator(form).click()
        assert result.strategy == strategy
        assert f"matched by {strategy}" in str(result)
    assert site.hits == ["1"] * 4


@pytest.mark.sample
@pytest.mark.parametrize(
    "css", ["#other", "button:nth-of-type(2)", "button + button", "p > :last-child"]
)
async def test_duplicates_are_not_settled_from_outside_or_by_position(page, site, load, css):
    await load("<p><button>Go</button><button>Go</button></p><b id=other>x</b>")
    strategies = [{"type": "role", "value": "button", "name": "Go"}, {"type": "css", "value": css}]
    with pytest.raises(AmbiguousError, match="ref="):
        await page.locator({"strategies": strategies}).click()
    assert site.hits == []


async def test_part_of_a_text_is_enough_only_without_a_role_strategy(page, load):
    await load("<button data-n=1>Delete all</button>")
    text = {"type": "text", "value": "Delete", "tag": "button"}
    assert await page.locator({"strategies": [text]}).count() == 1
    role = {"type": "role", "value": "button", "name": "Delete"}
    with pytest.raises(ElementNotFoundError, match="Delete all"):
        await page.locator({"strategies": [role, text]}).click(timeout=1.5)


async def test_chain_is_a_locator_like_any_other(page, load):
    await load("<form id=export><input aria-label=Name value=Ada></form><input aria-label=Name>")
    field = page.locator(EXPORT).get_by_label("Name")
    assert await field.input_value() == await page.locator(str(field)).input_value() == "Ada"


@pytest.mark.parametrize(
    "data",
    [{}, {"strategies": []}, {"strategies": [{"type": "sql", "value": "/"}]}, '{"strategies": '],
)
async def test_bad_chain(page, data):
    with pytest.raises(InvalidInputError):
        page.locator(data)


DELETE = "<button class=btn data-testid=delete data-n={}>Delete</button>"
PAGE = f"""
<header><a href=/docs data-n=1>Docs</a></header><footer><a href=/docs data-n=2>Docs</a></footer>
<table><tr><td>Ada<td>King<td>{DELETE.format(3)}<tr><td>Ada<td>Byron<td>{DELETE.format(4)}
<tr><td>O'Neil "x" || y<td><td>{DELETE.format(5)}</table>
<fieldset><legend>Billing</legend><input aria-label=City id=":r1:" data-n=6></fieldset>
<fieldset><legend>Shipping</legend><input aria-label=City id="mui-12" data-n=7></fieldset>
<span class="css-1x2y3z trash" style="cursor:pointer;padding:9px" data-n=8></span>
<div onclick="" data-n=9>Reports</div><button data-n=10>Pay</button>
<iframe title=Card src="{{there}}/inner"></iframe><iframe name=bank src="/inner"></iframe>
<p id=h></p>
<script>h.attachShadow({{mode: 'closed'}})
.innerHTML = '<button data-n=11>In</button>'</script>
"""


@pytest.mark.slow
async def test_every_strategy_of_every_ref_finds_it_alone(page, site, load):
    site.page("<button data-n=12>Pay</button>", "/inner")
    await load(PAGE)
    controls = [node for node in await page.snapshot() if node.is_control]
    assert len(controls) == 13
    for node in controls:
        described = await page.locator_from_ref(node.ref).describe()
        assert not described.by_position, node
        types = [strategy.type for strategy in described.chain.strategies]
        assert types == sorted(types, key=["testId", "role", "aria", "css", "text"].index)
        assert not any(made in str(described.chain) for made in (":r1:", "mui-12", "css-1x", "btn"))
        for form in [*(Chain([one]) for one in described.chain.strategies), str(described.chain)]:
            assert await page.locator(form).ref() == node.ref, form


async def test_description_and_python(page, site, load):
    await load("<button data-testid=export-csv id=export data-n=1>Export to CSV</button>")
    described = await page.get_by_role("button").describe()
    assert described.description == "Click the 'Export to CSV' button"
    await eval(described.python.removeprefix("await "), {"page": page})
    assert site.hits == ["1"]


async def test_row_is_found_again_in_another_layout_and_never_mistaken(page, site, load):
    await load(f"<table><tr><td>Ada<td>{DELETE.format(0)}<tr><td>Bo<td>{DELETE.format(0)}</table>")
    chain = (await page.get_by_role("button").last.describe()).chain
    card = "<div class=x9><div><h3>{0}</h3></div><p><button data-n={0}>Delete</button></p></div>"
    await load("".join(card.format(name) for name in ("Bo", "Bob", "Ada")))
    await page.locator(chain).click()
    await load("".join(card.format(name) for name in ("Bob", "Ada")))
    with pytest.raises(ElementNotFoundError):
        await page.locator(chain).click(timeout=1.5)
    assert site.hits == ["Bo"]


async def test_true_duplicates_are_described_by_position_and_say_so(page, site, load):
    await load("<button data-n=1>Go</button><button data-n=2>Go</button>")
    described = await page.get_by_role("button").last.describe()
    assert described.by_position
    await page.locator(described.chain).click()
    assert site.hits == ["2"]


@pytest.mark.parametrize(
    "line",
    [
        "{} opened it {} minutes ago",
        "<b>{}</b> wrote <i>{}m ago</i> in Orders",
        "{} opened it <time>now</time><!-- {} -->",
    ],
)
async def test_a_chain_outlasts_the_age_in_its_row(page, site, load, line):
    def rows(age):
        row = f"<li>{line}<button data-n={{}}>Reply</button>"
        return "".join(row.format(name, age, name) for name in ("Ada", "Bo"))

    await load(rows(5))
    described = await page.locator("[data-n=Bo]").describe()
    await load(rows(6).replace(">now<", ">yesterday<"))
    await page.locator(described.chain).click(timeout=1.5)
    assert site.hits == ["Bo"]


async def test_an_age_still_tells_rows_apart_that_nothing_else_does(page, site, load):
    await load("".join(f"<li>Backup {n} days ago <button data-n={n}>Use</button>" for n in "25"))
    described = await page.locator("[data-n='5']").describe()
    await page.locator(described.chain).click()
    assert (site.hits, described.by_position) == (["5"], False)
