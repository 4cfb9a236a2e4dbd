import pytest

from tests.support.doc_examples import NEEDS_OCR, check_example, examples


@pytest.mark.anyio
@pytest.mark.parametrize(("source", "shown"), list(examples([NEEDS_OCR])))
async def test_a_python_example_runs_and_prints_what_is_shown(source, shown, chromium, tmp_path):
    await check_example(source, shown, chromium.port, tmp_path)
