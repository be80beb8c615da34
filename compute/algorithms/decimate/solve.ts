/** Solves `(M + damping I) solution = b` for the symmetric M at `m[at]`: xx, xy, xz, yy, yz, zz. The damping keeps every pivot positive. */
export function solveDamped(
  m: Float64Array,
  at: number,
  damping: number,
  bx: number,
  by: number,
  bz: number,
  solution: Float64Array,
): void {
  const perX = 1 / (m[at] + damping);
  const yByX = m[at + 1] * perX;
  const zByX = m[at + 2] * perX;
  const yPivot = m[at + 3] + damping - yByX * m[at + 1];
  const zByY = (m[at + 4] - yByX * m[at + 2]) / yPivot;
  const yRest = by - yByX * bx;
  const z = (bz - zByX * bx - zByY * yRest) / (m[at + 5] + damping - zByX * m[at + 2] - zByY * zByY * yPivot);
  const y = yRest / yPivot - zByY * z;
  solution[0] = bx * perX - yByX * y - zByX * z;
  solution[1] = y;
  solution[2] = z;
}
