import random

from cdp_client.keeper.ref_counter import RefCounterFile
from cdp_client.model.refs import RefCounter


def test_no_number_is_given_twice_however_users_overlap_and_end(tmp_path):
    chance, users, given = random.Random(7), [], []
    for _ in range(300):
        if len(users) < 3:
            users.append((RefCounterFile(tmp_path / "refs"), RefCounter()))
            users[-1][0].number(users[-1][1])
        counter_file, counter = user = chance.choice(users)
        given += (counter.next() for _ in range(chance.choice([0, 1, 499, 500, 700])))
        if (ending := chance.choice([None, "killed", "closed"])) is not None:
            users.remove(user)
        if ending == "closed":
            counter_file.close()
    assert len(set(given)) == len(given) > 10_000
