"""A guessed command or option works, or leads to the right one."""

import shlex

import pytest

from cdp_client import InvalidInputError
from cdp_client.cli.aliases import expand
from cdp_client.cli.app import build_command, read_values


def understood(line):
    name, *arguments = expand(shlex.split(line))
    return build_command(name, read_values(name, arguments), {})


@pytest.mark.parametrize(
    ("guess", "ours"),
    [
        ("primary-action --dry-run", "primary --dry-run"),
        ("follow_path A B", "follow A B"),
        ("visualScan", "visual-scan"),
        ("promote e5", "ref promote e5"),
        ("verify e5", "ref verify e5"),
        ("invalidate e5", "ref invalidate e5"),
        ("scan --role link --mode visual", "scan --roles link --ranking-mode visual"),
        ("pointer 1 2 --intent Save", "pointer 1 2 Save"),
        ("extract --fields price,cta title", "extract price,cta title"),
        ("fill Ada --target e5", "fill e5 Ada"),
        ("fill --target e5 -abc", "fill e5 -abc"),
        ("tab new example.com", "tab-new example.com"),
        ("tab -- new", "tab --match new"),
        ("record stop", "record --stop"),
        ("storage session set k v", "storage set k v --area session"),
        ("snapshot -s main", "snapshot --region main"),
        ("screenshot --full", "screenshot --full-page"),
    ],
)
def test_other_names_mean_the_same(guess, ours):
    assert understood(guess) == understood(ours)


@pytest.mark.parametrize(
    ("guess", "hint"),
    [
        ("snapshoot", "`cdp snapshot`"),
        ("follow-pth A", "`cdp follow`"),
        ("set viewport 800 600", "`cdp emulate --viewport"),
        ("scan --ranking visual", "--ranking-mode?"),
        ("snapshot --interactiv", "--interactive?"),
        ("click e5 --observe", "--no-observe?"),
        ("fill e5 Ada --text Bo", "Quote any value"),
    ],
)
def test_a_near_miss_leads_on(guess, hint):
    with pytest.raises(InvalidInputError) as raised:
        understood(guess)
    assert hint in raised.value.hint
