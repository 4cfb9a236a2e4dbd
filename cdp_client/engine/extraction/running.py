"""Run the extractors of a request over one region."""

from __future__ import annotations

from inspect import isawaitable

import msgspec

from cdp_client import telemetry
from cdp_client.driver.tab import Tab
from cdp_client.engine.deadline import Progress, retry
from cdp_client.engine.extraction.registry import Extractor, Stock, find_extractor
from cdp_client.engine.extraction.source import Source
from cdp_client.engine.regions import resolve_region
from cdp_client.errors import CdpError, ExtractorError, InvalidInputError, PageChangedError
from cdp_client.model.extraction.facts import Fact, Facts, Wanted
from cdp_client.model.regions import Region
from cdp_client.model.text import printable, quote

# For a value that an extractor returns bare.
_UNSTATED_CONFIDENCE = 0.5


class _Kept(msgspec.Struct):
    facts: dict[str, Fact]


async def extract(
    tab: Tab, progress: Progress, fields: list[Wanted], region: Region | None, page: object
) -> Facts:
    plan = [(wanted, *find_extractor(wanted.field)) for wanted in fields]
    for wanted, name, _, stock in plan:
        if stock and wanted.strategy and wanted.strategy not in stock.strategies:
            raise InvalidInputError(
                f"The field {name} cannot be read by the {wanted.strategy} strategy.",
                hint=f"Use {' or '.join(stock.strategies)}.",
            )
    main = tab.frames.main

    async def attempt() -> dict[str, Fact]:
        document = main.document
        area = await resolve_region(tab, region, progress) if region else None
        source = Source(tab, progress, region, area, page)
        facts = {one.key: await _run(run, source, one, stock) for one, _, run, stock in plan}
        if not document.is_current:
            raise PageChangedError("The page navigated while it was being read.")
        return facts

    facts = await retry(progress, attempt)
    for wanted, name, _, _ in plan:
        fact = facts[wanted.key]
        strategy = wanted.strategy or "auto"
        telemetry.count(
            "snapshot.extractor_usage", extractor=name, strategy=strategy, found=bool(fact)
        )
    hints = sum(bool(one.text_includes or one.strategy) for one in fields)
    telemetry.count("snapshot.custom_hint_count", hints)
    whole = Facts(facts)
    if whole.next_token is None:
        return whole
    return Facts(facts, main.document.shelf.keep(_Kept(facts), main.url))


def go_on(tab: Tab, token: str) -> Facts:
    main = tab.frames.main
    kept, key, start = main.document.shelf.take(token, _Kept, main.url)
    return Facts(kept.facts, key, start)


async def _run(extractor: Extractor, source: Source, wanted: Wanted, stock: Stock | None) -> Fact:
    source.strategy, source.text_includes = wanted.strategy, wanted.text_includes
    try:
        answer = extractor(source)
        answer = await answer if isawaitable(answer) else answer
    except Exception as error:
        if stock or isinstance(error, CdpError):
            raise
        raise ExtractorError(
            f"The extractor {quote(wanted.field)} failed: "
            f"{type(error).__name__}: {printable(str(error))}"
        ) from error
    fact = answer if isinstance(answer, Fact) else Fact(answer, confidence=_UNSTATED_CONFIDENCE)
    if not fact:
        return Fact(reason=fact.reason)
    return msgspec.structs.replace(
        fact,
        confidence=round(fact.confidence, 2),
        strategy=fact.strategy or wanted.strategy or (stock.strategies[0] if stock else None),
    )
