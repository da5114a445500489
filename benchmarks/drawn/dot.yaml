# A dot spark on the bottom edge of a tall box.
width: 9
height: 12
period: 3
known_cells: [
  {coord: [0, 11, 0], state: 0}, {coord: [1, 11, 0], state: 0}, {coord: [2, 11, 0], state: 0},
  {coord: [3, 11, 0], state: 0}, {coord: [4, 11, 0], state: 1}, {coord: [5, 11, 0], state: 0},
  {coord: [6, 11, 0], state: 0}, {coord: [7, 11, 0], state: 0}, {coord: [8, 11, 0], state: 0},
  {coord: [0, 11, 1], state: 0}, {coord: [1, 11, 1], state: 0}, {coord: [2, 11, 1], state: 0},
  {coord: [3, 11, 1], state: 0}, {coord: [4, 11, 1], state: 0}, {coord: [5, 11, 1], state: 0},
  {coord: [6, 11, 1], state: 0}, {coord: [7, 11, 1], state: 0}, {coord: [8, 11, 1], state: 0},
  {coord: [0, 11, 2], state: 0}, {coord: [1, 11, 2], state: 0}, {coord: [2, 11, 2], state: 0},
  {coord: [3, 11, 2], state: 0}, {coord: [4, 11, 2], state: 0}, {coord: [5, 11, 2], state: 0},
  {coord: [6, 11, 2], state: 0}, {coord: [7, 11, 2], state: 0}, {coord: [8, 11, 2], state: 0},
]
