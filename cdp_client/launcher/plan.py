"""From the arguments of `launch` to a browser: which one, with which profile and flags."""

from __future__ import annotations

from collections.abc import AsyncIterator, Awaitable, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from typing import TypeVar

from cdp_client.errors import InvalidInputError
from cdp_client.launcher.channels import checked_channel, find_channel
from cdp_client.launcher.extensions import checked_extensions, extension_flags
from cdp_client.launcher.launch import BrowserProcess, checked_args, start_browser
from cdp_client.launcher.profiles import channel_for, note_channel, profile_folder
from cdp_client.util.files import FilePath
from cdp_client.util.proxy import ProxyLike, parse_proxy

B = TypeVar("B")


class LaunchPlan:
    """Making one checks the arguments, and starts nothing."""

    def __init__(
        self,
        *,
        executable: FilePath | None,
        channel: str | None,
        headless: bool,
        args: Iterable[str],
        profile: FilePath | None,
        user_data_dir: FilePath | None,
        ignore_https_errors: bool,
        extensions: Iterable[FilePath],
        proxy: ProxyLike | None,
    ) -> None:
        if channel is not None and executable is not None:
            raise InvalidInputError(
                "`channel` and `executable` both name a browser.", hint="Give one."
            )
        if profile is not None and user_data_dir is not None:
            raise InvalidInputError(
                "`profile` and `user_data_dir` both name one.", hint="Give one."
            )
        self._executable, self._headless, self._user_data_dir = executable, headless, user_data_dir
        self._profile = None if profile is None else profile_folder(profile)
        self._channel = None if channel is None else checked_channel(channel)
        if self._profile is not None and executable is None:
            self._channel = channel_for(self._profile, self._channel)
        self.proxy = None if proxy is None else parse_proxy(proxy)
        self._args = [*checked_args(args), *(self.proxy.flags if self.proxy else ())]
        self._args += ["--ignore-certificate-errors"] if ignore_https_errors else []
        self.extensions = checked_extensions(extensions)

    @asynccontextmanager
    async def start(
        self,
        attach: Callable[[BrowserProcess], AbstractAsyncContextManager[B]],
        set_up: Callable[[B, BrowserProcess, bool], Awaitable[bool]],
        timeout: float,
    ) -> AsyncIterator[B]:
        """Run the browser until the block ends.

        An older one takes extensions only as it starts. `set_up` is told whether they were given by
        flag, and returns False to have the browser started again with them.
        """
        profile, channel = self._profile, self._channel
        for by_flag in (False, True):
            async with (
                start_browser(
                    executable=self._executable if channel is None else find_channel(channel),
                    headless=self._headless,
                    args=[*self._args, *extension_flags(self.extensions, by_flag=by_flag)],
                    user_data_dir=self._user_data_dir,
                    kept_profile=profile,
                    timeout=timeout,
                ) as process,
                attach(process) as browser,
            ):
                if profile is not None and channel is not None:
                    note_channel(profile, channel)
                if await set_up(browser, process, by_flag):
                    yield browser
                    return
