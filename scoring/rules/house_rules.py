"""Reads house rules: a TOML file that starts from a rule set and changes some settings."""

import re
import tomllib
from pathlib import Path

from carromcam.scoring.errors import RulesError, did_you_mean, quoted
from carromcam.scoring.rules.settings import CLUB, RULE_SETS, Rules, rule_set, with_settings
from carromcam.scoring.text_files import read_text

# Comment lines aside. tomllib's memory grows with the square of a dotted key, and Python cannot print a longer number.
MAX_LINE_CHARACTERS, MAX_SETTINGS_CHARACTERS = 1000, 20_000


def load_rules(name_or_path: str | Path) -> Rules:
    """What `--rules` means: `home`, `club`, `icf`, or a house-rules file."""
    if isinstance(name_or_path, str) and name_or_path.lower() in RULE_SETS:
        return rule_set(name_or_path)
    path = Path(name_or_path)
    if re.fullmatch(r"\w{0,40}", str(name_or_path)) and not path.is_file():
        hint = did_you_mean(str(name_or_path), RULE_SETS)
        raise RulesError(f"There is no rule set or house-rules file {quoted(name_or_path)}. {hint}")
    text = read_text(path, RulesError)
    try:
        settings = _settings(text)
        return with_settings(rule_set(settings.pop("rules", CLUB.name)), settings)
    except RulesError as error:
        raise RulesError(f"{path}: {error}") from None


def setting_key(typed: str) -> str:
    """A key as it is stored, however it was typed."""
    return re.sub(r"[\s-]+", "_", typed.strip().lower())


def _settings(text: str) -> dict[str, object]:
    # Word processors and web pages curl the quotes and harden the spaces; no valid setting holds either.
    plain = "\n".join(text.splitlines()).translate(str.maketrans("\u201c\u201d\u2018\u2019\xa0", "\"\"'' "))
    _check_size(plain)
    try:
        table = tomllib.loads(plain)
    except ValueError as error:
        raise RulesError(f'{error}. Write a setting a line, like target_points = 29 or rules = "club".') from None
    except RecursionError:
        raise RulesError("Its brackets are nested too deeply. No setting needs any.") from None
    settings: dict[str, object] = {}
    for key, value in table.items():
        if isinstance(value, dict | list):
            raise RulesError(f"{quoted(key)} is a section or a list. Write each setting on its own, with no brackets.")
        if setting_key(key) in settings:
            raise RulesError(f"{quoted(key)} is set twice. Keep one.")
        settings[setting_key(key)] = value
    return settings


def _check_size(text: str) -> None:
    in_all = 0
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith("#") and '"""' not in line and "'''" not in line:  # Those might end a string.
            continue
        if len(line) > MAX_LINE_CHARACTERS:
            raise RulesError(f"Line {number} is over {MAX_LINE_CHARACTERS:,} characters. Write a setting a line.")
        if (in_all := in_all + len(line)) > MAX_SETTINGS_CHARACTERS:
            raise RulesError(f"Its settings are over {MAX_SETTINGS_CHARACTERS:,} characters. Is it the right file?")
