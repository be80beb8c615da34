/**
 * Solves a small symmetric system by Cholesky's method. `matrix` has `size` rows, of which only the lower triangle is
 * read; it becomes its factor, and `vector` becomes the solution. False if the matrix is not positive definite.
 */
export function solveSymmetric(matrix: Float64Array, vector: Float64Array, size: number): boolean {
  for (let row = 0; row < size; row++) {
    let known = vector[row];
    for (let column = 0; column <= row; column++) {
      let sum = matrix[size * row + column];
      for (let k = 0; k < column; k++) sum -= matrix[size * row + k] * matrix[size * column + k];
      if (column < row) {
        matrix[size * row + column] = sum / matrix[size * column + column];
        known -= matrix[size * row + column] * vector[column];
      } else if (sum > 0) matrix[size * row + row] = Math.sqrt(sum);
      else return false;
    }
    vector[row] = known / matrix[size * row + row];
  }
  for (let row = size - 1; row >= 0; row--) {
    for (let k = row + 1; k < size; k++) vector[row] -= matrix[size * k + row] * vector[k];
    vector[row] /= matrix[size * row + row];
  }
  return true;
}
