"""Tesseract against RapidOCR, on interface text that Chromium renders.

Needs the visual extra and the `tesseract` program. Run from the project's root:

    python -m benchmarks.ocr_engines
"""

from __future__ import annotations

import csv
import io
import os
import random
import shutil
import subprocess
import time
from collections import defaultdict
from importlib.metadata import version

import anyio
import cv2
import numpy as np

from cdp_client import connect
from cdp_client.ocr import text as ocr
from cdp_client.ocr.recognize import recognise
from cdp_client.ocr.shapes import find_shapes
from cdp_client.util.geometry import Box
from tests.support.chromium import running_chromium

LABELS = [
    "Add to cart",
    "Checkout",
    "Sign in",
    "Save changes",
    "Cancel",
    "OK",
    "Next",
    "Delete",
    "Settings",
    "Search",
    "Filter (3)",
    "$1,299.00",
    "€42,50",
    "-15%",
    "Qty: 2",
    "XL",
    "4.8",
    "Order #10473",
    "ada@example.org",
    "Page 2 of 17",
    "12:45 PM",
    "2031-04-09",
    "Wi-Fi",
    "512 GB",
    "Export CSV",
    "Billing",
    "Log out",
    "Help & FAQ",
    "v2.11.0",
    "APPLY",
    "Zoom 110%",
    "Inbox",
]
FONTS = ["sans-serif", "sans-serif", "serif", "monospace"]
LIGHT, DARK = ("#fff", "#333"), ("#16181d", "#c9ccd3")
# Font size, colours, device scale, and the style of each label.
SCENES = {
    "Plain, 14 px": (14, LIGHT, 1, ""),
    "Small, 10 px": (10, LIGHT, 1, ""),
    "Light on dark, 12 px": (12, DARK, 1, ""),
    "Buttons, 13 px": (13, LIGHT, 1, "background:#1a63d8;color:#fff;border-radius:5px"),
    "Scale 2, 12 px": (12, LIGHT, 2, ""),
    "Crowded, 11 px": (11, LIGHT, 1, "width:112px;padding:1px 2px;border:1px solid #bbb"),
}
SEEDS = (1, 2)
LAY_OUT = """([labels, size, [paper, ink], style]) => {
  const gap = style.includes("width") ? 0 : 14;
  document.body.style = `margin:12px;display:flex;flex-wrap:wrap;align-content:start;gap:${gap}px;
    background:${paper};color:${ink}`;
  document.body.replaceChildren(...labels.map(([textContent, font]) => Object.assign(
    document.createElement("div"),
    {textContent, style: `padding:7px 12px;font:${size}px ${font};${style}`})));
  return [...document.body.children].map((label) => {
    const {x, y, width, height} = label.getBoundingClientRect();
    return [x, y, width, height].map((value) => value * devicePixelRatio);
  });
}"""


def tesseract(pixels, _scale=1, enlarged=1):
    """Sparse-text mode, on one thread."""
    done = subprocess.run(
        ["tesseract", "-", "-", "--psm", "11", "tsv"],
        input=cv2.imencode(".png", pixels)[1].tobytes(),
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        capture_output=True,
        check=True,
    )
    rows = csv.DictReader(io.StringIO(done.stdout.decode()), delimiter="\t", quoting=csv.QUOTE_NONE)
    sides = ["left", "top", "width", "height"]
    return [
        (row["text"], Box(*(int(row[side]) / enlarged for side in sides)))
        for row in rows
        if row["text"].strip()
    ]


def tesseract_prepared(pixels, scale):
    """As its manual advises: grey, dark on light, and large."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    grey = 255 - grey if grey.mean() < 128 else grey
    by = 3 / scale
    large = cv2.resize(grey, None, fx=by, fy=by, interpolation=cv2.INTER_CUBIC)
    return tesseract(large, enlarged=by)


def tesseract_with_layout(pixels, scale):
    """Also with our faces turned into dark text on white, without their borders."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    clean = 255 - cv2.absdiff(grey, np.full_like(grey, np.median(grey)))
    faces = [face for face in find_shapes(pixels, scale) if face.ink]
    for face in faces:
        face.rect.grown(1).of(clean)[:] = 255
    for face in faces:
        paper = np.median(face.rect.of(grey))
        for row in face.ink:
            row.of(clean)[:] = 255 - np.abs(row.of(grey) - paper)
    return tesseract_prepared(cv2.cvtColor(clean, cv2.COLOR_GRAY2BGR), scale)


def rapidocr_alone(pixels, scale):
    return [
        (ocr.read_line(line.of(pixels))[0], Box(*line)) for line in ocr.find_lines(pixels, scale)
    ]


def rapidocr_with_layout(pixels, scale):
    return [(one.text, one.box) for one in recognise(pixels, scale, lambda: None)]


ENGINES = {
    "Tesseract": tesseract,
    "Tesseract, prepared": tesseract_prepared,
    "Tesseract, prepared, with layout": tesseract_with_layout,
    "RapidOCR": rapidocr_alone,
    "RapidOCR with layout": rapidocr_with_layout,
}


def is_read(label, box, found):
    """Whether all that was read in its box is the label exactly, spaces aside."""
    inside = [(at.x, text) for text, at in found if box.intersect(Box(*at.at(0.5, 0.5), 0.1, 0.1))]
    return "".join(text for _, text in sorted(inside)).replace(" ", "") == label.replace(" ", "")


async def render():
    sheets = []
    with running_chromium() as chromium:
        async with connect(chromium.port) as browser:
            page = await browser.new_page()
            for name, (size, colours, scale, style) in SCENES.items():
                metrics = {"width": 640, "height": 360, "deviceScaleFactor": scale, "mobile": False}
                await page.session.send_raw("Emulation.setDeviceMetricsOverride", metrics)
                for chance in map(random.Random, SEEDS):
                    labels = chance.sample(LABELS, len(LABELS))
                    styled = [(label, chance.choice(FONTS)) for label in labels]
                    boxes = await page.evaluate(LAY_OUT, [styled, size, colours, style])
                    data = np.frombuffer(await page.screenshot(), np.uint8)
                    truth = [(label, Box(*box)) for label, box in zip(labels, boxes, strict=True)]
                    sheets.append((name, cv2.imdecode(data, cv2.IMREAD_COLOR), scale, truth))
    return sheets


def cpu_seconds():
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def main():
    if not shutil.which("tesseract"):
        raise SystemExit("Install Tesseract first. On Debian: apt-get install tesseract-ocr")
    sheets = anyio.run(render)
    rapidocr_alone(sheets[0][1], 1)  # Loads the models.
    right, seconds = defaultdict(list), defaultdict(float)
    for name, pixels, scale, truth in sheets:
        for engine, read in ENGINES.items():
            ocr._lines.clear()
            start = cpu_seconds()
            found = read(pixels, scale)
            seconds[engine] += cpu_seconds() - start
            for row in (name, "All"):
                right[row, engine] += [is_read(label, box, found) for label, box in truth]

    program = subprocess.run(["tesseract", "--version"], capture_output=True, text=True)
    print(f"{program.stdout.splitlines()[0]}, rapidocr {version('rapidocr')}\n")
    print("| Labels read exactly |", " | ".join(ENGINES), "|\n" + "|---" * (len(ENGINES) + 1) + "|")
    for row in [*SCENES, "All"]:
        print(f"| {row} |", " | ".join(f"{np.mean(right[row, e]):.0%}" for e in ENGINES), "|")
    each = (f"{seconds[engine] / len(sheets):.2f}" for engine in ENGINES)
    print("| CPU seconds a picture |", " | ".join(each), "|")


if __name__ == "__main__":
    main()
