"""Which rules a table offers, and which its next match is played by."""

import json
from collections.abc import Callable
from dataclasses import replace

from carromcam.scoring.log.events import SetUp
from carromcam.scoring.rules.settings import (
    CLUB,
    RULE_SETS,
    Rules,
    house_settings,
    latest_edition,
    rule_set,
    with_settings,
)
from carromcam.scoring.storage.store import Store


class NextMatch:
    """The settings of a table's next match. They are the last match's, unless others have been asked for or saved."""

    def __init__(self, store: Store, last: Callable[[], SetUp | None], own: Callable[[str], str]) -> None:
        """`own` gives the name under which this table keeps a setting. The house rules are the whole club's."""
        self._store, self._last, self._own = store, last, own
        self._asked: SetUp | None = None

    @property
    def set_up(self) -> SetUp:
        """The set-up of a match that starts with nobody to ask. It has no names."""
        last = self._asked or self._last_set_up()
        chosen = None if self._asked else self._recall_rules(self._own("next_rules"))
        return SetUp(chosen or latest_edition(last.rules), last.doubles)

    @property
    def rule_choices(self) -> dict[str, Rules]:
        """The rule sets by name, with "house" if the club has its own, and "last" if a match was played by others."""
        choices = dict(RULE_SETS)
        if house := self._recall_rules("house_rules"):
            choices["house"] = house
        for rules in (latest_edition(self._last_set_up().rules), self.set_up.rules):
            choices |= {} if rules in choices.values() else {"last": rules}
        return choices

    def rules_named(self, name: str) -> Rules:
        return rule_set(name, self.rule_choices)

    def ask_for(self, rules: Rules | None, doubles: bool | None) -> bool:
        """Take what the command line asks for, and return whether it differs from what was asked the last time."""
        asked, usual = json.dumps([rules and _rules_json(rules), doubles]), self.set_up
        if changed := asked != self._store.recall(self._own("asked")):
            self._store.keep(self._own("asked"), asked)
        if rules or doubles is not None:
            self._asked = SetUp(rules or usual.rules, usual.doubles if doubles is None else doubles)
        return changed

    def keep_house_rules(self, rules: Rules) -> None:
        """Save the club's own rules. They are offered from now on, and are the next match's."""
        text = json.dumps(_rules_json(rules))
        self._store.keep("house_rules", text)
        self._store.keep(self._own("next_rules"), text)
        self._asked = self._asked and replace(self._asked, rules=rules)

    def reset(self) -> None:
        """Go back to following the last match, as one has just started."""
        self._asked = None
        self._store.keep(self._own("next_rules"), None)

    def _last_set_up(self) -> SetUp:
        return self._last() or SetUp(self._recall_rules("house_rules") or CLUB, doubles=False)

    def _recall_rules(self, name: str) -> Rules | None:
        kept = json.loads(self._store.recall(name) or "null")
        return with_settings(rule_set(kept["rules"]), kept["settings"]) if kept else None


def _rules_json(rules: Rules) -> dict[str, object]:
    return {"rules": rules.name, "settings": house_settings(rules)}
