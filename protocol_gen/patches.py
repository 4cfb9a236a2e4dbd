"""Every place where the bindings differ from the published schema, and why.

A path is "Domain.owner.field". The owner is a type, an event, or a command (meaning its result).
"""

from protocol_gen.schema import Domain, received_fields

# Required by the pin, but missing or optional in the schema of a host that we support.
ABSENT_ON_OLDER_HOSTS = (
    # Chromium 131
    "Audits.AffectedRequest.url",
    "CSS.CSSContainerQuery.conditionText",
    "CSS.getComputedStyleForNode.extraFields",
    "Debugger.scriptFailedToParse.buildId",
    "Debugger.scriptParsed.buildId",
    "Network.ClientSecurityState.localNetworkAccessRequestPolicy",
    "Network.SignedExchangeInfo.hasExtraInfo",
    "Network.getRequestPostData.base64Encoded",
    "Page.javascriptDialogClosed.frameId",
    "Page.javascriptDialogOpening.frameId",
    "Preload.prefetchStatusUpdated.pipelineId",
    "Preload.prerenderStatusUpdated.pipelineId",
    "Runtime.getHeapUsage.backingStorageSize",
    "Runtime.getHeapUsage.embedderHeapUsedSize",
    "WebAudio.BaseAudioContext.renderQuantumSize",
    # Chromium 156
    "WebMCP.RemovedTool.toolId",
    "WebMCP.Tool.toolId",
)

# Declared as numbers, but JSON has no infinity or NaN, and the browser writes null for them.
SOMETIMES_NULL = (
    "Animation.AnimationEffect.duration",
    "Network.Cookie.expires",
)
SOMETIMES_NULL_ITEMS = ("LayerTree.Layer.transform",)

_MADE_OPTIONAL = (*ABSENT_ON_OLDER_HOSTS, *SOMETIMES_NULL)


def apply(domains: list[Domain]) -> None:
    """Patch `domains` in place. A browser's own schema need not have every patched field."""
    fields = received_fields(domains)
    for path in fields.keys() & _MADE_OPTIONAL:
        fields[path].optional = True
    for path in fields.keys() & SOMETIMES_NULL_ITEMS:
        fields[path].nullable_items = True


def unneeded(unpatched: list[Domain]) -> list[str]:
    """The patches that would change nothing."""
    fields = received_fields(unpatched)
    return [
        *(path for path in _MADE_OPTIONAL if path not in fields or fields[path].optional),
        *(path for path in SOMETIMES_NULL_ITEMS if path not in fields),
    ]
