"""The three rule sets, and the settings that a club may change.

To add a house rule, add a field to `Rules` and read it where the ruling is made: in `strokes`, `calls` or `sets`. The
set-up form, the house-rules file, a typed game's headers and the stored set-up all follow from the field.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

from carromcam.scoring.errors import RulesError, did_you_mean, quoted
from carromcam.scoring.terms import COINS_PER_COLOUR


class Range(NamedTuple):
    """The values that a numeric setting may have."""

    lowest: int
    highest: int
    may_be_none: bool = False


def _number(label: str, default: int | None, allowed: Range) -> Any:
    return field(default=default, metadata={"label": label, "range": allowed})


def _switch(label: str, *, default: bool) -> Any:
    return field(default=default, metadata={"label": label})


@dataclass(frozen=True, slots=True)
class Rules:
    """A rule set with its settings, whose names are the keys of a house-rules file; None is "no limit".

    A rule set gets a new `edition` when one of its rulings is corrected, so that a match keeps those it was played by.
    A stored match that lacks a setting gets its default, so a new setting's default must leave the rulings as they are.
    """

    name: str
    edition: int = 1  # Never raise this default: a stored match that names no edition is of the first.
    target_points: int | None = _number("Points that win a game", 25, Range(1, 1000, may_be_none=True))
    board_limit: int | None = _number("Most boards in a game", 4, Range(1, 1000, may_be_none=True))
    games_per_match: int = _number("Games in a match", 1, Range(1, 99))
    queen_points: int = _number("The queen's value", 3, Range(0, 20))
    queen_cutoff: int | None = _number("She is worth nothing from a score of", 22, Range(1, 1000, may_be_none=True))
    draw_when_level: bool = _switch("A level game is drawn", default=False)
    time_limit_minutes: int | None = _number("Minutes for a game", None, Range(1, 1440, may_be_none=True))
    shot_clock_seconds: int | None = _number("Seconds on the shot clock", None, Range(1, 600, may_be_none=True))
    both_colours_keep_turn: bool = _switch("Own and opposing coins together keep the turn", default=False)
    queen_covered_at_once: bool = _switch("A coin in the same stroke covers the queen", default=True)
    queen_needs_earlier_coin: bool = _switch("A coin must be down before the queen", default=False)
    dues_carry: bool = _switch("A due that cannot be paid stays owed", default=True)
    last_coin_costs_flat_3: bool = _switch("Sinking their last coin costs a flat 3", default=False)
    white_coins: int = _number("White coins in the set", COINS_PER_COLOUR, Range(1, COINS_PER_COLOUR))
    black_coins: int = _number("Black coins in the set", COINS_PER_COLOUR, Range(1, COINS_PER_COLOUR))
    sides_change_only_at_half_target: bool = _switch("In the last game, change sides only on points", default=False)

    @property
    def title(self) -> str:
        # The laws themselves change sides in this way from the quarter-finals on.
        changed = house_settings(self).keys() - {"sides_change_only_at_half_target"}
        return "House rules" if changed else TITLES[self.name]


TITLES = {"home": "Home rules", "club": "Club rules", "icf": "ICF laws"}
HOME = Rules(
    "home",
    edition=2,
    target_points=None,
    board_limit=None,
    queen_points=0,
    queen_cutoff=None,
    queen_covered_at_once=False,
    queen_needs_earlier_coin=True,
    dues_carry=False,
)
CLUB = Rules("club", edition=2)
ICF = Rules(
    "icf",
    edition=2,
    board_limit=8,
    games_per_match=3,
    shot_clock_seconds=15,
    both_colours_keep_turn=True,
    queen_needs_earlier_coin=True,
)
RULE_SETS = {rules.name: rules for rules in (HOME, CLUB, ICF)}
LABELS: dict[str, str] = {it.name: it.metadata["label"] for it in fields(Rules) if it.metadata}
SETTINGS = tuple(LABELS)
# Every setting that is not in `NUMBERS` is true or false.
NUMBERS: dict[str, Range] = {it.name: it.metadata["range"] for it in fields(Rules) if "range" in it.metadata}
TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


def rule_set(name: object, offered: Mapping[str, Rules] = RULE_SETS) -> Rules:
    """The rule set of this name, in any letter case."""
    if (rules := offered.get(str(name).strip().lower())) is None:
        raise RulesError(f"There is no rule set {quoted(name)}. {did_you_mean(str(name), offered)}")
    return rules


def with_settings(rules: Rules, settings: Mapping[str, object]) -> Rules:
    """The rules with some settings changed. Values may be text, as people type them."""
    return replace(rules, **{key: _checked(key, value) for key, value in settings.items()})


def house_settings(rules: Rules) -> dict[str, int | bool | None]:
    """The settings that differ from the rule set's own."""
    usual = RULE_SETS[rules.name]
    return {key: getattr(rules, key) for key in SETTINGS if getattr(rules, key) != getattr(usual, key)}


def in_edition(rules: Rules, edition: object) -> Rules:
    """The same settings under this edition of their rule set. It may be text, as people type it."""
    known = [str(number) for number in range(1, latest_edition(rules).edition + 1)]
    if str(edition) not in known:
        raise RulesError(f"The {rules.name} rules have no edition {quoted(edition)}: give {' or '.join(known)}.")
    return replace(rules, edition=int(str(edition)))


def latest_edition(rules: Rules) -> Rules:
    """The same settings, as a new match is played by them."""
    return replace(rules, edition=RULE_SETS[rules.name].edition)


def _checked(key: str, value: object) -> Any:
    if key not in SETTINGS:
        raise RulesError(f"There is no setting {quoted(key)}. {did_you_mean(key, ('rules', *SETTINGS))}")
    text = str(value).strip().lower()
    if key in NUMBERS:
        return _checked_number(key, text)
    if text not in TRUTH:
        raise RulesError(f"{key} cannot be {quoted(value)}. {did_you_mean(text, ('true', 'false'))}")
    return TRUTH[text]


def _checked_number(key: str, text: str) -> int | None:
    lowest, highest, may_be_none = NUMBERS[key]
    if may_be_none and text in {"none", "false", "off"}:
        return None
    problem = f"{key} cannot be {quoted(text)}: it is a whole number from {lowest} to {highest}"
    problem += ', or "none".' if may_be_none else "."
    try:
        number = float(text)
        nearest = round(min(max(number, lowest), highest))
    except ValueError:
        raise RulesError(problem) from None
    if nearest != number:
        raise RulesError(f"{problem} The nearest is {nearest}.")
    return nearest
