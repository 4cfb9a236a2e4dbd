"""JupyterLab on a loopback port, with a home folder of its own and nothing to ask the internet."""

import contextlib
import json
import os
import secrets
import subprocess
import sys

from tests.cli.harness import until


@contextlib.contextmanager
def jupyter_lab(home, files):
    """Yield the URL of a JupyterLab that shows the folder `files`."""
    token, log, runtime = secrets.token_hex(), home / "server.log", home / "runtime"
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        f"--ServerApp.root_dir={files}",
        "--ServerApp.terminado_settings=shell_command=['/bin/sh']",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    settings = {
        "HOME": str(home),
        "PATH": os.environ["PATH"],
        "JUPYTER_RUNTIME_DIR": str(runtime),
        "JUPYTER_TOKEN": token,
    }
    command = [sys.executable, "-m", "jupyterlab", *options]
    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=files, env=settings, stdout=output, stderr=output) as server,
    ):

        def started():
            assert server.poll() is None, f"JupyterLab did not start:\n{log.read_text()}"
            with contextlib.suppress(OSError, ValueError):
                return json.loads((runtime / f"jpserver-{server.pid}.json").read_text())

        try:
            yield f"http://127.0.0.1:{until(started, 60)['port']}/lab?token={token}"
        finally:
            server.terminate()
