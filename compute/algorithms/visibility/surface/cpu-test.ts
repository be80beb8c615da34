import type { Vec3 } from '../../../geometry/vector.ts';
import { PATCH, PATCH_WORDS } from '../patches/patch.ts';
import type { Projector } from '../projector.ts';
import { type LoadedSurface, TOLERANCES } from './depth-grids.ts';
import { faceOf, WHOLE_VIEW } from './grids.ts';
import type { Projection } from './projection.ts';

const { LIFT, ROUNDING, MAX_SLANT, MAX_SLOPE, POINT_RADII } = TOLERANCES;

function along(axis: Vec3, x: number, y: number, z: number): number {
  return axis[0] * x + axis[1] * y + axis[2] * z;
}

function isInPhoto(view: Projection, projector: Projector, x: number, y: number, z: number): boolean {
  const depth = along(view.forward, x, y, z);
  const rayX = along(view.right, x, y, z) / depth;
  const rayY = along(view.down, x, y, z) / depth;
  return depth > 0 && (view.face === WHOLE_VIEW || view.face === faceOf(rayX, rayY)) && projector.place(rayX, rayY);
}

/** `testPoints` of surface.wgsl, for a run of the chunk's points. */
export function testPoints(
  cells: Float32Array,
  view: Projection,
  projector: Projector,
  { positions, patches, patchOf }: LoadedSurface,
  first: number,
  end: number,
  masks: Uint32Array,
): void {
  const { columns, firstRow, endRow, firstPoint, firstWord, step } = view;
  const [[ex, ey, ez], [cx, cy, cz], [rx, ry, rz], [dx, dy, dz]] = [view.eye, view.toColumn, view.toRow, view.toDepth];
  const [innerLeft, innerTop, innerRight, innerBottom] = view.inner;
  const firstCell = (view.firstCell - firstRow * columns) | 0;
  // These describe the patch of the last point, which the next one nearly always shares.
  let patch = -1;
  let distance = 0.5;
  let thickness = 0.5;
  let perColumn = 0.5;
  let perRow = 0.5;
  let atFirst = 0.5;
  let slopeReach = 0.5;

  for (let index = first; index < end; index++) {
    const point = firstPoint + index;
    const x = positions[3 * point] - ex;
    const y = positions[3 * point + 1] - ey;
    const z = positions[3 * point + 2] - ez;
    const depth = dx * x + dy * y + dz * z;
    const perDepth = 1 / depth;
    const u = (cx * x + cy * y + cz * z) * perDepth;
    const v = (rx * x + ry * y + rz * z) * perDepth;
    if (!(depth > 0 && u >= 0 && u < columns - 1 && v >= firstRow && v < endRow)) continue;
    const isInner = u > innerLeft && u < innerRight && v > innerTop && v < innerBottom;
    if (!isInner && !isInPhoto(view, projector, x, y, z)) continue;

    if (patchOf[point] !== patch) {
      patch = patchOf[point];
      const at = PATCH_WORDS * (view.firstPatch + patch);
      const nx = patches[at];
      const ny = patches[at + 1];
      const nz = patches[at + 2];
      const signed = patches[at + PATCH.offset] - (nx * ex + ny * ey + nz * ez);
      const facing = signed < 0 ? -1 : 1;
      distance = facing * signed;
      thickness = LIFT * patches[at + PATCH.thickness];
      perColumn = facing * along(view.perColumn, nx, ny, nz);
      perRow = facing * along(view.perRow, nx, ny, nz);
      atFirst = facing * along(view.firstRay, nx, ny, nz);
      const isLone = nx === 0 && ny === 0 && nz === 0;
      slopeReach = isLone ? POINT_RADII * view.pointRadius * step : MAX_SLOPE * step;
    }

    const column = u | 0;
    const row = v | 0;
    const at = (firstCell + Math.imul(row, columns) + column) | 0;
    const a = cells[at];
    const b = cells[at + 1];
    const c = cells[at + columns];
    const d = cells[at + columns + 1];
    const lift = thickness * perDepth + ROUNDING;
    const clear = distance - lift * Math.min(depth, MAX_SLANT * distance);
    const own = atFirst + perColumn * column + perRow * row;
    const least = distance * perDepth;
    if (
      (a * clear > own && a * clear > least) ||
      (b * clear > own + perColumn && b * clear > least) ||
      (c * clear > own + perRow && c * clear > least) ||
      (d * clear > own + perColumn + perRow && d * clear > least)
    )
      continue;
    const front = depth * Math.max(0.5, 1 - slopeReach - MAX_SLANT * lift);
    if (a * front > 1 || b * front > 1 || c * front > 1 || d * front > 1) continue;
    masks[firstWord + (index >> 5)] |= 1 << index;
  }
}
