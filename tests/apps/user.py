"""Someone at the command line, who reads snapshots and acts on their refs alone."""

import re

from tests.cli.harness import until
from tests.gauntlet.play import pick


class User:
    def __init__(self, cdp, on_seen):
        self.cdp = cdp
        self._on_seen = on_seen

    def __call__(self, *arguments, **options):
        """Run a command, and give what it printed."""
        return self.cdp(*arguments, **options).stdout

    def see(self, pattern, nth=0):
        """A snapshot, once more than `nth` of its lines match."""
        text = ""

        def is_shown():
            nonlocal text
            text = self("snapshot")
            return sum(bool(re.search(pattern, line)) for line in text.splitlines()[1:]) > nth

        try:
            until(is_shown)
        except AssertionError as error:
            raise AssertionError(f"/{pattern}/ was not shown ({error}):\n{text}") from None
        self._on_seen(text)
        return text

    def ref(self, pattern, nth=0):
        return pick(self.see(pattern, nth), pattern, nth)

    def state(self, script):
        """The app's own state, by which a test judges what was done."""
        return self.cdp.json("eval", script)["value"]
