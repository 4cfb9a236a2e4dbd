"""The result of an `async with` block that waits for a popup or a download."""

from typing import Generic, TypeVar

from cdp_client.errors import InvalidInputError

T = TypeVar("T")


class Awaited(Generic[T]):
    """What a block waited for. After the block, `await info.value` gives it."""

    def __init__(self) -> None:
        self._found: list[T] = []

    @property
    async def value(self) -> T:
        """The popup or the download.

        Raises:
            InvalidInputError: The block has not ended yet.
        """
        if not self._found:
            raise InvalidInputError(
                "There is no value yet.", hint="Await it after the `async with` block."
            )
        return self._found[0]
