"""The title and the HTML of a tab's main document."""

from __future__ import annotations

from cdp_client.tab.deadline import retry, start_deadline
from cdp_client.tab.tab import Tab

# Read through the prototype, as a named image or form hides the document's own members.
_HTML = """() => {
  const [doctype, top] = ["doctype", "documentElement"].map((name) =>
    Reflect.get(Document.prototype, name, document));
  return (doctype ? new XMLSerializer().serializeToString(doctype) : "") + (top?.outerHTML ?? "");
}"""


async def read_title(tab: Tab, timeout: float | None) -> str:
    main = tab.frames.main
    with start_deadline("Reading the title", timeout, tab.timeout, span="read") as deadline:
        return await retry(deadline, lambda: main.document.world.evaluate(str, "document.title"))


async def read_html(tab: Tab, timeout: float | None) -> str:
    from cdp_client.elements.evaluate import run_script

    return str(await run_script(tab, None, _HTML, (), timeout, None))
