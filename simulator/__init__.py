"""Development only: draws, plays, films and grades carrom games."""
