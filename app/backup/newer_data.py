"""Finds what a data folder's store has that a backup's lacks."""

import json
from pathlib import Path

from carromcam.backup.stores import STORES, TABLE, opened_leniently
from carromcam.scoring.text.wording import counted

_TOPICS = {"drill": "the drills played", "roster": "the roster", "seasons": "the seasons", "tournament": "a tournament"}


def lacking(own: Path, backed_up: Path) -> list[str]:
    """A phrase for each kind of thing that only `own` has. Both stores are copies that have been mended."""
    kind = STORES[own.name]
    with opened_leniently(own) as database:
        database.execute("ATTACH ? AS backup", (str(backed_up),))
        events = "main.events WHERE id NOT IN (SELECT id FROM backup.events)"
        ((matches,),) = database.execute(f"SELECT count(DISTINCT {kind.match_column}) FROM {events}")
        pairs = "main.rounds AS own LEFT JOIN backup.rounds AS other USING (id)"
        steps = database.execute(f"SELECT own.steps, coalesce(other.steps, '[]') FROM {pairs}")
        rounds = sum(not _starts_with(json.loads(other), json.loads(played)) for played, other in steps)
        changes = "main.club_log WHERE id NOT IN (SELECT id FROM backup.club_log)"
        topics = {topic.partition("/")[0] for (topic,) in database.execute(f"SELECT topic FROM {changes}")}
        rules = "SELECT value FROM {}.kept WHERE name = 'house_rules'"
        has_rules = (
            kind is TABLE and database.execute(f"{rules.format('main')} EXCEPT {rules.format('backup')}").fetchall()
        )
    return (
        [f"play in {matches} of its matches"] * (matches > 0)
        + [counted(rounds, "practice round")] * (rounds > 0)
        + ["house rules"] * bool(has_rules)
        + [f"changes to {words}" for topic, words in _TOPICS.items() if topic in topics]
    )


def _starts_with(steps: list[object], first: list[object]) -> bool:
    return steps[: len(first)] == first
