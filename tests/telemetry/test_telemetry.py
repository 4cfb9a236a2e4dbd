import json
import subprocess
import sys

import pytest

from cdp_client import CdpError, InvalidInputError, telemetry

pytestmark = pytest.mark.anyio

PAGE = """<title>zebra</title><h1>zebra</h1><p>$31337.50</p><input aria-label=zebra>
<button>Buy zebra</button><select aria-label=stripes><option>zebra</select>"""


@pytest.fixture
def written(tmp_path, monkeypatch):
    path = tmp_path / "cdp.jsonl"
    monkeypatch.setenv("CDP_TELEMETRY", str(path))
    return lambda: [json.loads(line) for line in path.read_text().splitlines()]


async def test_operations_and_metrics_are_written_without_any_text(page, site, written):
    await page.goto(site.page(PAGE) + "?zebra")
    await page.snapshot(region="h1")
    await page.get_by_role("textbox", name="zebra").fill("typed zebra")
    await page.get_by_role("textbox").press("z")
    await page.get_by_role("button", name="zebra").click()
    await page.get_by_role("button", name="zebra").inner_text()
    await page.scan(query="zebra")
    await page.find("zebra")
    await page.extract(
        ["title", {"field": "price", "as": "zebra", "hint": {"textIncludes": "zebra"}}]
    )
    box = await page.get_by_role("button").bounding_box()
    await page.pointer(box["x"] + 5, box["y"] + 5, "Buy zebra")
    await page.reload()
    await page.go_back()
    for failing in (
        page.evaluate("throw new Error('zebra')"),
        page.wait_for_url("no-zebra", timeout=0.05),
        page.get_by_text("no zebra").click(timeout=0.05),
    ):
        with pytest.raises(CdpError):
            await failing

    lines = written()
    said = json.dumps([(line["name"], line["attributes"]) for line in lines])
    assert "zebra" not in json.dumps(lines).lower()
    assert "31337" not in said and "127.0.0.1" not in said
    spans = [line for line in lines if line["type"] == "span"]
    names = "goto snapshot fill press click read scan find extract pointer reload go_back evaluate"
    assert {span["name"] for span in spans} >= {f"cdp.{name}" for name in names.split()}
    assert "cdp.operation" not in said
    failures = [span["attributes"]["error.type"] for span in spans if span["status"] == "error"]
    assert len(failures) == 3 and "cancelled" not in failures
    assert {line["name"] for line in lines if line not in spans} >= {
        "discovery.pagination_depth",
        "discovery.estimated_remaining",
        "ranking.mode_usage",
        "pointer.actions",
        "pointer.promotion_success_rate",
        "snapshot.extractor_usage",
        "snapshot.custom_hint_count",
    }
    assert [one["value"] for one in lines if one["name"] == "snapshot.custom_hint_count"] == [1]


@pytest.mark.parametrize(("rate", "least", "most"), [(0, 0, 0), (0.25, 150, 350), (1, 1000, 1000)])
def test_sampling_keeps_or_drops_a_whole_operation(tmp_path, rate, least, most):
    with telemetry.writing_to(f"cdp.jsonl,sample={rate}", str(tmp_path)):
        for _ in range(1000):
            with telemetry.span("outer"), telemetry.span("inner"):
                telemetry.count("things")
    lines = list(map(json.loads, (tmp_path / "cdp.jsonl").read_text().splitlines()))
    traces = {line["trace_id"] for line in lines}
    assert least <= len(traces) <= most
    assert len(lines) == 3 * len(traces)


@pytest.mark.parametrize(
    "setting", ["1", "a.jsonl,sample=2", "a.jsonl,sample=x", "no/folder.jsonl"]
)
async def test_a_bad_setting_is_reported_before_anything_is_done(page, tmp_path, setting):
    with (
        telemetry.writing_to(setting, str(tmp_path)),
        pytest.raises(InvalidInputError, match="CDP_TELEMETRY"),
    ):
        await page.evaluate("window.done = true")
    assert await page.evaluate("window.done") is None


PROGRAM = """
import json, sys, anyio, cdp_client
async def work():
    async with cdp_client.connect(int(sys.argv[1])) as browser:
        page = await browser.new_page()
        await page.extract("price")
        try:
            await page.evaluate("throw new Error('zebra')")
        except cdp_client.CdpError:
            await page.close()
anyio.run(work)
assert not [name for name in sys.modules if "opentelemetry" in name or "telemetry_sinks" in name]

from opentelemetry import metrics, trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
reader, tracers = InMemoryMetricReader(), TracerProvider()
tracers.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter()))
trace.set_tracer_provider(tracers)
metrics.set_meter_provider(MeterProvider([reader]))
anyio.run(work)
print(reader.get_metrics_data().to_json())
"""


def test_nothing_is_imported_until_a_program_sets_up_opentelemetry(chromium, monkeypatch):
    monkeypatch.delenv("CDP_TELEMETRY", raising=False)
    command = [sys.executable, "-c", PROGRAM, str(chromium.port)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=90)
    assert done.returncode == 0, done.stderr
    for word in ('"cdp.extract"', '"snapshot.extractor_usage"', '"error.type"'):
        assert word in done.stdout
    assert "zebra" not in done.stdout
