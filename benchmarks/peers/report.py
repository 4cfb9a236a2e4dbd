"""The results as Markdown rows and as a chart."""

from __future__ import annotations

from pathlib import Path

from benchmarks.peers.measuring import US, Row

HEADER = "| Work | Ours | Beside | Theirs | Ratio | Target |\n|---|---|---|---|---|---|"


def table_rows(row: Row) -> str:
    lines = []
    for peer in [name for name in row.samples if name != US]:
        first = [row.work, row.figure(US)] if not lines else ["", ""]
        peers = (peer, None) if not lines else (peer,)
        verdicts = "; ".join(row.verdict(target) for target in row.targets if target.peer in peers)
        cells = [*first, peer, row.figure(peer), f"{row.ratio(peer):.2f}x", verdicts]
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def draw_chart(rows: list[Row], path: Path) -> None:
    import matplotlib

    matplotlib.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "chart", "font.size": 9})
    from matplotlib.figure import Figure

    colours = {"Playwright": "#2e7d32", "cdp-use": "#1565c0", "agent-browser": "#ef6c00"}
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
