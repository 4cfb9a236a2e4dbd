"""Seeded markup in which any element, with any role and style, may hold any other."""

import random

STYLE = """<style>.led::before { content: "pre " } .tail::after { content: ":" }
.top::before { content: "top"; display: block }
.clear::after { content: ""; display: table }</style>"""

_TAGS = (
    ["div", "span"] * 6
    + ["p", "a href=#a", "b"] * 3
    + ["a", "button", "label", "code", "em", "strong", "sup", "h2", "li", "section", "nav"]
    + ["header", "footer", "article", "address", "pre", "blockquote", "figure", "figcaption", "dd"]
    + ["dt", "dfn", "del", "s", "time", "mark", "small", "form", "fieldset", "legend", "my-tag"]
)
_HOLDERS = [
    "<ul{}><li>{}</li><li>{}</li></ul>",
    "<ol{}><li>{}</li><li>{}</li></ol>",
    "<table{}><tr><th>{}<tr><td>{}</table>",
    "<table{}><tr><td>{}<td>{}</table>",
    "<details open{}><summary>{}</summary>{}</details>",
    "<div{}><template shadowrootmode=open>{}<slot></slot></template>{}</div>",
]
_LEAVES = [
    *["one", "two ", " three", " four five ", "6", " ", "\n  "] * 3,
    *["<br>", "<hr>", "<!-- -->", "<img alt=Pic src=/dot.svg>", "<img alt='' src=/dot.svg>"],
    *["<input value=v>", "<input type=checkbox>", "<svg width=9 height=9><circle r=4 /></svg>"],
]
_STYLES = [
    *(f"display:{d}" for d in ("block", "inline", "inline-block", "flex", "contents")),
    *["display:inline-flex", "display:grid", "float:left", "position:absolute", "opacity:0"],
    *["position:relative", "overflow:hidden"],
    *["white-space:pre-wrap", "text-transform:uppercase", "cursor:pointer", "margin:0 9px"],
]
_ATTRIBUTES = [
    *(f"role={role}" for role in ("none", "button", "group", "listitem", "link", "tab", "status")),
    *(f"class={name}" for name in ("led", "tail", "top", "clear")),
    *["title=Tip", "aria-label=Label", "tabindex=0", "id=x", "lang=fr"],
    *["onclick=;", "aria-disabled=true", "aria-labelledby=x"],
]
_HIDING_STYLES = ["display:none", "visibility:hidden", "visibility:visible"]
_HIDING_ATTRIBUTES = ["aria-hidden=true", "inert"]


class RandomMarkup:
    def __init__(self, seed, *, hides):
        self.random = random.Random(seed)
        self._styles = _STYLES + _HIDING_STYLES * hides
        self._attributes = _ATTRIBUTES + _HIDING_ATTRIBUTES * hides

    def _some_attributes(self):
        style = f" style='{self.random.choice(self._styles)}'" * (self.random.random() < 0.45)
        return style + f" {self.random.choice(self._attributes)}" * (self.random.random() < 0.4)

    def content(self, depth):
        return "".join(self._node(depth) for _ in range(self.random.randint(0, 3)))

    def _node(self, depth):
        kind = self.random.random()
        if not depth or kind < 0.45:
            return self.random.choice(_LEAVES)
        if kind < 0.51:
            parts = (self._some_attributes(), self.content(depth - 1), self.content(depth - 1))
            return self.random.choice(_HOLDERS).format(*parts)
        tag = self.random.choice(_TAGS)
        return f"<{tag}{self._some_attributes()}>{self.content(depth - 1)}</{tag.split()[0]}>"

    def blocks(self, count):
        return [f"{self._node(0)}{self.content(3)}{self._node(0)}" for _ in range(count)]

    def html(self, count=100):
        return STYLE + "".join(f"<article>{block}</article>" for block in self.blocks(count))
