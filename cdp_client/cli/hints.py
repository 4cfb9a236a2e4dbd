"""The library's hints name Python calls; here they get the names of commands and options."""

_TERMS = {
    "`headers=`": "`--header`",
    "`timeout`": "`--timeout`",
    "`browser.tabs()`, `cdp tabs`": "`cdp tabs`",
    "`browser.page()` and `page.goto`": "`cdp open URL`",
    "`headers`": "`--header`",
    " with the same `args`": "",
    ', pass args=["--no-sandbox"]': ", start it with --no-sandbox yourself and give --cdp",
    "launch headless": "leave out --headed",
    "`browser.new_page()`": "`cdp open URL`",
    "`browser.new_context()`": "`cdp tab-new --isolated`",
    "its own context, `page.context`,": "a tab that is not --isolated,",
    "`page.accept_dialog()`": "`cdp dialog accept`",
    "`page.dismiss_dialog()`": "`cdp dialog dismiss`",
    "narrow the locator with exact, filter or nth": "narrow the selector, as with ` >> nth=0`",
}


def in_cli_terms(hint: str) -> str:
    for python, command in _TERMS.items():
        hint = hint.replace(python, command)
    return hint
