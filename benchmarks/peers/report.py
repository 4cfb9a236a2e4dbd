"""The results as Markdown rows and as a chart."""

from __future__ import annotations

import json
import os
import platform
from importlib.metadata import version
from pathlib import Path

from benchmarks.peers.clients import US
from benchmarks.peers.measuring import Row
from scripts.peers import MANIFEST

HEADER = "| Work | Ours | Beside | Theirs | Ratio |\n|---|--:|---|--:|--:|"


def versions(browser: str) -> str:
    peers = {name: version(name) for name in ("playwright", "cdp-use")}
    peers |= json.loads(MANIFEST.read_text())["dependencies"]
    return (
        f"{browser}, Python {platform.python_version()}, {os.cpu_count()} cores; "
        f"{', '.join(map(' '.join, peers.items()))}.\n"
        "These are medians. A ratio above 1 is in our favour."
    )


def table_rows(row: Row, with_spread: bool) -> str:
    def figure(contender: str) -> str:
        return row.figure(contender) + (f" ({row.spread(contender)})" if with_spread else "")

    lines = []
    for peer in [name for name in row.samples if name != US]:
        start = "| | |" if lines else f"| {row.work} | {figure(US)} |"
        ratio = row.ratio(peer)
        lines.append(f"{start} {peer} | {figure(peer)} | {ratio:.{1 if ratio >= 2 else 2}f} |")
    return "\n".join(lines)


def draw_chart(rows: list[Row], path: Path) -> None:
    import matplotlib

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "chart", "font.size": 9})
    from matplotlib.figure import Figure

    colours = {"Playwright": "#2e7d32", "cdp-use": "#1565c0", "agent-browser": "#ef6c00"}
    colours["Playwright MCP"] = colours["Playwright"]
    bars = [(row, peer) for row in rows for peer in row.samples if peer in colours]
    ratios = [row.ratio(peer) for row, peer in bars]
    figure = Figure(figsize=(9, 0.28 * len(bars) + 0.8), layout="constrained")
    axes = figure.subplots()
    drawn = axes.barh(
        [f"{row.work}: {peer}" for row, peer in bars],
        [ratio - 1 for ratio in ratios],
        left=1,
        color=[colours[peer] for _, peer in bars],
    )
    axes.bar_label(drawn, [f"{ratio:.2f}x" for ratio in ratios], padding=3)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set(xscale="log", xlim=(min(ratios) / 3, max(ratios) * 3))
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel("The peer's median over ours. Right of the line, we are ahead.")
    axes.invert_yaxis()
    figure.savefig(path, metadata={"Date": None, "Creator": None})
