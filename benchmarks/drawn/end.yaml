# Part of an oscillator, at the right end of a long box.
width: 14
height: 6
period: 4
known_cells: [
  {coord: [11, 1, 0], state: 1}, {coord: [12, 1, 0], state: 0}, {coord: [13, 1, 0], state: 0},
  {coord: [11, 2, 0], state: 1}, {coord: [12, 2, 0], state: 1}, {coord: [13, 2, 0], state: 1},
  {coord: [11, 3, 0], state: 0}, {coord: [12, 3, 0], state: 0}, {coord: [13, 3, 0], state: 1},
  {coord: [11, 4, 0], state: 1}, {coord: [12, 4, 0], state: 1}, {coord: [13, 4, 0], state: 0},
]
