"""What a launched browser could leave behind."""

import contextlib
import subprocess
import tempfile
from pathlib import Path


class Scratch:
    """A temporary folder for one test. A browser launched into it names it in every process."""

    def __init__(self, folder):
        self.folder = Path(folder)

    def processes(self):
        listing = subprocess.check_output(["ps", "-A", "-ww", "-o", "pid=,args="], text=True)
        return [line for line in listing.splitlines() if str(self.folder) in line]

    def leftovers(self):
        return [*self.processes(), *self.folder.iterdir()]


@contextlib.contextmanager
def scratch_folder():
    # Not pytest's tmp_path, which is too long to hold the browser's socket.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        yield Scratch(folder)
