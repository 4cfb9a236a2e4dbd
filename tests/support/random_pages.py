"""Seeded pages, and changes to them, that name and place elements in every way we know of."""

import random
import re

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


LIVELY_STYLE = """<style>
.switch:checked ~ .extra, .holder:focus-within .extra, .extra:target { display: block }
.extra { display: none } section:has(.switch:checked) > h3::after { content: " (on)" }
.struck { text-decoration: line-through } .hand { cursor: pointer }
li:last-child > .last { visibility: hidden } .quiet .led::before { content: none }
</style>"""

LIVELY_CHANGE = """([kind, at, html, word]) => {
  const roots = [document, ...(window.roots ??= [])];
  const spare = document.createElement("p").appendChild(document.createElement("input"));
  spare.popover = "auto";
  const choose = (selector) => {
    const all = roots.flatMap((root) => [...root.querySelectorAll(selector)]);
    return all[Math.floor(at * all.length)] ?? spare };
  const flip = (element, name, value) =>
    element.hasAttribute(name) ? element.removeAttribute(name) : element.setAttribute(name, value);
  const row = `<tr><td>${word}<td><button>Delete</button>`;
  ({
    type: () => (choose("input:not([type]),[type=password],textarea").value = word),
    tick: () => { const box = choose(".switch"); box.checked = !box.checked },
    pick: () => (choose("option").selected = true),
    focus: () => choose("input,button,[tabindex]").focus(),
    target: () => (location.hash = choose(".extra").id),
    pop: () => { const one = choose("[popover]"); one.isConnected && one.togglePopover() },
    unfold: () => flip(choose("details"), "open", ""),
    hide: () => flip(choose("section > div,li,tr,span,p"), "hidden", ""),
    mute: () => flip(choose("section > div,li,p"), "aria-hidden", "true"),
    disable: () => flip(choose("fieldset,button"), "disabled", ""),
    role: () => flip(choose("section > div,p,span"), "role", at < 0.5 ? "group" : "none"),
    style: () => choose("p,span,section").classList.toggle(html),
    listen: () => choose("p,span,li").addEventListener("click", () => {}),
    text: () => (choose("span[id],label,td,p,legend,[role=status]").firstChild ?? {}).data = word,
    prose: () => choose("p,section,main").append(` ${word}`),
    row: () => choose("tr").insertAdjacentHTML("afterend", row),
    item: () => choose("li").insertAdjacentHTML("beforebegin", `<li>${word} <a href=#>edit</a>`),
    drop: () => choose("tr,li,label,span,p").remove(),
    move: () => { const one = choose("tr,li"); one.parentNode?.append(one) },
    toast: () => document.body.insertAdjacentHTML("beforeend", `<div role=alert>${word}</div>`),
    internals: () => (choose("a-toggle").internals ?? {}).ariaChecked = `${at < 0.5}`,
    root: () => {
      const host = choose("section > div:not([data-host])");
      host.dataset.host = "";
      window.roots.push(host.attachShadow({ mode: at < 0.5 ? "open" : "closed" }));
      window.roots.at(-1).innerHTML = `<p>${word}</p><input><slot></slot>`;
    },
  })[kind]();
}"""


class LivelyPage(RandomPage):
    """With widgets too, and changes that show far from where they are made, or in no mutation."""

    KINDS = re.findall(r"^    (\w+): \(\) =>", LIVELY_CHANGE, re.MULTILINE)

    def widget(self):
        one, two, id_ = self.words(), self.words(), f"n{next(self._ids)}"
        many = range(self.random.choice([2, 15]))
        rows = "".join(f"<tr><td>{self.words()} {n}<td><button>Delete</button>" for n in many)
        items = "".join(f"<li>{self.words()} <a class=last href=#>edit</a>" for _ in many)
        return self.random.choice(
            [
                f"<input type=checkbox class=switch><p class=extra id={id_}>{one}</p><h3>On</h3>",
                f"<div class=holder><input><p class=extra id={id_}>{one}</p></div>",
                f"<select><option>{one}<option>{two}</select> <textarea>{one}</textarea>",
                f"<button popovertarget={id_}>{one}</button><div popover id={id_}>{two}</div>",
                f"<details><summary>{one}</summary>{self.block()}</details>",
                f"<fieldset><legend>{one}</legend>{self.block()}</fieldset>",
                f"<table><tr><th>Name<th>Do{rows}</table>",
                f"<ol>{items}</ol>",
                f"<ul>{items}</ul>",
                f"<p role=status>{one}</p><a-toggle>{two}</a-toggle>",
                f"<label>{one}<input type=password></label><div tabindex=-1>{two}</div>",
                f"<span id={id_}>{one}</span>{self.block()}{self.block()}"
                f"<input aria-describedby={id_}>",
            ]
        )

    def html(self, sections=14):
        parts = (
            f"<section>{self.block()}{self.widget()}{self.block()}{self.widget()}</section>"
            for _ in range(sections)
        )
        toggle = """<script>customElements.define("a-toggle", class extends HTMLElement {
          internals = Object.assign(this.attachInternals(), { role: "switch" }) })</script>"""
        return f"{STYLE}{LIVELY_STYLE}{toggle}<main>{''.join(parts)}</main>"

    async def change(self, page):
        if self.random.random() < 0.25:
            return await super().change(page)
        look = self.random.choice(["struck", "hand", "quiet", "loud", "led", "unseen"])
        change = [self.random.choice(self.KINDS), self.random.random(), look, self.words()]
        await page.evaluate(LIVELY_CHANGE, change)
        return change
