"""Pictures and the terminal player."""
