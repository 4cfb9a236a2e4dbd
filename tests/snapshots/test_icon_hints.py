import pytest

# The classes of a button and of the icon in it, and the hint that they give.
HINTS = [
    ("", "fas fa-fw fa-trash", "trash"),
    ("", "fa-solid fa-arrow-up fa-2x", "arrow-up"),
    ("", "shapes shapes-trash-2 h-4 shrink-0", "trash"),
    ("", "qq-home", "home"),
    ("", "anyicon anyicon-zoom-in", "zoom-in"),
    ("", "qq-CloseIcon", "close"),
    ("qq-btn-invisible qq-btn-mini", "qq-image-save-button qq-image-button", "save"),
    ("qq-btn-invisible", "", None),
    ("KitButtonBase-root KitIconButton-sizeSmall", "KitSvgIcon-root css-vubbuv", None),
    ("kit-btn kit-btn-default kit-btn-icon-only", "", None),
    ("p-2 mx-auto text-white hover:bg-red", "", None),
    ("close close-button", "", "close"),
    ("add-row", "", "add-row"),
]


@pytest.mark.anyio
async def test_a_hint_needs_no_knowledge_of_the_library(show):
    html = "".join(
        f"<button class='{own}'><i class='{icon}'></i></button>" for own, icon, _ in HINTS
    )
    buttons = (await show(html)).find("button")
    assert [node.states.get("hint") for node in buttons] == [hint for *_, hint in HINTS]
