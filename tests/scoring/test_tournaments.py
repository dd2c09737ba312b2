from collections import Counter
from itertools import combinations

import pytest

from carromcam.scoring.club import tournament as t
from carromcam.scoring.rules.settings import HOME, ICF
from tests.scoring.tournaments import Played, seeded


def can_be_paired(entrants, met, had_a_bye):
    """By trying every way, which shares nothing with the matching."""
    if len(entrants) % 2:
        return any(can_be_paired([e for e in entrants if e != it], met, ()) for it in entrants if it not in had_a_bye)
    return not entrants or any(
        can_be_paired([it for it in entrants[1:] if it != other], met, ())
        for other in entrants[1:]
        if frozenset((entrants[0], other)) not in met
    )


@pytest.mark.parametrize("seed", range(40))
def test_a_swiss_has_no_rematch_that_could_be_avoided_and_no_second_bye(seed):
    entrants = 4 + seed % 8
    played, met, byes = Played(seed, entrants, swiss_rounds=entrants), set(), []
    for _ in range(entrants):
        possible = can_be_paired(list(played.now.entrants), met, byes)
        played.play_round()
        fixtures = played.now.rounds[-1].fixtures
        pairs = {frozenset(it.entrants) for it in fixtures if it.two}
        assert sorted(entrant for it in fixtures for entrant in it.entrants) == sorted(played.now.entrants)
        assert met.isdisjoint(pairs) == possible
        met |= pairs
        byes += [it.one for it in fixtures if not it.two]
    assert len(byes) == len(set(byes)) == entrants * (entrants % 2)


def test_a_large_swiss_pairs_those_with_like_points():
    played = Played(1, 101, swiss_rounds=7)
    for _ in range(6):
        played.play_round()
    points = {line.entrant_id: line.points for line in t.standings(played.now, played.outcomes)[0]}
    assert max(abs(points[it.one] - points[it.two]) for it in played.pair().fixtures if it.two) <= 2
    assert set(Counter(frozenset(it.entrants) for it in played.now.fixtures.values()).values()) == {1}


@pytest.mark.parametrize("seed", range(12))
def test_in_a_group_all_meet_once_and_nobody_is_at_two_tables_though_rounds_overlap(seed):
    played = Played(seed, 5 + seed, system="round_robin", groups=1 + seed % 2)
    while t.next_round_title(played.now, played.outcomes):
        played.pair()
    while playing := played.send(tuple("abcdefg")):
        at_tables = [entrant for it in playing for entrant in played.now.fixtures[it.fixture_id].entrants]
        assert len(at_tables) == len(set(at_tables))
        assert len({it.table for it in playing}) == len(playing)
        played.end(played.rng.choice(playing))
    pairs = sorted(sorted(it.entrants) for it in played.now.fixtures.values() if it.two)
    assert pairs == sorted(sorted(pair) for group in played.now.groups for pair in combinations(group, 2))
    assert t.unsettled(played.now, played.outcomes) == []


@pytest.mark.parametrize("seed", range(20))
def test_a_tournament_with_mishaps_is_the_same_when_read_back(seed):
    played = seeded(seed)
    assert t.fold(t.change_from_json(t.change_to_json(change)) for change in played.log) == played.now
    assert t.outdated_pairings(played.now, played.outcomes) == []


def test_a_knock_out_of_eight_is_seeded_and_six_give_the_best_two_a_bye():
    eight = Played(0, 8, system="knock_out", seeding="rating")
    assert [it.entrants for it in eight.pair().fixtures] == [("e1", "e8"), ("e4", "e5"), ("e3", "e6"), ("e2", "e7")]
    six = Played(0, 6, system="knock_out", seeding="rating")
    assert [it.one for it in six.pair().fixtures if not it.two] == ["e1", "e2"]


def test_group_winners_meet_the_other_groups_seconds():
    played = Played(3, 8, system="round_robin", groups=2, knock_out_size=4).play(mishaps=False)
    (a1, a2, *_), (b1, b2, *_) = ([it.entrant_id for it in lines] for lines in t.standings(played.now, played.outcomes))
    assert {it.entrants for it in played.now.knock_out_rounds[0].fixtures} == {(a1, b2), (b1, a2)}


def test_icf_changes_sides_otherwise_from_the_quarter_finals_on():
    played = Played(0, 16, system="knock_out", rules=ICF).play(mishaps=False)
    rules = [played.now.rules_of(each.fixtures[0]) for each in played.now.rounds]
    assert [it.sides_change_only_at_half_target for it in rules] == [False, True, True, True]


def test_a_corrected_knock_out_result_names_who_is_wrongly_through_and_pairs_nothing_again():
    played = Played(0, 4, system="knock_out", seeding="rating")
    played.pair()
    semi_finals = played.send()
    for sent in semi_finals:
        played.end(sent, (25, 3))
    final = played.pair()
    played.end(semi_finals[0], (3, 25))
    (outdated,) = t.outdated_pairings(played.now, played.outcomes)
    assert (outdated.round, outdated.wrongly_through) == (final, ("e1",))


def test_what_cannot_be_played_is_refused():
    with pytest.raises(t.TournamentError, match="never ends"):
        Played(0, 4, rules=HOME)
    with pytest.raises(t.TournamentError, match="at least two"):
        Played(0, 1).pair()
    played = Played(0, 4)
    played.pair()
    played.send()
    with pytest.raises(t.TournamentError, match="and 1 more have no result"):
        played.pair()
    with pytest.raises(t.TournamentError, match="Play has begun"):
        t.unpair_round(played.now, 1)
