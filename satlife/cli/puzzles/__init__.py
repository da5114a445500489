"""The commands for the board puzzles."""
