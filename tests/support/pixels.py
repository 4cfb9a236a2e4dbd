"""Look into a PNG or JPEG with the browser's decoder, so that no test needs an imaging package."""

import base64
from dataclasses import dataclass

_DOM_FACTS = """async (data) => {
  const bytes = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  const bitmap = await createImageBitmap(new Blob([bytes]));
  const { width, height } = bitmap;
  const pen = new OffscreenCanvas(width, height).getContext("2d");
  pen.drawImage(bitmap, 0, 0);
  const pixels = new Uint32Array(pen.getImageData(0, 0, width, height).data.buffer);
  const names = new Map([[0xff0000ff, "red"], [0xff00ff00, "lime"], [0xffff0000, "blue"]]);
  const spans = {};
  let others = 0;
  pixels.forEach((pixel, at) => {
    if (pixel === 0xffffffff) return;
    if (!names.has(pixel)) return void others++;
    const [x, y] = [at % width, Math.floor(at / width)];
    const span = (spans[names.get(pixel)] ??= [x, y, x, y]);
    [span[0], span[2], span[3]] = [Math.min(span[0], x), Math.max(span[2], x), y];
  });
  return [width, height, spans, others];
}"""


@dataclass
class DomFacts:
    size: tuple
    # The box around all that is pure red, lime or blue.
    boxes: dict
    # How many pixels are neither one of these nor white.
    others: int


async def survey(page, picture):
    width, height, spans, others = await page.evaluate(
        _DOM_FACTS, base64.b64encode(picture).decode()
    )
    boxes = {name: (x, y, x2 - x + 1, y2 - y + 1) for name, (x, y, x2, y2) in spans.items()}
    return DomFacts((width, height), boxes, others)
