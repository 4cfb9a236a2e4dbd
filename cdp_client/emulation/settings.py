"""What a page is told about its device and its user, checked before any of it is sent."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any, Literal, NotRequired, TypedDict, cast

from cdp_client.emulation.presets import find_device, find_network
from cdp_client.errors import InvalidInputError
from cdp_client.util.text import printable, shorten

_LONGEST_SIDE = 10_000
ColorScheme = Literal["light", "dark", "no-preference"]
Media = Literal["screen", "print"]
ReducedMotion = Literal["reduce", "no-preference"]


class ViewportSize(TypedDict):
    """The size of a viewport, as a dict.

    Attributes:
        width: In CSS pixels.
        height: In CSS pixels.
    """

    width: int
    height: int


class Geolocation(TypedDict):
    """A place on Earth, as a dict.

    Attributes:
        latitude: In degrees, from -90 to 90.
        longitude: In degrees, from -180 to 180.
        accuracy: In metres, by default 0.
    """

    latitude: float
    longitude: float
    accuracy: NotRequired[float | None]


class NetworkSpeed(TypedDict, total=False):
    """A slow network, as a dict. What is left out is not limited.

    Attributes:
        latency: The least seconds that a request waits for its answer.
        download_kbps: Kilobits a second.
        upload_kbps: Kilobits a second.
    """

    latency: float
    download_kbps: float
    upload_kbps: float


class Emulation(TypedDict, total=False):
    """A key that is left out stays as it is; None gives the browser's own value back."""

    device: str | None
    viewport: ViewportSize | None
    device_scale_factor: float | None
    is_mobile: bool | None
    has_touch: bool | None
    user_agent: str | None
    locale: str | None
    timezone_id: str | None
    color_scheme: ColorScheme | None
    media: Media | None
    reduced_motion: ReducedMotion | None
    geolocation: Geolocation | Literal["unavailable"] | None
    offline: bool | None
    network: str | NetworkSpeed | None


# The settings that style sheets see.
MEDIA_SETTINGS = frozenset({"color_scheme", "media", "reduced_motion"})


def _is_size(size: object) -> bool:
    return (
        isinstance(size, Mapping)
        and size.keys() == {"width", "height"}
        and all(type(side) is int and 0 < side <= _LONGEST_SIDE for side in size.values())
    )


def _has_numbers(value: object, **ranges: tuple[float, float]) -> bool:
    """Whether it is a dict with no other keys than these, and each within its range."""
    return isinstance(value, Mapping) and all(
        key in ranges
        and type(number) is not bool
        and isinstance(number, int | float)
        and ranges[key][0] <= number <= ranges[key][1]
        for key, number in value.items()
    )


def _is_place(place: object) -> bool:
    if not isinstance(place, Mapping):
        return place == "unavailable"
    given = {key: number for key, number in place.items() if number is not None}
    return given.keys() >= {"latitude", "longitude"} and _has_numbers(
        given, latitude=(-90, 90), longitude=(-180, 180), accuracy=(0, 1e8)
    )


def _fits(pattern: str, value: object) -> bool:
    return isinstance(value, str) and re.fullmatch(pattern, value) is not None


def check_emulation(settings: Mapping[str, Any]) -> None:
    for name, value in settings.items():
        match name:
            case "device":
                good, hint = value is None or bool(find_device(value)), ""
            case "is_mobile" | "has_touch" | "offline":
                if value is not None and type(value) is not bool:
                    raise InvalidInputError(f"{name} is True, False or None.")
                continue
            case "geolocation":
                good = _is_place(value)
                hint = (
                    "Give a latitude from -90 to 90, a longitude from -180 to 180 and, if you "
                    "like, an accuracy in metres."
                )
            case "network" if isinstance(value, str):
                good, hint = bool(find_network(value)), ""
            case "network":
                speeds = (1, 1e8)
                good = _has_numbers(
                    value, latency=(0, 60), download_kbps=speeds, upload_kbps=speeds
                )
                hint = (
                    "Give a name such as slow-4g, or a dict of latency (up to 60 seconds), "
                    "download_kbps and upload_kbps."
                )
            case "viewport":
                good = _is_size(value)
                hint = f"Give a whole width and height, each from 1 to {_LONGEST_SIDE}."
            case "device_scale_factor":
                good = type(value) in (int, float) and 0 < value <= 10
                hint = "Give a positive number up to 10."
            case "user_agent":
                good, hint = _fits(r"[ -~]*[!-~][ -~]*", value), "Give one line of ASCII text."
            case "locale":
                good = _fits(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*", value)
                hint = "Give a language tag, such as de or de-DE."
            case "timezone_id":
                good, hint = _fits(r"[\w+/:-]+", value), "Give a name such as Europe/Berlin."
            case "color_scheme":
                good = value in ("light", "dark", "no-preference")
                hint = "Use light, dark or no-preference."
            case "media":
                good, hint = value in ("screen", "print"), "Use screen or print."
            case "reduced_motion":
                good, hint = value in ("reduce", "no-preference"), "Use reduce or no-preference."
            case _:
                raise InvalidInputError(
                    f"There is no setting {name!r}.",
                    hint=f"What can be emulated: {', '.join(Emulation.__annotations__)}.",
                )
        if value is not None and not good:
            shown = shorten(printable(repr(value)))
            raise InvalidInputError(f"{shown} is not a {name.replace('_', ' ')}.", hint=hint)


def with_device(changes: Emulation, chrome_version: int) -> Emulation:
    """Add the settings that `device` stands for. One that is given beside it wins."""
    if "device" not in changes:
        return changes
    if changes["device"] is None:
        own = ("viewport", "device_scale_factor", "is_mobile", "has_touch", "user_agent")
        return cast(Emulation, dict.fromkeys(own)) | changes
    name, device = find_device(changes["device"])
    preset: Emulation = {
        "device": name,
        "viewport": {"width": device.width, "height": device.height},
        "device_scale_factor": device.scale,
        "is_mobile": device.is_handheld,
        "has_touch": device.is_handheld,
        "user_agent": device.user_agent.format(chrome=chrome_version),
    }
    given = {key: value for key, value in changes.items() if value is not None or key not in preset}
    return preset | cast(Emulation, given | {"device": name})


def parse_place(text: str) -> Geolocation | Literal["unavailable"]:
    if text.strip().lower() == "unavailable":
        return "unavailable"
    try:
        numbers = [float(part) for part in text.replace("\u2212", "-").split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (2, 3):
        raise InvalidInputError(
            f"{shorten(printable(text))!r} is not a place.",
            hint="Write the latitude and longitude as in 52.52,13.40, or unavailable.",
        )
    keys = ("latitude", "longitude", "accuracy")
    return cast(Geolocation, dict(zip(keys, numbers, strict=False)))


def parse_size(text: str) -> ViewportSize:
    found = re.fullmatch(r"\s*([0-9]{1,9})\s*[xX\u00d7, ]\s*([0-9]{1,9})\s*", text)
    if found is None:
        raise InvalidInputError(
            f"{shorten(printable(text))!r} is not a size.", hint="Write it as in 1280x720."
        )
    return {"width": int(found[1]), "height": int(found[2])}


def media_changes(**given: object) -> dict[str, Any]:
    """Playwright's spelling as ours: `...` leaves a setting alone, and `"null"` is None."""
    return {name: None if it == "null" else it for name, it in given.items() if it is not ...}
