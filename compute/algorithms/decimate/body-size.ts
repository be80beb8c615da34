import { type Bounds, diagonalOf, sizeOf, workingScale } from '../../geometry/bounds.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { type Extent, extentOfMesh } from '../../geometry/extent.ts';
import type { Mesh } from '../../geometry/mesh.ts';
import { vec3 } from '../../geometry/vector.ts';
import { AreaSampler } from './sampler.ts';
import { type DecimateSpace, LIGHT_GRAIN } from './space.ts';

const BULK_SAMPLES = 512;
/** Bounds within this many times the bulk's hold no stray that matters to a tolerance. */
const SNUG = 2.25;
/** A stray may lie this many times as far off as the rest is wide before the working units shrink to hold it. */
const MAX_STRAY_REACH = 2 ** 16;
const EXTENT_TRIANGLES = 20_000;

export interface WorkingUnits {
  /** In one of the model's units. */
  scale: number;
  /** In working units: about the main body's diagonal, for tolerances; and a length that it is not under. */
  diagonal: number;
  leastDiagonal: number;
}

/** Scales a mesh in the heap, in place. Its main body is measured only if it may have strays. */
export async function toWorkingUnits(space: DecimateSpace, mesh: Mesh): Promise<WorkingUnits> {
  const scaleBy = (factor: number): Promise<unknown> =>
    space.inParallel('scalePoints', mesh.positions.length / 3, LIGHT_GRAIN, factor);
  const whole = workingScale(mesh.bounds);
  space.bind({ positions: mesh.positions });
  await scaleBy(whole);
  const bulk = await space.scoped(async () => {
    const sampler = await AreaSampler.of(space, thinnedOut(space, mesh));
    return sampler.area > 0 && bulkBounds(await sampler.place(space.room(Float32Array, 3 * BULK_SAMPLES)));
  });
  const diagonal = whole * diagonalOf(mesh.bounds);
  if (bulk && diagonal <= SNUG * diagonalOf(bulk))
    return { scale: whole, diagonal, leastDiagonal: Math.max(...sizeOf(bulk)) };
  const body = extentOfBody(space, mesh);
  const further = Math.min(workingScale({ min: [0, 0, 0], max: body.sides }), MAX_STRAY_REACH);
  await scaleBy(further);
  return { scale: whole * further, diagonal: further * body.diagonal, leastDiagonal: further * body.diagonal };
}

/** The middle nine tenths of some points along each axis, which no stray can widen. */
export function bulkBounds(points: Float32Array): Bounds {
  const step = points.length / 3 / BULK_SAMPLES;
  const sorted = [0, 1, 2].map((axis) =>
    new Float32Array(BULK_SAMPLES).map((_, i) => points[3 * Math.floor(i * step) + axis]).sort(),
  );
  const [min, max] = [0.05, 0.95].map((fraction) => vec3((axis) => sorted[axis][Math.floor(fraction * BULK_SAMPLES)]));
  return { min, max };
}

/** In working units: the main body's diagonal, or the square root of the area if that is less. */
export class BodySize {
  private exact: number | undefined;

  constructor(
    private readonly space: DecimateSpace,
    private readonly surface: Surface,
    private readonly area: number,
    private readonly leastDiagonal: number,
  ) {}

  /** Whether a length is at most this fraction of it. The body is measured only if the answer is in doubt. */
  admits(length: number, fraction: number): boolean {
    if (length > fraction * Math.sqrt(this.area)) return false;
    if (length <= fraction * this.leastDiagonal) return true;
    this.exact ??= extentOfBody(this.space, this.surface).diagonal;
    return length <= fraction * this.exact;
  }
}

function extentOfBody(space: DecimateSpace, surface: Surface): Extent {
  const { positions, indices } = thinnedOut(space, surface);
  const { numbers, firsts } = space.renumbered(indices, positions.length / 3);
  return extentOfMesh({
    positions: space.gathered(positions, 3, space.gathered(indices, 1, firsts)),
    indices: numbers,
  });
}

/** Every so many triangles of a large mesh. They tell its extent well enough, in a fraction of the time. */
function thinnedOut(space: DecimateSpace, { positions, indices }: Surface): Surface {
  const step = Math.floor(indices.length / 3 / EXTENT_TRIANGLES);
  if (step < 2) return { positions, indices };
  const triangles = new Uint32Array(EXTENT_TRIANGLES);
  for (let index = 0; index < EXTENT_TRIANGLES; index++) triangles[index] = step * index;
  return { positions, indices: space.gathered(indices, 3, triangles) };
}
