"""A paper card's board or final score as a line of text, both ways."""

import re

from carromcam.scoring.errors import NotationError
from carromcam.scoring.rules.plays import PaperBoard, PaperEntry, PaperResult
from carromcam.scoring.terms import Side

_NUMBER = r"\d{1,9}"
_WINNER_AND_POINTS = re.compile(rf"([ab]) ?\+?({_NUMBER})(?: points?| pts?)?")
_WINNER_AND_DETAILS = re.compile(rf"([ab])((?: coins {_NUMBER}| queen [ab])*)")
_BOTH_SCORES = re.compile(rf"([ab]) ?({_NUMBER}) (?:- )?(?!\1)[ab] ?({_NUMBER})")
_SCORES_WITHOUT_SIDES = re.compile(rf"({_NUMBER})[ /-]+({_NUMBER})")


def read_paper_board(typed: str) -> PaperBoard:
    """The board in the text after `board`, which is in lower case."""
    text = _without_signs(typed)
    if found := _WINNER_AND_POINTS.fullmatch(text):
        return PaperBoard(Side(found[1].upper()), int(found[2]))
    if found := _WINNER_AND_DETAILS.fullmatch(text):
        details = found[2].split()
        given = dict(zip(details[::2], details[1::2], strict=True))
        if 2 * len(given) == len(details):
            coins = int(given["coins"]) if "coins" in given else None
            queen = Side(given["queen"].upper()) if "queen" in given else None
            return PaperBoard(Side(found[1].upper()), coins=coins, queen=queen)
    raise NotationError(
        "After 'board', write the winner, A or B, and either the points or the coins left and who covered the queen, "
        "like: board A 7, or: board A coins=4 queen=A"
    )


def read_paper_result(typed: str) -> PaperResult:
    """The final score in the text after `result`, which is in lower case."""
    text = _without_signs(typed)
    if found := _BOTH_SCORES.fullmatch(text):
        first, second = int(found[2]), int(found[3])
        return PaperResult(first, second) if found[1] == "a" else PaperResult(second, first)
    if found := _SCORES_WITHOUT_SIDES.fullmatch(text):
        example = f"result A={found[1]} B={found[2]}"
        raise NotationError(f"Some put the winner's score first, and some side A's: name the sides, like: {example}")
    raise NotationError("After 'result', write each side's points in one game, like: result A=25 B=13")


def write_paper_entry(entry: PaperEntry) -> str:
    if isinstance(entry, PaperResult):
        return f"result A={entry.points_a} B={entry.points_b}"
    given = {"": entry.points, "coins=": entry.coins, "queen=": entry.queen}
    return " ".join(["board", entry.winner, *(f"{key}{value}" for key, value in given.items() if value is not None)])


def _without_signs(typed: str) -> str:
    return " ".join(re.sub("[=:]", " ", typed).split())
