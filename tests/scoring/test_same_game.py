"""One game is known again in a store, however it was filmed, cut or scored."""

import shutil

import pytest

from carromcam.scoring.log.events import Amend, Remove
from carromcam.scoring.rules.plays import Stroke
from carromcam.scoring.storage import fingerprints
from carromcam.scoring.storage.same_game import LOGS_READ, is_same_game, same_game_in
from carromcam.scoring.storage.store import FILE_NAME, Store
from carromcam.scoring.terms import Kind
from tests.scoring.filmed import filmed, game, typed

GAME, BY_HAND = game("filmed", boards=2), game("by hand", boards=2)
COPIES = {
    "the same file": lambda: filmed(GAME),
    "encoded again": lambda: filmed(GAME, seed=1),
    "trimmed": lambda: filmed(GAME[11:17], seed=2),
    "from another side": lambda: filmed(GAME, seed=3, place=lambda mm: mm * 1j),
    "mirrored": lambda: filmed(GAME, seed=4, place=lambda mm: mm.conjugate()),
    "with strokes missed": lambda: filmed([shot for n, shot in enumerate(GAME) if n % 9 != 5], seed=5),
    "with the waits cut out": lambda: filmed([shot._replace(time_s=2.0 * n) for n, shot in enumerate(GAME)], seed=6),
    "only the break, of the same file": lambda: filmed(GAME[:1]),
    "typed": lambda: typed(GAME),
}


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """The two games are the oldest of many."""
    folder = tmp_path_factory.mktemp("history")
    with Store(folder) as store:
        matches = [filmed(GAME), typed(BY_HAND), *(filmed(game(n), seed=n + 10) for n in range(LOGS_READ + 6))]
        for match in matches:
            store.adopt(match.events)
    return folder, matches[0].id, matches[1].id


@pytest.fixture
def store(history, tmp_path):
    shutil.copyfile(history[0] / FILE_NAME, tmp_path / FILE_NAME)
    with Store(tmp_path) as store:
        yield store


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_a_copy_is_found(history, store, copy):
    assert same_game_in(copy(), store).id == history[1]


def test_a_video_of_a_game_that_was_scored_by_hand_is_found(history, store):
    seen = filmed(BY_HAND[:20] + BY_HAND[21:])
    assert same_game_in(seen, store).id == history[2]


def test_other_games_are_not_taken_for_it_and_few_logs_are_read(store, monkeypatch):
    read, load = [], store.match
    monkeypatch.setattr(store, "match", lambda match_id: read.append(match_id) or load(match_id))
    assert same_game_in(filmed(game("another"), seed=1), store) is None
    assert len(read) == LOGS_READ < len(store.match_ids())
    for other in (typed(game("another")), filmed(game("another")[:1], seed=1), typed(BY_HAND[:8])):
        assert same_game_in(other, store) is None


def test_the_two_halves_of_a_game_are_not_the_same_strokes():
    assert not is_same_game(filmed(GAME[:20]).sheet, filmed(GAME[20:], seed=1).sheet)


def test_a_match_in_play_is_found_to_be_an_earlier_one_even_if_that_was_corrected(history, store):
    earlier = store.match(history[1])
    earlier.record(Amend(earlier.sheet.rows[1].id, Stroke((Kind.STRIKER,))))
    assert same_game_in(earlier, store) is None
    assert same_game_in(filmed(GAME[:4], store.start_match, seed=1), store) is earlier


def test_a_removed_match_is_none(history, store):
    store.match(history[1]).record(Remove(removed=True))
    assert same_game_in(filmed(GAME), store) is None


def test_the_fingerprints_follow_a_restored_store_and_outlive_damage(history, store, tmp_path_factory):
    folder = tmp_path_factory.mktemp("restored")
    with Store(folder) as other:
        filmed(game("another"), other.start_match, seed=1)
        assert same_game_in(filmed(GAME), other) is None
    cache = store.path.with_name(fingerprints.FILE_NAME)
    for content in ((folder / cache.name).read_bytes(), b"damaged" * 999):
        cache.write_bytes(content)
        assert same_game_in(filmed(GAME, seed=1), store).id == history[1]
