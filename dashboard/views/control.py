"""What a phone needs besides the scoreboard: the questions that are open, and the calls that can be made now."""

from dataclasses import asdict
from typing import Any

from carromcam.dashboard.table import TableView
from carromcam.dashboard.views.changes import change_words
from carromcam.dashboard.views.plays import board_name
from carromcam.dashboard.views.questions import answer, doubts_json, is_possible, warnings_json
from carromcam.dashboard.views.titles import player_name, side_name
from carromcam.scoring.club.desk import DeskView
from carromcam.scoring.log.events import Event
from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.sheet import Sheet
from carromcam.scoring.rules import plays
from carromcam.scoring.rules.paper.board_points import Stakes, possible_points
from carromcam.scoring.rules.progress import is_under_way
from carromcam.scoring.rules.sets.by_name import FIXED_RULES
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.terms import Coins, Queen, Seat, Side
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.notation import write_play
from carromcam.scoring.text.wording import counted

LEFT_SHOWN_PLAYS = 12  # For so long into a match, the phones offer the way back to an unfinished one before it.

_SIDE_CALLS = {
    plays.TechnicalFoul: ("Technical foul by", "Off turn, or before the turn's first stroke. It costs a coin."),
    plays.Waive: ("Waive the dues of", "The coins owed need not go back."),
    plays.QueenCovered: ("Queen counts as covered by", "She was left down, and play went on."),
    plays.Toss: ("This board is broken by", "By a toss, before the first stroke."),
    plays.Forfeit: ("Board forfeited by", "They lose it by the coins that they have left."),
    plays.ConcedeGame: ("Game conceded by", "The other side takes this game."),
    plays.ConcedeMatch: ("Match conceded by", "The other side wins the match."),
}


def control_json(view: TableView) -> dict[str, Any]:
    desk, sheet = view.desk, view.sheet
    shown = _sheet_json(sheet, desk.undoable, desk.redoable) | {
        "version": desk.version,
        "match": desk.match_id,
        "removed": desk.removed,
        "doubts": [] if desk.practice else doubts_json(view),
        "warnings": warnings_json(view),
        "left": _left(desk),
        "booked": desk.is_booked,
        "next_rules": asdict(desk.next_rules),
        "board_began": _board_began(sheet),
        "wrong_calls": [offer._asdict() for offer in view.wrong_calls],
    }
    return shown | {"can_undo": bool(desk.practice.steps), "can_redo": False} if desk.practice else shown


def match_control_json(match: MatchLog) -> dict[str, Any]:
    """What a phone needs to correct any match, on the table or not."""
    shown = {"version": match.version, "match": match.id, "removed": match.removed, "over": bool(match.state.winner)}
    return shown | _sheet_json(match.sheet, match.undoable, match.redoable)


def _sheet_json(sheet: Sheet, undoable: Event | None, redoable: Event | None) -> dict[str, Any]:
    state, board, names = sheet.state, sheet.state.board, Names.of(sheet.set_up)
    return {
        "players": sheet.set_up.players,
        "doubles": state.doubles,
        "can_undo": undoable is not None,
        "can_redo": redoable is not None,
        "undo": undoable and change_words(undoable, sheet),
        "redo": redoable and change_words(redoable, sheet),
        "under_way": _standing(sheet) if is_under_way(state) else None,
        "on_turn": names.player(board.player),
        "turn": board.turn,
        "colour": board.colour_of(board.turn) if board.white_side else None,
        "broken": board.broken,
        "on_bed": {"white": board.white, "black": board.black, "queen": int(board.queen is Queen.ON_BOARD)},
        "coin_set": board.coin_set._asdict(),
        "calls": _calls(state, names),
        "paper": _paper_json(state, names),
    }


def _paper_json(state: MatchState, names: Names) -> dict[str, Any]:
    """What the forms for a whole board and a final score ask. They serve any board, as one may be corrected."""
    rules, most_coins = state.rules, max(state.board.coin_set)
    points = {
        worth
        for past_cutoff in (False, True)
        for worth in possible_points(Stakes(rules, Coins(most_coins, most_coins), past_cutoff))
    }
    in_games = FIXED_RULES[rules.name].board_is_a_game
    return {
        "sides": [side_name(names, side, whole=False) for side in Side],
        "board": board_name(state),
        "game": f"Game {state.games_played + 1}" if rules.games_per_match > 1 else None,
        "coins": [] if in_games else list(range(most_coins + 1)),
        "points": [] if in_games else sorted(points),
        "queen": rules.queen_points > 0,
    }


def _standing(sheet: Sheet) -> str:
    state, names = sheet.state, Names.of(sheet.set_up)
    sides = " v ".join(side_name(names, side, whole=False) for side in Side)
    return f"{sides}, {state.score.A}\u2013{state.score.B} in {board_name(state).lower()}"


def _left(desk: DeskView) -> dict[str, str] | None:
    """The unfinished match that was left for this one, while going back to it is still offered."""
    if desk.previous and is_under_way(desk.previous[1].state) and len(desk.sheet.rows) < LEFT_SHOWN_PLAYS:
        return {"match": desk.previous[0], "words": _standing(desk.previous[1])}
    return None


def _board_began(sheet: Sheet) -> str | None:
    """The id of the first play of the board in play, unless that is the match's first board."""
    if not sheet.state.board.begun or sheet.state.winner:
        return None
    first = next(n for n in reversed(range(len(sheet.rows))) if not sheet.rows[n].before.board.begun)
    played = (row.after.board.begun or isinstance(row.play, plays.PaperEntry) for row in sheet.rows[:first])
    return sheet.rows[first].id if any(played) else None


def _calls(state: MatchState, names: Names) -> list[dict[str, Any]]:
    most = state.demand.points if state.demand else 0
    groups: list[tuple[str, str, dict[str, plays.Play]]] = [
        (
            "Demand the penalty",
            "The last board was lost with the striker or a foul.",
            {counted(points, "point"): plays.Demand(points) for points in range(1, most + 1)},
        ),
    ]
    for call, (title, hint) in _SIDE_CALLS.items():
        if call is not plays.ConcedeGame or state.rules.games_per_match > 1:
            groups.append((title, hint, {names.side(side): call(side) for side in Side}))
    hint = "A replay has the same breaker. After a void board, anyone may break."
    groups.append(("This board", hint, {"Replay it": plays.Replay(), "Void it": plays.Void()}))
    others = (player for player in range(state.players) if player != state.board.player)
    turns: dict[str, plays.Play] = {player_name(names, n, state.doubles): plays.OnTurn(n + 1) for n in others}
    groups.append(("It is really the turn of", "Before the first stroke, they break.", turns))
    hint = "When time is up, the board in play is finished. A match that ends as it stands goes to the side that leads."
    groups.append(("The end", hint, {"Time is up": plays.TimeUp(), "End as it stands": plays.EndMatch()}))
    if state.first_seat:
        seats: dict[str, plays.Play] = {seat.capitalize(): plays.Seated(seat) for seat in Seat}
        groups.append((f"{names.player(state.board.player)} sits at the", "As the scoreboard draws the board.", seats))
    calls = []
    for title, hint, choices in groups:
        possible = {label: play for label, play in choices.items() if is_possible(state, play)}
        answers = [answer(label, do="play", play=write_play(play)) for label, play in possible.items()]
        calls += [{"title": title, "hint": hint, "answers": answers}] if answers else []
    return calls
