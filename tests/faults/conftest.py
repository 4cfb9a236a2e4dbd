import tempfile

import pytest

from tests.support.processes import scratch_folder

pytest.register_assert_rewrite("tests.faults.operations", "tests.faults.trial")


@pytest.fixture
def scratch(monkeypatch):
    """Where this test's process and its children put the profiles that they launch with."""
    with scratch_folder() as made:
        monkeypatch.setattr(tempfile, "tempdir", str(made.folder))
        monkeypatch.setenv("TMPDIR", str(made.folder))
        yield made
