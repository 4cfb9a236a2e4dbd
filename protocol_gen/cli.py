"""Generate typed bindings for the DevTools protocol, by default from the pinned schema."""

import argparse
import sys
from pathlib import Path

from protocol_gen import browser, emit, output, patches, pin, schema
from protocol_gen.errors import GeneratorError

BINDINGS = Path(__file__).resolve().parent.parent / "cdp_client" / "protocol"


def main(argv: list[str] | None = None) -> int:
    """Return 0 when done, 1 when --check finds a difference, and 2 for an error."""
    parser = _parser()
    args = parser.parse_args(argv)
    if args.check and args.update_pin is not None:
        parser.error("--check changes nothing, so it cannot go with --update-pin")
    try:
        return _run(args)
    except (GeneratorError, OSError) as error:
        print(f"protocol_gen: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m protocol_gen", description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; exit 1 if the output is stale"
    )
    parser.add_argument(
        "--out",
        type=Path,
        default=BINDINGS,
        metavar="DIR",
        help="the package to write (default: cdp_client/protocol)",
    )
    source = parser.add_mutually_exclusive_group()
    source.add_argument(
        "--from-browser",
        metavar="ENDPOINT",
        help="use a running browser's schema: a port, host:port or URL",
    )
    source.add_argument(
        "--update-pin",
        nargs="?",
        const="latest",
        metavar="VERSION",
        help="first move the pin to a version (default: latest) or to a .tgz file of the package",
    )
    return parser


def _run(args: argparse.Namespace) -> int:
    pinned = pin.load(pin.SPEC)
    release = pinned if args.update_pin is None else pin.fetch(args.update_pin)
    if args.from_browser is None:
        domains, source = release.domains(), release.source
    else:
        domains, source = browser.fetch_domains(args.from_browser), "a browser's /json/protocol"
    patches.apply(domains)
    files = emit.render_package(domains, source, release.licence)
    if args.check:
        return _check(files, args.out)

    strays = output.write(files, args.out)
    print(f"Generated {len(domains)} domains from {source} in {args.out}")
    for stray in strays:
        print(f"Left {stray.name} alone: it was not generated, and --check counts it as extra")
    if args.update_pin is not None:
        # Saved last, so that a release we cannot generate from leaves the pin as it was.
        pin.save(release, pin.SPEC)
        print(f"Pinned {release.version} (was {pinned.version})")
        for path in schema.not_guaranteed(domains, pinned.domains()):
            print(f"Add to patches.py, as older hosts omit it: {path}")
        for path in patches.unneeded(release.domains()):
            print(f"Remove from patches.py, as it changes nothing: {path}")
    return 0


def _check(files: dict[str, str], folder: Path) -> int:
    found = output.differences(files, folder)
    if found:
        advice = f"{folder} is not current. Run `python -m protocol_gen`; remove any extra files."
        print(*found, advice, sep="\n", file=sys.stderr)
    return 1 if found else 0
