import { BRICK_SIDE, brickCounts, type GridFrame } from '../../../geometry/voxel-grid.ts';
import type { Advance } from '../../spatial/nearest-triangles.ts';
import { type GridContext, type GridTriangles, SUBVOXELS } from '../grid-space.ts';
import { CROSSING_WORDS, ROW_BITS, ROW_MASK } from './crossing-finder.ts';
import { GridRays } from './grid-rays.ts';

const BYTES_PER_CROSSING = 20;
const MAX_PART_BYTES = 2 ** 27;
/** A ray with more crossings than this is worth a call of the built-in sort. */
const SHORT_RAY = 24;

/** A sorted crossing is its depth word times this, plus its triangle. */
export const TRIANGLE_SPAN = 2 ** 28;

/** The rays along x of one slab. Ray `y + dy * z` has `crossings` from `starts[ray]` up to `starts[ray + 1]`. */
export interface SlabRays {
  starts: Uint32Array;
  crossings: Float64Array;
}

/** The crossings of each ray in order of depth, one slab after another. */
export async function* sortedRays(
  context: GridContext,
  { dims }: GridFrame,
  triangles: GridTriangles,
  advance: Advance,
): AsyncGenerator<SlabRays> {
  const slabCount = brickCounts(dims)[2];
  const slabRays = BRICK_SIDE * dims[1];
  const slabBytes = 4 * slabRays + (BYTES_PER_CROSSING * expectedCrossings(triangles)) / slabCount;
  const slabsPerPart = Math.max(1, Math.floor(Math.min(MAX_PART_BYTES, context.job.memoryBudget / 4) / slabBytes));
  const caster = new GridRays(context, triangles);

  for (let firstSlab = 0; firstSlab < slabCount; firstSlab += slabsPerPart) {
    const slabs = Math.min(slabsPerPart, slabCount - firstSlab);
    const part = { firstZ: firstSlab * BRICK_SIDE, endZ: (firstSlab + slabs) * BRICK_SIDE };
    const found: Uint32Array[] = [];
    await caster.cast(
      0,
      part,
      (some) => found.push(some.slice()),
      (fraction) => advance((firstSlab + 0.5 * slabs * fraction) / slabCount),
    );
    const { starts, crossings } = await context.clock.time('sort', () =>
      groupByRay(found, dims[1], part.firstZ, slabs * slabRays),
    );
    found.length = 0;
    for (let slab = 0; slab < slabs; slab++) {
      const rays = { starts: starts.subarray(slab * slabRays, (slab + 1) * slabRays + 1), crossings };
      await context.clock.time('sort', () => sortEachRay(rays));
      yield rays;
    }
  }
  caster.release();
}

/** The area of the triangles as seen along x, in voxels. */
export function expectedCrossings({ vertices, indices }: GridTriangles): number {
  let doubled = 0;
  for (let at = 0; at < indices.length; at += 3) {
    const a = 3 * indices[at];
    const b = 3 * indices[at + 1];
    const c = 3 * indices[at + 2];
    doubled += Math.abs(
      (vertices[b + 1] - vertices[a + 1]) * (vertices[c + 2] - vertices[a + 2]) -
        (vertices[b + 2] - vertices[a + 2]) * (vertices[c + 1] - vertices[a + 1]),
    );
  }
  return doubled / 2 / SUBVOXELS ** 2;
}

function groupByRay(found: Uint32Array[], dy: number, firstZ: number, rayCount: number): SlabRays {
  const starts = new Uint32Array(rayCount + 1);
  for (const some of found) countByRay(some, dy, firstZ, starts);
  for (let ray = 0; ray < rayCount; ray++) starts[ray + 1] += starts[ray];
  const rays = { starts, crossings: new Float64Array(starts[rayCount]) };
  for (const some of found) dealToRays(some, rays);
  return rays;
}

/** Also puts each crossing's ray in the place of its column and row. */
function countByRay(some: Uint32Array, dy: number, firstZ: number, counts: Uint32Array): void {
  for (let at = 0; at < some.length; at += CROSSING_WORDS) {
    some[at] = (some[at] & ROW_MASK) + dy * ((some[at] >> ROW_BITS) - firstZ);
    counts[some[at]]++;
  }
}

function dealToRays(some: Uint32Array, { starts, crossings }: SlabRays): void {
  for (let at = 0; at < some.length; at += CROSSING_WORDS)
    crossings[--starts[some[at]]] = some[at + 1] * TRIANGLE_SPAN + some[at + 2];
}

function sortEachRay({ starts, crossings }: SlabRays): void {
  for (let ray = 0; ray + 1 < starts.length; ray++) {
    const first = starts[ray];
    const end = starts[ray + 1];
    if (end - first > SHORT_RAY) crossings.subarray(first, end).sort();
    for (let next = first + 1; next < end; next++) {
      const crossing = crossings[next];
      let at = next;
      for (; at > first && crossings[at - 1] > crossing; at--) crossings[at] = crossings[at - 1];
      crossings[at] = crossing;
    }
  }
}
