"""What each accessibility role means to us."""

from __future__ import annotations


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Chromium's internal names, and the ARIA role that fits each.
_ARIA = {
    "Abbr": "generic",
    "Audio": "audio",
    "Canvas": "canvas",
    "ColorWell": "textbox",
    "ComboBoxGrouping": "combobox",
    "ComboBoxMenuButton": "combobox",
    "ComboBoxSelect": "combobox",
    "Date": "textbox",
    "DateTime": "textbox",
    "DescriptionList": "list",
    "DescriptionListDetail": "definition",
    "DescriptionListTerm": "term",
    "Details": "group",
    "DisclosureTriangle": "button",
    "DisclosureTriangleGrouped": "button",
    "EmbeddedObject": "iframe",
    "Figcaption": "caption",
    "Iframe": "iframe",
    "IframePresentational": "iframe",
    "InputTime": "textbox",
    "LineBreak": "text",
    "ListMarker": "text",
    "MathMLMath": "math",
    "MenuListOption": "option",
    "PluginObject": "iframe",
    "PopUpButton": "button",
    "RootWebArea": "document",
    "StaticText": "text",
    "SvgRoot": "img",
    "ToggleButton": "button",
    "Video": "video",
    "graphics-document": "img",
    "graphics-symbol": "img",
    "image": "img",
    "none": "generic",
    "presentation": "generic",
    "sectionfooter": "generic",
    "sectionheader": "generic",
}

FIELDS = _words("textbox searchbox combobox spinbutton slider listbox checkbox radio switch")
CONTROLS = FIELDS | _words(
    "button link menuitem menuitemcheckbox menuitemradio option tab treeitem gridcell scrollbar"
    " doc-backlink doc-biblioref doc-glossref doc-noteref"
)
LANDMARKS = _words("banner complementary contentinfo form main navigation region search")
DIALOGS = _words("dialog alertdialog")
TABLES = _words("table grid treegrid")
CELLS = _words("cell gridcell columnheader rowheader")
ALERTS = _words("alert alertdialog status")
# Not controls, yet worth a ref: to scope a snapshot to, to hover, or to drag onto.
SCOPES = (
    LANDMARKS
    | DIALOGS
    | ALERTS
    | _words(
        "application article audio canvas feed figure grid iframe img log menu menubar radiogroup"
        " row table tablist tabpanel toolbar tree treegrid video"
    )
)
# Without a name these say nothing that their children do not.
WRAPPERS = _words("generic group rowgroup form region img document caption")
# Markup within a sentence.
INLINE = _words("code emphasis strong mark subscript superscript time insertion")
# Their name is their whole content, so it is shown only when the content is not.
NAMED_BY_CONTENT = _words("row cell gridcell columnheader rowheader term tooltip")
# Named by a legend or caption, which is also their first or last child.
CAPTIONED = _words("group radiogroup table grid figure")
# Their insides are the browser's own machinery.
OPAQUE = _words("Audio Video ColorWell Date DateTime InputTime ListMarker StaticText LineBreak")
KNOWN = (CONTROLS | SCOPES | WRAPPERS | INLINE | NAMED_BY_CONTENT) | _words(
    "blockquote definition deletion heading list listitem marquee math meter note paragraph"
    " progressbar separator timer"
)


def aria_role(browser_role: str) -> str:
    """The ARIA name of a role; other internal ones, such as layout tables, are generic."""
    if known := _ARIA.get(browser_role):
        return known
    return browser_role if browser_role[:1].islower() else "generic"
