import random
import re

import pytest
import yaml

from cdp_client.errors import InvalidInputError, StalePageTokenError
from cdp_client.model.budget import SnapshotParts
from cdp_client.model.node import Node
from cdp_client.model.snapshot import Snapshot
from cdp_client.util.paging import PagedResults, most_that_fit, page_token

URL = "http://site.test/list"


def test_a_token_leads_back_to_its_listing_and_place_or_has_expired():
    chance, shelf, given, recent = random.Random(1), PagedResults(), [], []
    for number in range(2000):
        if not given or chance.random() < 0.4:
            listing, place = [number], chance.randrange(10 ** chance.randint(1, 9))
            given.append((page_token(shelf.keep(listing, URL), place), listing, place))
        else:
            token, listing, place = chance.choice(given[-30:])
            if listing not in recent:
                with pytest.raises(StalePageTokenError):
                    shelf.take(token, list, URL)
                continue
            assert shelf.take(f" {token}\n", list, URL + "#top")[::2] == (listing, place)
            with pytest.raises(StalePageTokenError):
                shelf.take(token, list, URL + chance.choice(["?2", "/", "#/route"]))
            with pytest.raises(InvalidInputError, match="another kind"):
                shelf.take(token, dict, URL)
            recent.remove(listing)
        recent = [*recent, listing][-16:]


def test_a_damaged_token_is_refused_or_still_names_its_own_listing():
    chance, shelf, listing = random.Random(2), PagedResults(), []
    key = shelf.keep(listing, URL)
    for _ in range(3000):
        token = list(page_token(key, 120))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(token))
            token[at] = chance.choice(
                ["", "-", "f", "9" * 12, "\u0663", "\0", "\x1b", "\ud83d", "+"]
            )
        text = "".join(token)
        try:
            found, _, place = shelf.take(text, list, URL)
        except (InvalidInputError, StalePageTokenError) as error:
            assert error.message.isprintable()
        else:
            assert found is listing and text.startswith(f"{key}-") and place == int(text[7:])


def test_a_page_holds_all_the_items_that_fit_and_at_least_one():
    chance = random.Random(3)
    for _ in range(500):
        items = [
            chance.choice("aé語") * chance.randint(4, 300) for _ in range(chance.randrange(40))
        ]
        budget = chance.randint(50, 4000)
        pages = ["".join(items[:count]) for count in range(len(items) + 1)]
        fitting = sum(len(page.encode()) < budget for page in pages[1:])
        assert most_that_fit(pages.__getitem__, len(items), budget) == (fitting or bool(items))


def test_following_the_tokens_shows_every_word_once_and_within_the_budget():
    for seed in range(25):
        chance, root, count = random.Random(seed), Node("document"), 0
        holders = [root]
        for _ in range(chance.randint(1, 60)):
            parent = chance.choice(holders)
            if chance.random() < 0.3:
                holders.append(Node(chance.choice(["list", "main", "dialog", "alert", "group"])))
                parent.children.append(holders[-1])
            else:
                first, count = count, count + chance.choice([1, 5, 120])
                parent.children.append(Node("text", " ".join(f"w{n}" for n in range(first, count))))
        shelf, budget, seen = PagedResults(), chance.randint(500, 3000), []
        token = page_token(shelf.keep(SnapshotParts(Snapshot(URL, "", root), budget), URL), 0)
        while token:
            snapshot_parts, key, place = shelf.take(token, SnapshotParts, URL)
            part = snapshot_parts.part(key, place)
            assert len(str(part).encode()) < budget and yaml.safe_load(str(part)), seed
            seen += re.findall(r"\bw(\d+)", str(part))
            token = part.next_token
        assert sorted(map(int, seen)) == list(range(count)), seed
