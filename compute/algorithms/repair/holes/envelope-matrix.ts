/**
 * A symmetric, positive definite matrix that keeps each row from its first entry to the diagonal, and solves by
 * Cholesky's method. The time is the rows times the square of their width, so number neighbours closely.
 */
export class EnvelopeMatrix {
  private readonly rows: Float64Array[];

  /** `firsts` has the first column of each row that is not zero. */
  constructor(private readonly firsts: number[]) {
    this.rows = firsts.map((first, row) => new Float64Array(row - first + 1));
  }

  /** Entries above the diagonal are left out. */
  add(row: number, column: number, value: number): void {
    if (column <= row) this.rows[row][column - this.firsts[row]] += value;
  }

  /** Replaces each right-hand side by its solution, and the matrix by its factor. */
  solve(sides: Float64Array[]): void {
    const { rows, firsts } = this;
    for (let row = 0; row < rows.length; row++) {
      const own = rows[row];
      const first = firsts[row];
      for (let column = first; column <= row; column++) {
        const other = rows[column];
        const start = firsts[column];
        let sum = own[column - first];
        for (let at = Math.max(first, start); at < column; at++) sum -= own[at - first] * other[at - start];
        own[column - first] = column === row ? Math.sqrt(sum) : sum / other[column - start];
      }
    }
    for (const values of sides) {
      for (let row = 0; row < rows.length; row++) {
        for (let at = firsts[row]; at < row; at++) values[row] -= rows[row][at - firsts[row]] * values[at];
        values[row] /= rows[row][row - firsts[row]];
      }
      for (let row = rows.length - 1; row >= 0; row--) {
        values[row] /= rows[row][row - firsts[row]];
        for (let at = firsts[row]; at < row; at++) values[at] -= rows[row][at - firsts[row]] * values[row];
      }
    }
  }
}
