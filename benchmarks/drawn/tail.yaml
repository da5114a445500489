# A ship's tail, in the bottom right corner.
width: 14
height: 7
period: 4
dy: 1
known_cells: [
  {coord: [10, 5, 0], state: 1}, {coord: [11, 5, 0], state: 0}, {coord: [12, 5, 0], state: 0},
  {coord: [13, 5, 0], state: 1}, {coord: [10, 6, 0], state: 0}, {coord: [11, 6, 0], state: 1},
  {coord: [12, 6, 0], state: 1}, {coord: [13, 6, 0], state: 0},
]
