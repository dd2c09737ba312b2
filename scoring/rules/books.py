"""The three rule sets by name."""

from scoring.rules import club, home, icf

BOOKS = {"home": home.BOOK, "club": club.BOOK, "icf": icf.BOOK}
