from pathlib import Path

import cdp_client
from cdp_client import errors

KINDS = [
    kind for kind in vars(errors).values() if isinstance(kind, type) and issubclass(kind, Exception)
]


def test_every_error_is_public_and_documented():
    table = (Path(__file__).parent.parent / "docs/errors.md").read_text(encoding="utf-8")
    for kind in KINDS:
        assert getattr(cdp_client, kind.__name__) is kind
        assert (
            kind is errors.CdpError
            or f"`{kind.__name__}` | `{kind.code}` | {kind.exit_status}" in table
        )


def test_codes_are_distinct():
    assert len({kind.code for kind in KINDS}) == len(KINDS)
