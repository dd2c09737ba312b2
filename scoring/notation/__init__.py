"""Games as text: a play a line."""
