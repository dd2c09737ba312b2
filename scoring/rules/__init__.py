"""The rules as pure functions. `scoring.rules.umpire.rule` is the way in."""
