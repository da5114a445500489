# A dot spark in the middle of a long side.
width: 9
height: 6
period: 5
known_cells: [
  {coord: [0, 0, 0], state: 0}, {coord: [1, 0, 0], state: 0}, {coord: [2, 0, 0], state: 0},
  {coord: [3, 0, 0], state: 0}, {coord: [4, 0, 0], state: 1}, {coord: [5, 0, 0], state: 0},
  {coord: [6, 0, 0], state: 0}, {coord: [7, 0, 0], state: 0}, {coord: [8, 0, 0], state: 0},
  {coord: [0, 0, 1], state: 0}, {coord: [1, 0, 1], state: 0}, {coord: [2, 0, 1], state: 0},
  {coord: [3, 0, 1], state: 0}, {coord: [4, 0, 1], state: 0}, {coord: [5, 0, 1], state: 0},
  {coord: [6, 0, 1], state: 0}, {coord: [7, 0, 1], state: 0}, {coord: [8, 0, 1], state: 0},
  {coord: [0, 0, 2], state: 0}, {coord: [1, 0, 2], state: 0}, {coord: [2, 0, 2], state: 0},
  {coord: [3, 0, 2], state: 0}, {coord: [4, 0, 2], state: 0}, {coord: [5, 0, 2], state: 0},
  {coord: [6, 0, 2], state: 0}, {coord: [7, 0, 2], state: 0}, {coord: [8, 0, 2], state: 0},
  {coord: [0, 0, 3], state: 0}, {coord: [1, 0, 3], state: 0}, {coord: [2, 0, 3], state: 0},
  {coord: [3, 0, 3], state: 0}, {coord: [4, 0, 3], state: 0}, {coord: [5, 0, 3], state: 0},
  {coord: [6, 0, 3], state: 0}, {coord: [7, 0, 3], state: 0}, {coord: [8, 0, 3], state: 0},
  {coord: [0, 0, 4], state: 0}, {coord: [1, 0, 4], state: 0}, {coord: [2, 0, 4], state: 0},
  {coord: [3, 0, 4], state: 0}, {coord: [4, 0, 4], state: 0}, {coord: [5, 0, 4], state: 0},
  {coord: [6, 0, 4], state: 0}, {coord: [7, 0, 4], state: 0}, {coord: [8, 0, 4], state: 0},
]
