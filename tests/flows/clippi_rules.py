"""What Clippi asks of a file, and how it finds elements. Its own packages are not on npm."""

import jsonschema

TEXT = {"type": "string", "pattern": r"\S"}
FLAG = {"type": "boolean"}


def fields(required=(), **properties):
    closed = {"type": "object", "additionalProperties": False}
    return closed | {"required": list(required), "properties": properties}


def some(items):
    return {"type": "array", "minItems": 1, "items": items}


TYPES = {"enum": ["testId", "aria", "css", "text"]}
STRATEGY = fields(["type", "value"], type=TYPES, value=TEXT, tag=TEXT, top_frame=FLAG)
SELECTOR = fields(["strategies"], strategies=some(STRATEGY))
WHERE = {"oneOf": [TEXT, SELECTOR]}
STRING = {"type": "string"}
CONDITION = fields(
    url_contains=TEXT,
    url_matches=TEXT,
    visible=WHERE,
    exists=WHERE,
    attribute=fields(["selector", "name"], selector=WHERE, name=TEXT, value=STRING),
    value=fields(["selector"], selector=WHERE, equals=STRING, contains=STRING, not_empty=FLAG),
    click={"oneOf": [FLAG, WHERE]},
)
STEP = fields(
    ["selector", "instruction", "success_condition"],
    selector=SELECTOR,
    instruction=TEXT,
    action={"enum": ["click", "type", "select", "clear"]},
    input=STRING,
    success_condition=CONDITION | {"minProperties": 1},
    final=FLAG,
    untried=FLAG,
)
TARGET = fields(
    ["id", "selector", "label", "description", "keywords", "category"],
    **dict.fromkeys(["id", "label", "description", "category", "conditions"], TEXT),
    selector=SELECTOR,
    keywords={"type": "array", "items": STRING},
    path=some(STEP),
    explored=FLAG,
    on_blocked=fields(["message"], message=TEXT, suggest=TEXT),
)
MANIFEST = fields(
    ["targets"],
    **{"$schema": TEXT},
    meta={"type": "object"},
    defaults=fields(timeout_ms={"type": "number"}),
    targets={"type": "array", "items": TARGET},
)

# The `data-n` of each element that Clippi could take for a strategy. It takes the first.
MATCHES = """({type, value, tag}) => {
  const all = (css) => [...document.querySelectorAll(css)];
  const says = (text) => text.trim().toLowerCase() === value.trim().toLowerCase();
  const own = (one) => [...one.childNodes].map((node) => node.nodeType === 3 ? node.data : "");
  const attribute = {testId: "data-testid", aria: "aria-label"}[type];
  let found = all(attribute ? `[${attribute}="${value}"]` : type === "css" ? value : tag ?? "*");
  if (type === "text") {
    const direct = found.filter((one) => says(own(one).join("")));
    found = direct.length ? direct : found.filter((one) => says(one.textContent));
  }
  return found.map((one) => one.dataset.n);
}"""

# Whether Clippi takes a step for done without a click, for the conditions that an export makes.
IS_DONE = """({exists, value, attribute}) => {
  const one = (css) => document.querySelector(css);
  if (exists) return one(exists) !== null;
  if (attribute) return one(attribute.selector)?.getAttribute(attribute.name) === attribute.value;
  const text = value && one(value.selector)?.value;
  return value?.not_empty ? Boolean(text) : Boolean(value) && text === value.equals;
}"""


def check_for_clippi(manifest):
    jsonschema.validate(manifest, MANIFEST)
    for target in manifest["targets"]:
        finals = [step.get("final", False) for step in target.get("path", [{"final": True}])]
        assert finals == [False] * (len(finals) - 1) + [True]
