"""When two answers are one object."""

from satlife.verify import object_key

__all__ = ["object_key"]
