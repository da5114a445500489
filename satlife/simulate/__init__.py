"""Running patterns."""
