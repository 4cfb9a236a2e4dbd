REPORTS = """<button id=more aria-expanded=false
  onclick="hit('more'); this.ariaExpanded = true; menu.hidden = false">More</button>
<div id=menu hidden><button data-testid=archive
  onclick="hit('archive'); history.pushState(0, '', '/archive')">Archive</button></div>"""


def chain(*strategies):
    """From (type, value) or (type, value, name)."""
    keys = ("type", "value", "name")
    return {"strategies": [dict(zip(keys, one, strict=False)) for one in strategies]}


def flow(*steps, **top):
    return {"defaults": {"timeout_ms": 5000}, "targets": [{"id": "t", "path": [*steps]}], **top}
