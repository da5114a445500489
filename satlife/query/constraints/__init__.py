"""The language of custom constraints. See docs/constraints.md."""
