"""The grid: its reflections, turns and shifts, and how its edges are joined."""

from satlife.geometry.symmetry import Motion, Symmetry, Transform, fix_a_finite_pattern
from satlife.geometry.topology import Topology

__all__ = ["Motion", "Symmetry", "Topology", "Transform", "fix_a_finite_pattern"]
