"""Run this file to write docs/manifest.schema.json again."""

import json
import re
from pathlib import Path

from cdp_client.flows.parse import check_document, json_schema

DOCS = Path(__file__).parents[2] / "docs"
SCHEMA = DOCS / "manifest.schema.json"


def test_the_published_schema_is_the_models():
    assert json.loads(SCHEMA.read_text(encoding="utf-8")) == json_schema(), __doc__


def test_the_manuals_manifest_loads():
    blocks = re.findall(r"```json\n(.*?)```", (DOCS / "flows.md").read_text("utf-8"), re.DOTALL)
    assert len(check_document(json.loads(blocks[-1])).targets[0].steps) == 3


if __name__ == "__main__":
    SCHEMA.write_text(json.dumps(json_schema(), indent=2) + "\n", encoding="utf-8")
