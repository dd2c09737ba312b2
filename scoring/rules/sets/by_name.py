"""The three rule sets by name."""

from carromcam.scoring.rules.sets import club, home, icf

BOOKS = {"home": home.BOOK, "club": club.BOOK, "icf": icf.BOOK}
