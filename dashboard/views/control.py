"""What a phone needs besides the scoreboard: the questions that are open, and the calls that can be made now."""

from typing import Any

from dashboard.table import TableView
from dashboard.views.questions import answer, doubts_json, is_possible, warnings_json
from scoring import plays
from scoring.names import Names
from scoring.notation.lines import write_play
from scoring.state import State
from scoring.wording import counted
from scoring.words import Queen, Seat, Side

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
    desk, state = view.desk, view.sheet.state
    board = state.board
    return {
        "version": desk.version,
        "match": desk.match_id,
        "players": desk.sheet.set_up.players,
        "doubles": state.doubles,
        "can_undo": desk.can_undo,
        "can_redo": desk.can_redo,
        "on_turn": Names.of(desk.sheet.set_up).player(board.player),
        "colour": board.colour_of(board.turn) if board.white_side else None,
        "broken": board.broken,
        "on_bed": {"white": board.white, "black": board.black, "queen": int(board.queen is Queen.ON_BOARD)},
        "coin_set": board.coin_set._asdict(),
        "doubts": [] if desk.practice else doubts_json(view),
        "warnings": warnings_json(view),
        "calls": _calls(state, Names.of(desk.sheet.set_up)),
    }


def _calls(state: State, names: Names) -> list[dict[str, Any]]:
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
    groups.append(
        ("This board", hint, {"Replay it": plays.Replay(), "Void it": plays.Void(), "Make it the last": plays.TimeUp()})
    )
    if state.first_seat:
        seats: dict[str, plays.Play] = {seat.capitalize(): plays.Seated(seat) for seat in Seat}
        groups.append((f"{names.player(state.board.player)} sits at the", "As the scoreboard draws the board.", seats))
    calls = []
    for title, hint, choices in groups:
        possible = {label: play for label, play in choices.items() if is_possible(state, play)}
        answers = [answer(label, do="play", play=write_play(play)) for label, play in possible.items()]
        calls += [{"title": title, "hint": hint, "answers": answers}] if answers else []
    return calls
