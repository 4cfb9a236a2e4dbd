"""The calls that faults interrupt, their pages, and what makes a success of each one true."""

import itertools

# The listeners come before any guard of ours, so they also hear what it swallows.
_CONTROLS = """
<button onclick="hit('{trial} click')">{place} go</button>
<input aria-label="{place} name" oninput="hit('{trial} input')">
<input aria-label="{place} note">
<script>
for (const type of ["mousedown", "mouseup", "keydown", "keyup"])
  addEventListener(type, () => hit('{trial} ' + type), true);
</script>
"""
_trials = itertools.count()


class TrialPage:
    """One trial's page. It reports its input to the server, which outlives every fault."""

    def __init__(self, site, framed):
        self.site, self.framed, self._trial = site, framed, next(_trials)
        self.frame_url = f"{site.there}/frame"
        site.page(_CONTROLS.format(trial=self._trial, place="Frame"), "/frame")
        frame = f"<iframe src={self.frame_url}></iframe>" if framed else ""
        self.url = site.page(_CONTROLS.format(trial=self._trial, place="Top") + frame)

    @property
    def heard(self):
        mark = f"{self._trial} "
        return [hit.removeprefix(mark) for hit in self.site.hits if hit.startswith(mark)]

    def pressed(self):
        """A frame that was spinning may report a key's press after another has its release."""
        heard = self.heard
        last = {event.removesuffix("down").removesuffix("up"): event for event in heard}
        return [
            event
            for kind, event in last.items()
            if event.endswith("down") and heard.count(event) > heard.count(f"{kind}up")
        ]


class Snapshot:
    """Of a page with a cross-site frame, before any of our scripts are in either."""

    framed = True

    async def prepare(self, page):
        return page.snapshot

    def check(self, snapshot, heard, in_flight):
        assert snapshot.find(role="button", name="Top go")
        for frame in snapshot.find(role="iframe"):
            assert snapshot.find(role="button", name="Frame go") or frame.states, str(snapshot)


class _Action:
    def __init__(self, framed):
        self.framed = framed

    async def locate(self, page, role, name):
        """By ref in a frame and by role outside one, which are the two ways to an element."""
        if not self.framed:
            await page.title()
            return page.get_by_role(role, name=f"Top {name}")
        [node] = (await page.snapshot()).find(role=role, name=f"Frame {name}")
        return page.locator_from_ref(node.ref)


class Click(_Action):
    """In a frame it holds Shift, and takes the general path rather than the short one."""

    async def prepare(self, page):
        button = await self.locate(page, "button", "go")
        keys = ["Shift"] if self.framed else []
        return lambda timeout: button.click(modifiers=keys, timeout=timeout)

    def check(self, result, heard, in_flight):
        if any("reacted to the press" in note for note in result.notes):
            assert "mousedown" in heard or "mousePressed" in in_flight, str(result)
        else:
            assert "click" in heard or "mouseReleased" in in_flight, str(result)


class Fill(_Action):
    async def prepare(self, page):
        field = await self.locate(page, "textbox", "name")
        return lambda timeout: field.fill("Ada", timeout=timeout)

    def check(self, result, heard, in_flight):
        assert "input" in heard or "Input.insertText" in in_flight, str(result)
        assert result.value == "Ada" or "could be read back" in str(result)


OPERATIONS = {
    "snapshot": Snapshot(),
    "click": Click(framed=False),
    "click_in_frame": Click(framed=True),
    "fill": Fill(framed=False),
    "fill_in_frame": Fill(framed=True),
}
