"""What the table would like a person to look at, each with the answers that one tap can give.

An answer's `change` is a body for `POST /api/matches/current/log`.
"""

import zlib
from dataclasses import replace
from typing import Any

from carromcam.dashboard.table import TableView
from carromcam.dashboard.views.plays import numbered, play_json
from carromcam.scoring.errors import ImpossiblePlayError
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.sheet import Row
from carromcam.scoring.reminder import Concern
from carromcam.scoring.rules.plays import CoinSet, Forfeit, OnTurn, Play, Resync, Stroke, TechnicalFoul, Toss, Void
from carromcam.scoring.rules.progress import extra_board_is_tossed_for
from carromcam.scoring.rules.state import MatchState
from carromcam.scoring.rules.umpire import rule
from carromcam.scoring.terms import Flag, Kind, Side
from carromcam.scoring.text.names import Names
from carromcam.scoring.text.notation import write_play
from carromcam.scoring.text.wording import TOSS_FOR_THE_EXTRA_BOARD, describe_reading

DOUBTS_SHOWN = 3
READINGS_OFFERED = 6
NEW_PLAYERS = "Have new players come? Then what was played since the rack is theirs."
_PLAIN_READINGS = [Stroke(), *(Stroke((kind,)) for kind in (Kind.WHITE, Kind.BLACK, Kind.STRIKER, Kind.QUEEN))]


def is_possible(state: MatchState, play: Play) -> bool:
    try:
        rule(state, play)
    except ImpossiblePlayError:
        return False
    return True


def answer(label: str, **change: str) -> dict[str, Any]:
    return {"label": label, "change": change}


def doubts_json(view: TableView) -> list[dict[str, Any]]:
    """The doubtful plays to ask about, the latest first. A stroke that only follows a recount is settled with it."""
    names, doubts = Names.of(view.sheet.set_up), []
    for number, row in numbered(view.sheet):
        if waits_for_a_person(row):
            doubts.append((number, row))
    doubts.sort(key=lambda doubt: isinstance(doubt[1].play, Void))  # Whose match it is comes before any stroke of it.
    return [
        {
            **play_json(number, row, names),
            "why": why_doubtful(row),
            "pictures": row.id in view.pictured,
            "answers": _settlements(row),
        }
        for number, row in reversed(doubts[-DOUBTS_SHOWN:])
    ]


def waits_for_a_person(row: Row) -> bool:
    """Whether to ask about a play. A doubt that changes neither score nor turn, such as a jump, is not asked about."""
    return row.doubtful and (not isinstance(row.play, Stroke) or _could_change_the_score(row))


def why_doubtful(row: Row) -> str:
    if row.problem:
        return "It cannot have happened here, so it is not scored."
    if isinstance(row.play, Void):
        return NEW_PLAYERS
    if isinstance(count := row.play, Resync):
        queen = "the queen" if count.queen else "no queen"
        return f"The camera counts {count.white} white, {count.black} black and {queen} on the bed."
    if isinstance(coins := row.play, CoinSet):
        return (
            f"The camera counts {coins.white} white and {coins.black} black coins in this set, pocketed ones included."
        )
    reasons = list(evidence_of(row.entry).doubts)
    if row.ruling and row.ruling.empty_seat:
        reasons.append("It came from a seat where nobody sits.")
    if isinstance(row.play, Stroke) and not _own_doubt(row):
        reasons.append("The score was changed to fit the board just before it.")
    return " ".join(reasons) or "Check this against the board."


def warnings_json(view: TableView) -> list[dict[str, Any]]:
    """What the camera finds irregular since the last flick. The score changes only if a person confirms it."""
    sheet, names = view.sheet, Names.of(view.sheet.set_up)
    if not sheet.rows or view.desk.practice:
        return []
    row, found = sheet.rows[-1], []
    if isinstance(stroke := row.play, Stroke) and row.ruling and not stroke.foul:
        foul = answer("It is a foul", do="amend", target=row.id, play=write_play(replace(stroke, foul=True)))
        if Flag.OFF_BASELINE in stroke.flags:
            found.append(("The striker looked off the base lines.", [foul]))
        if row.ruling.out_of_turn and not row.ruling.empty_seat:
            forfeit = answer("Forfeit the board", do="amend", target=row.id, play=write_play(Forfeit(row.ruling.side)))
            found.append(("That stroke was played out of turn.", [foul, forfeit]))
    if extra_board_is_tossed_for(sheet.state) and not isinstance(row.play, Toss | OnTurn):
        tosses = [answer(f"{names.side(side)} to break", do="play", play=write_play(Toss(side))) for side in Side]
        found.append((TOSS_FOR_THE_EXTRA_BOARD, tosses))
    fouls = [answer(f"Foul by {names.side(side)}", do="play", play=write_play(TechnicalFoul(side))) for side in Side]
    answers = {Concern.FAULT: fouls, Concern.MISCOUNT: []}
    found += [(text, answers[concern]) for concern, text in view.reminders if concern in answers]
    warnings = [{"id": f"{row.id}.{zlib.crc32(text.encode())}", "text": text, "answers": to} for text, to in found]
    return [warning for warning in warnings if warning["id"] not in view.desk.dismissed]


def open_question_of_players(view: TableView) -> list[str]:
    """The TV's question whether new players have come, who may have no phone paired.

    It stands through the board after a void one.
    """
    rows, boards = view.sheet.rows, len(view.sheet.state.boards)
    asked = any(isinstance(row.play, Void) and row.doubtful and len(row.after.boards) == boards for row in rows)
    return ["The coins were racked again. New players? Say so on the control page."] * (
        asked and not view.desk.practice
    )


def revisions_of(view: TableView) -> list[str]:
    return [text for concern, text in view.reminders if concern is Concern.REVISED]


def awaits_put_back(view: TableView) -> bool:
    return any(reminder.concern is Concern.PUT_BACK for reminder in view.reminders)


def _own_doubt(row: Row) -> bool:
    return row.ruling is None or row.ruling.empty_seat or (isinstance(row.play, Stroke) and row.play.doubtful)


def _could_change_the_score(row: Row) -> bool:
    if row.ruling is None or row.ruling.empty_seat:
        return True
    return _own_doubt(row) and not evidence_of(row.entry).score_is_sure


def _settlements(row: Row) -> list[dict[str, Any]]:
    """The answers that settle a doubtful play. The reading that was scored comes first."""
    remove = answer("Remove it", do="delete", target=row.id)
    if row.problem:
        return [remove]
    if isinstance(row.play, Void):
        same = answer("Same players", do="amend", target=row.id, play=write_play(row.play))
        return [same, answer("New players", do="new_players", target=row.id), remove]
    if not isinstance(stroke := row.play, Stroke):
        return [answer("That is right", do="amend", target=row.id, play=write_play(row.entry.play)), remove]
    lines: dict[str, str] = {}
    for each in (stroke, *stroke.alternatives, *_PLAIN_READINGS):
        warned = stroke.flags & {Flag.OFF_BASELINE}
        reading = replace(each, seat=stroke.seat, foul=stroke.foul, flags=each.flags - warned, doubtful=False)
        if is_possible(row.before, reading):
            lines.setdefault(describe_reading(reading), write_play(replace(reading, flags=reading.flags | warned)))
    return [answer(label, do="amend", target=row.id, play=line) for label, line in lines.items()][:READINGS_OFFERED]
