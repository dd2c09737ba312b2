"""Boards and games as a paper card has them: which scores are possible, and what follows from one."""
