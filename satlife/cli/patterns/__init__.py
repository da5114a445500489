"""The commands that run, name and draw patterns."""
