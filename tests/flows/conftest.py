import json
from pathlib import Path

import pytest


@pytest.fixture
def sample():
    return json.loads(Path(__file__).with_name("sample-manifest.json").read_text())


@pytest.fixture
def save(tmp_path):
    def write(document):
        path = tmp_path / "flows.json"
        path.write_text(json.dumps(document), encoding="utf-8")
        return path

    return write
