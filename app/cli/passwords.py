"""Keeps a password out of the message about a mistyped command, which may be pasted into a chat or kept in a log."""

import os
import re
from itertools import pairwise
from typing import Any

from typer.core import TyperCommand, TyperGroup

from carromcam.hardware.cameras.addresses import SECRET_SCHEMES

ADDRESS_OPTIONS = ("--camera", "--mqtt")  # Their errors never repeat more than the host.
_MAY_HOLD_A_PASSWORD = re.compile(
    rf"""({"|".join(SECRET_SCHEMES)}|mqtts?):/  # A camera's key may be anywhere in the path.
    | \w\w:?//.*[@=] | \w\w:[/\\].*[@=]
    | ^[^/\\\s:]{{2,}}:\S*@\S  # With no scheme.""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
_WHERE_IT_GOES = "A camera's address goes after --camera and a broker's after --mqtt, each in quotes."


class CheckedGroup(TyperGroup):
    """The group of all commands. It refuses an address in the wrong place, before any error can quote it."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        for number, (before, word) in enumerate(pairwise(["", *args]), 1):
            option, _, value = word.partition("=") if word.startswith("--") else (before, "", word)
            is_in_place = option in ADDRESS_OPTIONS or os.path.lexists(value)
            if not is_in_place and _MAY_HOLD_A_PASSWORD.search(word):
                ctx.fail(
                    f"Word {number} after `carromcam` is an address, not shown as it may hold a password. "
                    + _WHERE_IT_GOES
                )
        return super().parse_args(ctx, args)


class CheckedCommand(TyperCommand):
    """A command that refuses extra words without quoting them, as a password with a space in it leaves one."""

    allow_extra_args = True

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        if extra := super().parse_args(ctx, args):
            words = "one word" if len(extra) == 1 else f"{len(extra)} words"
            takes_an_address = any(set(it.opts) & set(ADDRESS_OPTIONS) for it in self.params)
            cure = _WHERE_IT_GOES if takes_an_address else "Put a name that has spaces in quotes."
            ctx.fail(f"`{ctx.info_name}` was given {words} too many. {cure}")
        return extra
