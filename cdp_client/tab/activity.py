"""What happens in a tab while one of our operations runs."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from cdp_client.errors import InvalidInputError
from cdp_client.tab.results import Dialog, Download, NavigationKind
from cdp_client.wire.call import PendingCall

DialogPolicy = Literal["accept", "dismiss", "hold"]


@dataclass(eq=False)
class ActivityLog:
    # None accepts alerts and dismisses the rest.
    policy: DialogPolicy | None = None
    prompt_text: str | None = None
    # By frame id.
    began: set[str] = field(default_factory=set)
    commits: dict[str, NavigationKind] = field(default_factory=dict)
    dialogs: list[Dialog] = field(default_factory=list)
    downloads: list[Download] = field(default_factory=list)
    expects_download: bool = False
    windows_requested: int = 0
    new_tab_ids: list[str] = field(default_factory=list)
    # A call whose reply comes after the events that the last input set off.
    flush: PendingCall[Any] | None = None

    def __post_init__(self) -> None:
        if self.policy not in (None, "accept", "dismiss", "hold"):
            raise InvalidInputError(
                f"{self.policy!r} is not a way to answer dialogs.",
                hint="Use accept, dismiss or hold.",
            )

    def accepts(self, dialog: Dialog) -> bool:
        return self.policy == "accept" or (self.policy is None and dialog.type == "alert")
