"""The scoreboard and the pages that control it."""
