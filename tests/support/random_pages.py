"""Seeded pages, and changes to them, that name and place elements in every way we know of."""

import random

WORDS = ["save", "index", "in", "dex", "open", "Order", "straße", "12", "up"]

STYLE = """<style>
section { min-height: 240px } .gone { display: none } .unseen { visibility: hidden }
.loud { text-transform: uppercase } .led::before { content: "open " }
@media (min-width: 1px) { .ends .tail::after { content: " " attr(data-more) } }
.pinned { position: fixed; right: 10px; bottom: 10px } .lifted { position: absolute; top: 40px }
.slid { transform: translateY(-3000px) } .pulled { margin-top: -2500px } .short { height: 5px }
.pane { height: 80px; overflow: auto }
</style><script>
customElements.define("a-switch", class extends HTMLElement {
  constructor() { super(); this.attachInternals().role = "button" }
});
</script>"""

PLACES = ["pinned", "lifted", "slid", "pulled", "short", "pane", "gone", "unseen", "ends"]

CHANGE = """([kind, at, html, word]) => {
  const choose = (selector) => { const all = document.querySelectorAll(selector);
    return all[Math.floor(at * all.length)] };
  const rule = (text) => document.styleSheets[0].insertRule(text, 0);
  ({
    add: () => choose("section").insertAdjacentHTML("beforeend", html),
    remove: () => choose("section > div").remove(),
    reword: () => (choose("a,button").textContent = word),
    restyle: () => choose("section > div").classList.toggle(html),
    place: () => (choose("section > div").style.cssText = "position: fixed; top: 300px"),
    rule: () => rule(`section:nth-of-type(7n+${Math.floor(at * 7)}) a::after {content: "${word}"}`),
    open: () => shadow("open"),
    closed: () => shadow("closed"),
  })[kind]();
  function shadow(mode) {
    const host = choose("section > div:not([data-host])");
    host.attachShadow({ mode }).innerHTML = `${html}<slot></slot>`;
    host.dataset.host = "";
  }
}"""


class RandomPage:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self._ids = iter(range(1_000_000))

    def words(self):
        return " ".join(self.random.choices(WORDS, k=self.random.randint(1, 2)))

    def _content(self):
        one, two = self.words(), self.words()
        return self.random.choice(
            [
                *[one] * 5,
                f"<b>{one}</b>{two}",
                f"in<span class=gone>{one}</span>dex",
                f"{one}<span aria-hidden=true>{two}</span>",
                f"<span class=unseen>{one}</span>{two}",
                f"<span class=led>{one}</span>",
                f"<span class=tail data-more='{one}'>{two}</span>",
                f"<span class=loud>{one}</span>",
                f"<img alt='{one}'>",
                f"<span title='{one}'></span>",
                f"<svg width=9 height=9><title>{one}</title></svg>",
                f"{one}<br>{two}",
            ]
        )

    def control(self):
        content, words, id_ = self._content(), self.words(), f"n{next(self._ids)}"
        return self.random.choice(
            [
                *[f"<a href=#{id_}>{content}</a>"] * 6,
                f"<a href=#{id_} title='{words}'>{content}</a>",
                f"<a href=#{id_} title='{words}'></a>",
                f"<button>{content}</button>",
                f"<button aria-label='{words}'>{content}</button>",
                f"<span id={id_}>{words}</span><button aria-labelledby={id_}>{content}</button>",
                f"<span role=button>{content}</span>",
                f"<a-switch>{content}</a-switch>",
                f"<input type=submit value='{words}'>",
                f"<label>{content}<input></label>",
                f"<label for={id_}>{content}</label><input id={id_} placeholder='{words}'>",
                f"<input placeholder='{words}'>",
                f"<h2>{content}</h2>",
            ]
        )

    def block(self):
        place = self.random.choice(PLACES) if self.random.random() < 0.15 else ""
        controls = " ".join(self.control() for _ in range(self.random.randint(1, 4)))
        return f"<div class='{place}'><p>{self.words()}</p>{controls}</div>"

    def html(self, sections=30):
        parts = (
            f"<section>{''.join(self.block() for _ in range(3))}</section>" for _ in range(sections)
        )
        return f"{STYLE}<main>{''.join(parts)}</main>"

    async def change(self, page):
        kinds = ["add", "remove", "reword", "restyle", "place", "rule", "open", "closed"]
        kind = self.random.choice(kinds)
        html = self.random.choice(PLACES) if kind == "restyle" else self.block()
        await page.evaluate(CHANGE, [kind, self.random.random(), html, self.words()])
