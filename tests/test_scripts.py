"""The page-side scripts share one scope, where a second function of a name replaces the first."""

import re
from collections import Counter
from pathlib import Path

import cdp_client

PACKAGE = Path(cdp_client.__file__).parent
SCRIPTS = "\n".join(file.read_text() for file in PACKAGE.glob("driver/js/**/*.js"))
DECLARED = re.findall(r"^(?:async )?(?:function\*?|const|let|class) (\w+)", SCRIPTS, re.MULTILINE)
OFFERED = re.findall(r"^api\.(\w+) =", SCRIPTS, re.MULTILINE)


def test_no_name_is_declared_twice():
    counts = Counter([*DECLARED, *(f"api.{name}" for name in OFFERED)])
    assert [name for name, count in counts.items() if count > 1] == []


def test_every_name_is_used():
    files = [*PACKAGE.rglob("*.py"), *Path(__file__).parent.rglob("*.py")]
    python = set(re.findall(r"\w+", "\n".join(file.read_text() for file in files)))
    words = Counter(re.findall(r"\w+", SCRIPTS))
    unused = [name for name in DECLARED + OFFERED if words[name] == 1]
    assert [name for name in unused if name not in python] == []
