# A domino spark on the top edge, in generation 0 only.
width: 16
height: 8
period: 4
symmetry: "D2Col"
known_cells: [
  {coord: [0, 0, 0], state: 0}, {coord: [1, 0, 0], state: 0}, {coord: [2, 0, 0], state: 0},
  {coord: [3, 0, 0], state: 0}, {coord: [4, 0, 0], state: 0}, {coord: [5, 0, 0], state: 0},
  {coord: [6, 0, 0], state: 0}, {coord: [7, 0, 0], state: 1}, {coord: [0, 0, 1], state: 0},
  {coord: [1, 0, 1], state: 0}, {coord: [2, 0, 1], state: 0}, {coord: [3, 0, 1], state: 0},
  {coord: [4, 0, 1], state: 0}, {coord: [5, 0, 1], state: 0}, {coord: [6, 0, 1], state: 0},
  {coord: [7, 0, 1], state: 0}, {coord: [0, 0, 2], state: 0}, {coord: [1, 0, 2], state: 0},
  {coord: [2, 0, 2], state: 0}, {coord: [3, 0, 2], state: 0}, {coord: [4, 0, 2], state: 0},
  {coord: [5, 0, 2], state: 0}, {coord: [6, 0, 2], state: 0}, {coord: [7, 0, 2], state: 0},
  {coord: [0, 0, 3], state: 0}, {coord: [1, 0, 3], state: 0}, {coord: [2, 0, 3], state: 0},
  {coord: [3, 0, 3], state: 0}, {coord: [4, 0, 3], state: 0}, {coord: [5, 0, 3], state: 0},
  {coord: [6, 0, 3], state: 0}, {coord: [7, 0, 3], state: 0},
]
