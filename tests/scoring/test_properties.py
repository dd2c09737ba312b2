"""What holds for any match, under every rule set and setting. Each seed plays one random match."""

import json
import random
from contextlib import suppress

import pytest

from carromcam.scoring.errors import ImpossiblePlayError, LogError
from carromcam.scoring.log.codec import action_from_json, action_to_json
from carromcam.scoring.log.events import Amend, Delete, Insert, Redo, SetUp, Undo
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.rules import plays
from carromcam.scoring.rules.settings import NUMBERS, RULE_SETS, SETTINGS, with_settings
from carromcam.scoring.terms import Flag, Kind, Queen, Seat, Side, Source
from carromcam.scoring.text.typed_games import read_game, write_game
from carromcam.scoring.text.wording import describe

STEPS = 120
pytestmark = [pytest.mark.parametrize("name", RULE_SETS), pytest.mark.parametrize("seed", range(12))]


def some_rules(name, rng):
    def some_value(key):
        if key not in NUMBERS:
            return rng.random() < 0.5
        if NUMBERS[key].may_be_none and rng.random() < 0.3:
            return None
        if key.endswith("_coins"):
            return rng.randint(5, 9)
        return rng.randint(NUMBERS[key].lowest, 30 if key in ("target_points", "queen_cutoff") else 6)

    return with_settings(RULE_SETS[name], {key: some_value(key) for key in SETTINGS if rng.random() < 0.6})


def some_stroke(rng, seated):
    pieces = rng.choices(list(Kind), (5, 5, 1, 1), k=rng.choice((0, 1, 1, 2, 2, 3, 4)))
    jumps = rng.random() < 0.1
    flags = frozenset(flag for flag in Flag if rng.random() < (0.02 if pieces else 0.3))
    seat = rng.choice(list(Seat)) if seated and rng.random() < 0.2 else None
    return plays.Stroke(tuple(pieces[jumps:]), tuple(pieces[:jumps]), flags, rng.random() < 0.08, seat)


def some_play(rng):
    if rng.random() < 0.85:
        return some_stroke(rng, seated=True)
    endings = (plays.ConcedeMatch, plays.EndMatch)
    call = rng.choice([call for call in plays.PLAYS.values() if call not in (plays.Stroke, *endings)])
    if call is plays.Resync:
        return call(rng.randint(0, 9), rng.randint(0, 9), rng.random() < 0.5, rng.random() < 0.3)
    if call is plays.CoinSet:
        return call(rng.randint(0, 10), rng.randint(0, 10))
    if call is plays.PaperBoard:
        winner, queen = rng.choices(list(Side), k=2)
        return rng.choice([call(winner, rng.randint(0, 15)), call(winner, coins=rng.randint(0, 9), queen=queen)])
    if call is plays.PaperResult:
        return call(rng.randint(0, 30), rng.randint(0, 30))
    if call is plays.OnTurn:
        return call(rng.randint(1, 4))
    if issubclass(call, plays.SideCall):
        return call(rng.choice(list(Side)))
    return call(*{plays.Demand: [1], plays.Seated: [rng.choice(list(Seat))]}.get(call, []))


def some_action(rng, match):
    if not match.sheet.rows or rng.random() < 0.85:
        return some_play(rng)
    target, set_up = rng.choice(match.sheet.rows).id, SetUp(some_rules(match.state.rules.name, rng), doubles=True)
    corrections = [Amend(target, some_play(rng)), Insert(target, some_play(rng)), Delete(target)]
    return rng.choice([*corrections, Undo(), Undo(), Redo(), set_up])


def steps(name, seed, choose=some_action):
    """Yield the match, its sheet before the last step, and the events of that step."""
    rng = random.Random(f"{name} {seed}")
    match = MatchLog.start(some_rules(name, rng), doubles=seed % 2 == 0)
    for step in range(STEPS):
        before, count = match.sheet, len(match.events)
        with suppress(ImpossiblePlayError, LogError):
            match.record(choose(rng, match), source=rng.choice(list(Source)), video_s=step * 10.0)
        if len(match.events) > count:
            yield match, before, match.events[count:]


def test_pieces_are_conserved(name, seed):
    *_, (match, _, _) = steps(name, seed, lambda rng, _: some_stroke(rng, seated=False))
    rows = [row for row in match.sheet.rows if row.ruling and isinstance(row.play, plays.Stroke)]
    assert len(rows) > 3
    for row in (row for row in rows if not row.ruling.board_result):
        before, after = (
            {Kind.WHITE: board.white, Kind.BLACK: board.black, Kind.QUEEN: board.queen is Queen.ON_BOARD}
            for board in (row.before.board, row.after.board)
        )
        for kind in before:
            put_back = sum(each.number for each in row.ruling.put_back if each.kind is kind)
            assert before[kind] - (row.play.pocketed + row.play.jumped).count(kind) + put_back == after[kind]


def test_every_state_can_be_played_on_and_put_into_words(name, seed):
    for match, _, _ in steps(name, seed):
        board = match.state.board
        assert 1 <= board.white <= board.coin_set.white <= 9
        assert 1 <= board.black <= board.coin_set.black <= 9
        assert min(board.owed) >= 0
        assert board.white_side or (board.white, board.black) == board.coin_set
        assert board.covered_by is None or board.queen is Queen.COVERED
    assert all(describe(row).endswith(".") for row in match.sheet.rows)
    assert json.loads(json.dumps(match.sheet.to_json())) == match.sheet.to_json()


def test_undo_restores_the_sheet_exactly_and_redo_the_next(name, seed):
    for match, before, events in steps(name, seed):
        if not isinstance(events[0].action, Undo | Redo):
            after = match.sheet
            for action, expected in ((Undo(), before), (Redo(), after)):
                for _ in events:
                    match.record(action)
                assert match.sheet == expected


def test_notation_round_trips(name, seed):
    *_, (match, _, _) = steps(name, seed)
    text = write_game(match.sheet)
    again = read_game(text)
    assert again.state == match.state
    assert write_game(again.sheet).splitlines() == [line for line in text.splitlines() if not line.startswith("#")]


def test_a_refold_equals_the_running_state(name, seed):
    for step, (match, _, events) in enumerate(steps(name, seed)):
        assert action_from_json(json.loads(json.dumps(action_to_json(events[-1].action)))) == events[-1].action
        if step % 5 == 0:
            assert MatchLog(match.events).sheet == match.sheet
