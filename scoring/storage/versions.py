"""Which of two logs of one match counts, when a table has gone on from a backup or a copy of its data."""

from carromcam.scoring.log.match import MatchLog
from carromcam.scoring.log.results import Result, is_open_ended

_PLAY = "play"


def shared_events(one: MatchLog, other: MatchLog) -> int:
    """How many events the two logs have in common, which are their first."""
    return sum(ours.id == theirs.id for ours, theirs in zip(one.events, other.events, strict=False))


def supersedes(other: MatchLog, counted: MatchLog, new_events: int) -> bool:
    """Whether the other version is to count from now on, having just gained so many events.

    Never if that would lose a result, or a correction to one, unless the new events correct the very same thing.
    """
    parted = MatchLog(other.events[: shared_events(other, counted)])
    just_changed = _differences(other, MatchLog(other.events[:-new_events]))
    lost = (_differences(counted, parted) & _differences(counted, other)) - just_changed
    if not lost:
        return True
    ours, theirs = counted.state, other.state
    lost_only_plays = all(aspect[0] == _PLAY for aspect in lost)
    if ours.winner:
        return False
    if is_open_ended(ours) and (won := len(ours.boards)):
        return lost_only_plays and len(theirs.boards) > won and theirs.boards[:won] == ours.boards
    return bool(Result.of(other).winner) or (lost_only_plays and any(aspect[0] == _PLAY for aspect in just_changed))


def _differences(one: MatchLog, other: MatchLog) -> set[tuple[str, object]]:
    ours, theirs = _aspects(one), _aspects(other)
    return {aspect for aspect in ours.keys() | theirs.keys() if ours.get(aspect) != theirs.get(aspect)}


def _aspects(match: MatchLog) -> dict[tuple[str, object], object]:
    """Everything in a match that a person can change on its own."""
    set_up = match.logged_sheet.set_up
    return {
        ("rules", None): set_up.rules,
        ("friendly", None): set_up.friendly,
        ("removed", None): match.removed,
        **{("player", number): name for number, name in enumerate(set_up.players) if name},
        **{(_PLAY, row.id): row.entry.play for row in match.sheet.rows},
    }
