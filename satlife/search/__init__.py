"""Finding, listing and optimising."""
