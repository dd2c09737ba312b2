"""Each rule set's fixed rules, by its name."""

from carromcam.scoring.rules.sets import club, home, icf

FIXED_RULES = {"home": home.FIXED, "club": club.FIXED, "icf": icf.FIXED}
