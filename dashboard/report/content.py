"""Everything that the report says of a match, already in words, so that its script only has to place them."""

from collections import Counter
from collections.abc import Sequence
from itertools import count
from typing import Any

from carromcam.dashboard.report.segments import SegmentedMatch, lasts_s
from carromcam.dashboard.views.plays import board_name, kind_of, part_name
from carromcam.dashboard.views.titles import player_name, side_name
from carromcam.scoring.analysis.exports import score_after
from carromcam.scoring.analysis.highlights import highlights_of
from carromcam.scoring.analysis.maps import maps_of
from carromcam.scoring.analysis.statistics import STATISTICS, PlayerStrokes, Statistic, statistics_of
from carromcam.scoring.analysis.stroke_facts import covers_queen, is_foul, scored
from carromcam.scoring.analysis.trails import Trail, trails_by_id
from carromcam.scoring.log.evidence import evidence_of
from carromcam.scoring.log.results import winner_of
from carromcam.scoring.log.sheet import Row, Sheet
from carromcam.scoring.rules.plays import Demand, PaperBoard, PaperEntry, PaperResult, Stroke
from carromcam.scoring.terms import Kind, Queen, Side
from carromcam.scoring.text.names import Names, shooter
from carromcam.scoring.text.notation import write_play
from carromcam.scoring.text.wording import counted, describe, describe_marks, describe_speed


def match_content_json(match: SegmentedMatch) -> dict[str, Any]:
    sheet, numbers = match.sheet, count(1)
    names, highlights, trails = Names.of(sheet.set_up), highlights_of(sheet), trails_by_id(sheet.rows)
    plays = [
        play_json(row, names, trails[row.id])
        | dict(zip(("reel", "at_s"), match.places[row.id], strict=True))
        | {"number": next(numbers) if isinstance(row.play, Stroke) else None}
        | {"highlight": highlights[row.id].title if row.id in highlights else None}
        for row in sheet.rows
    ]
    return summary_json(sheet, names) | {"reels": [segment._asdict() for segment in match.segments], "plays": plays}


def summary_json(sheet: Sheet, names: Names) -> dict[str, Any]:
    """What the page and the score card share."""
    state, players = sheet.state, statistics_of(sheet)
    several_games = state.rules.games_per_match > 1
    return {
        "about": [
            state.rules.title,
            "Doubles" if state.doubles else "Singles",
            *_entered(sheet),
        ],
        "result": _result(sheet, names),
        "sides": [
            {
                "side": side,
                "name": side_name(names, side, whole=False),
                "score": state.score.of(side),
                "games": state.games.of(side) if several_games else None,
                "won": winner_of(state) == side,
            }
            for side in Side
        ],
        "boards": _boards(sheet),
        "most_coins": max((max(row.after.board.coin_set) for row in sheet.rows), default=max(state.board.coin_set)),
        "doubts": sum(row.doubtful for row in sheet.rows),
        "players": [
            {"name": player_name(names, number, state.doubles), "side": players[number].side} | vars(maps)
            for number, maps in enumerate(maps_of(sheet, trails_by_id(sheet.rows)))
        ],
        "figures": _figures(players) if sheet.stroke_rows or not sheet.paper_rows else [],
        "unseen": _unseen(sheet),
    }


def play_json(row: Row, names: Names, trails: Sequence[Trail] = ()) -> dict[str, Any]:
    stroke, evidence = row.play if isinstance(row.play, Stroke) else None, evidence_of(row.entry)
    queen = stroke is not None and (
        Kind.QUEEN in stroke.pocketed + stroke.jumped or row.before.board.queen is Queen.PENDING
    )
    side = row.ruling.side if row.ruling else None
    return {
        "id": row.id,
        "board": part_name(row),
        "side": side,
        "by": player_name(names, shooter(row), row.before.doubles) if stroke else kind_of(row.play),
        "seat": stroke and stroke.seat,
        "pocketed": stroke.pocketed if stroke else (),
        "marks": describe_marks(stroke) if stroke else [],
        "ruling": describe(row, names),
        "line": write_play(row.play),
        "alternatives": [write_play(other) for other in stroke.alternatives] if stroke else [],
        "score_before": row.before.score,
        "score": score_after(row),
        "coins_down": _coins_down(row),
        "scored": scored(row),
        "foul": is_foul(row),
        "queen": queen,
        "covers": covers_queen(row),
        "doubt": (" ".join(evidence.doubts) or "Check this one.") if row.doubtful else None,
        "speed": describe_speed(evidence.speed_mm_per_s) if evidence.speed_mm_per_s else None,
        "lasts_s": round(lasts_s(row), 3),
        "trails": [vars(trail) for trail in trails],
        "pose": evidence.pose,
    }


def describe_match(sheet: Sheet) -> str:
    """Its sides, score and result, such as "One 25, Two 13: won by One"."""
    state, names = sheet.state, Names.of(sheet.set_up)
    scores = [f"{side_name(names, side, whole=False)} {state.score.of(side)}" for side in Side]
    games = f" (games {state.games.A}\u2013{state.games.B})" if state.rules.games_per_match > 1 else ""
    result = _result(sheet, names)
    return f"{', '.join(scores)}{games}: {result[0].lower()}{result[1:]}"


def _result(sheet: Sheet, names: Names) -> str:
    winner = winner_of(sheet.state)
    if not sheet.rows:
        return "No strokes were seen"
    if winner is None:
        return "Unfinished"
    return "Drawn" if winner == "draw" else f"Won by {side_name(names, winner, whole=False)}"


def _entered(sheet: Sheet) -> list[str]:
    """How much was entered stroke by stroke, and how much from a paper card."""
    strokes, kinds = len(sheet.stroke_rows), Counter(kind_of(row.play).lower() for row in sheet.paper_rows)
    on_paper = [counted(number, kind) for kind, number in kinds.items()]
    return on_paper if on_paper and not strokes else [counted(strokes, "stroke"), *on_paper]


def _unseen(sheet: Sheet) -> str | None:
    """What the statistics leave out, if anything."""
    if not sheet.paper_rows:
        return None
    if not sheet.stroke_rows:
        return "No strokes were entered, so there are no statistics."
    parts = (
        f"the rest of {board_name(row.before).lower()}"
        if row.before.board.begun and isinstance(row.play, PaperBoard)
        else part_name(row).lower()
        for row in sheet.paper_rows
    )
    return f"Only the strokes that were entered are counted. Not seen: {'; '.join(parts)}."


def _boards(sheet: Sheet) -> list[dict[str, Any]]:
    """Each finished board, and each final score from a card, which has no `points` of one board.

    A demand ends the same board again, with more points, so it replaces that line.
    """
    boards: list[dict[str, Any]] = []
    for row in sheet.rows:
        if row.ruling and (result := row.ruling.board_result):
            name = boards.pop()["name"] if isinstance(row.play, Demand) else part_name(row)
            boards.append({"name": name, **result._asdict(), "score": score_after(row)})
        elif row.ruling and isinstance(row.play, PaperResult):
            winner = row.ruling.game_winner
            boards.append({"name": part_name(row), "winner": winner, "points": None, "score": score_after(row)})
    return boards


def _coins_down(row: Row) -> list[int] | None:
    """How many coins each side has down on this play's own board. Nobody saw that at a paper entry."""
    if isinstance(row.play, PaperEntry):
        return None
    board = row.after.board
    if not (row.ruling and row.ruling.board_result):
        return [board.down_of(side) for side in Side]
    board, pocketed = row.before.board, row.play.pocketed if isinstance(row.play, Stroke) else ()
    return [board.down_of(side) + pocketed.count(board.colour_of(side)) for side in Side]


def _figures(players: list[PlayerStrokes]) -> list[dict[str, Any]]:
    """The report's table of statistics: a title for each, and a cell for each player."""
    figures = [player.figures() for player in players]
    shown = sorted((it for it in STATISTICS if it.label), key=lambda it: not it.headline)
    return [{"title": it.label, "cells": [_cell(it, each) for each in figures]} for it in shown]


def _cell(statistic: Statistic, figures: dict[str, Any]) -> dict[str, Any]:
    """One player's statistic: a size to compare, the words to show, and a note."""
    value, has_note = figures[statistic.name], not statistic.note_needs or figures[statistic.note_needs]
    return {
        "size": value or 0,
        "words": "\u2013" if value is None else statistic.write(value),
        "note": statistic.note.format(**figures) if has_note else "",
    }
