import type { Vec3 } from '../../../geometry/vector.ts';
import { PATCH, PATCH_CORNERS } from '../patches/patch.ts';
import { TOLERANCES } from './depth-grids.ts';
import type { Projection } from './projection.ts';

const { EDGE_ON, MAX_SLANT } = TOLERANCES;

/** The column times the depth, the row times the depth, and the depth of each corner. */
const corners = new Float64Array(3 * PATCH_CORNERS);
/** The slope and the start of each side that bounds a row on the left, and of each on the right. */
const lefts = new Float64Array(2 * PATCH_CORNERS);
const rights = new Float64Array(2 * PATCH_CORNERS);

function along(axis: Vec3, x: number, y: number, z: number): number {
  return axis[0] * x + axis[1] * y + axis[2] * z;
}

/** `drawPatches` of surface.wgsl, for the patch at word `at`. */
export function drawPatch(cells: Float32Array, view: Projection, patches: Float32Array, at: number): void {
  const { eye, toColumn, toRow, toDepth, columns, firstRow, endRow } = view;
  const nx = patches[at];
  const ny = patches[at + 1];
  const nz = patches[at + 2];
  const x = patches[at + PATCH.centre] - eye[0];
  const y = patches[at + PATCH.centre + 1] - eye[1];
  const z = patches[at + PATCH.centre + 2] - eye[2];
  if (nx === 0 && ny === 0 && nz === 0) {
    drawPoint(cells, view, x, y, z);
    return;
  }
  const range = Math.abs(x) + Math.abs(y) + Math.abs(z);
  const distance = patches[at + PATCH.offset] - along(eye, nx, ny, nz);
  if (!(Math.abs(distance) > EDGE_ON * range)) return;

  let top = Infinity;
  let bottom = -Infinity;
  let behind = 0;
  for (let word = 0; word < corners.length; word += 3) {
    const cx = patches[at + PATCH.corners + word] - eye[0];
    const cy = patches[at + PATCH.corners + word + 1] - eye[1];
    const cz = patches[at + PATCH.corners + word + 2] - eye[2];
    corners[word] = along(toColumn, cx, cy, cz);
    corners[word + 1] = along(toRow, cx, cy, cz);
    corners[word + 2] = along(toDepth, cx, cy, cz);
    const row = corners[word + 1] / corners[word + 2];
    if (!(corners[word + 2] > 0)) behind++;
    if (row < top) top = row;
    if (row > bottom) bottom = row;
  }
  const startRow = behind > 0 ? firstRow : Math.max(firstRow, Math.ceil(top));
  const lastRow = behind > 0 ? endRow : Math.min(endRow, bottom);
  if (behind === PATCH_CORNERS || startRow > lastRow) return;

  const facing = Math.sign(distance);
  let leftEnd = 0;
  let rightEnd = 0;
  for (let to = 0, from = corners.length - 3; to < corners.length; from = to, to += 3) {
    const dc = facing * (corners[to] - corners[from]);
    const dr = facing * (corners[to + 1] - corners[from + 1]);
    const dw = facing * (corners[to + 2] - corners[from + 2]);
    const a = corners[from + 1] * dw - corners[from + 2] * dr;
    const b = corners[from + 2] * dc - corners[from] * dw;
    if (a === 0 && b === 0) continue;
    const across = Math.abs(a) < 1e-12 * Math.abs(b) ? 1e-12 * Math.abs(b) : a;
    const sides = across > 0 ? lefts : rights;
    const side = across > 0 ? leftEnd : rightEnd;
    sides[side] = -b / across;
    sides[side + 1] = (corners[from + 1] * dc - corners[from] * dr) / across;
    if (across > 0) leftEnd += 2;
    else rightEnd += 2;
  }

  const pushed = 1 + patches[at + PATCH.thickness] * Math.min(1 / Math.abs(distance), MAX_SLANT / range);
  const perDistance = 1 / (distance * pushed);
  const perColumn = along(view.perColumn, nx, ny, nz) * perDistance;
  const perRow = along(view.perRow, nx, ny, nz) * perDistance;
  const atFirst = along(view.firstRay, nx, ny, nz) * perDistance;
  for (let row = startRow | 0; row <= lastRow; row++) {
    let left = 0;
    let right = columns - 1;
    for (let side = 0; side < leftEnd; side += 2) left = Math.max(left, lefts[side] * row + lefts[side + 1]);
    for (let side = 0; side < rightEnd; side += 2) right = Math.min(right, rights[side] * row + rights[side + 1]);
    if (!(left <= right)) continue;
    const first = Math.ceil(left) | 0;
    const rowStart = (view.firstCell + (row - firstRow) * columns) | 0;
    const last = rowStart + (right | 0);
    let inverseDepth = atFirst + perRow * row + perColumn * first;
    for (let cell = rowStart + first; cell <= last; cell++, inverseDepth += perColumn) {
      if (inverseDepth > cells[cell]) cells[cell] = inverseDepth;
    }
  }
}

function drawPoint(cells: Float32Array, view: Projection, x: number, y: number, z: number): void {
  const { columns, firstRow, endRow, pointRadius } = view;
  const inverseDepth = 1 / along(view.toDepth, x, y, z);
  if (!(inverseDepth > 0)) return;
  const [u, v] = [along(view.toColumn, x, y, z) * inverseDepth, along(view.toRow, x, y, z) * inverseDepth];
  for (let row = Math.max(firstRow, Math.ceil(v - pointRadius)); row <= Math.min(endRow, v + pointRadius); row++) {
    for (
      let column = Math.max(0, Math.ceil(u - pointRadius));
      column <= Math.min(columns - 1, u + pointRadius);
      column++
    ) {
      const cell = view.firstCell + (row - firstRow) * columns + column;
      if (inverseDepth > cells[cell]) cells[cell] = inverseDepth;
    }
  }
}
