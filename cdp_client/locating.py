"""What a page and a locator share: both are something to look inside."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from cdp_client.page_api import Deferred

if TYPE_CHECKING:
    from cdp_client.elements.selectors import Step
    from cdp_client.locator import Locator
    from cdp_client.page_api import naming
else:
    naming = Deferred("naming")


class LocatorRoot(ABC):
    """Something to look inside. Text matches any part in any case, unless `exact`."""

    @abstractmethod
    def _narrowed(self, *steps: Step) -> Locator: ...

    locator = naming.locator
    get_by_role = naming.get_by_role
    get_by_text = naming.get_by_text
    get_by_label = naming.get_by_label
    get_by_placeholder = naming.get_by_placeholder
    get_by_alt_text = naming.get_by_alt_text
    get_by_title = naming.get_by_title
    get_by_test_id = naming.get_by_test_id
