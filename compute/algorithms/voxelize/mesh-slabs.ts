import type { Mesh } from '../../geometry/mesh.ts';
import {
  BRICK_WORDS,
  type BrickLookup,
  brickCounts,
  bricksPerSlab,
  type GridFrame,
} from '../../geometry/voxel-grid.ts';
import type { ClosedMesh } from '../repair/close-mesh.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import { fillRays } from './crossings/fill-rays.ts';
import { type SlabRays, sortedRays } from './crossings/sorted-rays.ts';
import type { GridContext } from './grid-space.ts';
import { placeTriangles } from './place-triangles.ts';
import { conservativeSlabs } from './surface/conservative-slabs.ts';
import { thinSlabs } from './surface/thin-slabs.ts';

export type SurfaceKind = 'conservative' | 'thin';

/** What to set: the voxels of a surface, those inside a solid, or both. */
export interface Content {
  surface?: { mesh: Mesh; kind: SurfaceKind };
  solid?: ClosedMesh;
}

export interface MeshSlab {
  brickAt: BrickLookup;
  /** What the solid was filled from. Its triangles are the closed mesh's, provided that the frame holds all of that. */
  rays?: SlabRays;
}

/** Each slab is valid until the next. */
export async function* meshSlabs(
  context: GridContext,
  frame: GridFrame,
  { surface, solid }: Content,
): AsyncGenerator<MeshSlab> {
  const { job, clock } = context;
  let done = 0;
  // The surface and the solid are made in parts of different sizes, so either may be ahead.
  const advance: Advance = (fraction) => {
    done = Math.max(done, fraction);
    return job.advance('Voxelizing', done);
  };
  const shell = surface && (await clock.time('prepare', () => placeTriangles(surface.mesh, frame, false)));
  const walls = solid && (await clock.time('prepare', () => placeTriangles(solid, frame, true)));
  const surfaceSlabs =
    shell && (surface.kind === 'thin' ? thinSlabs : conservativeSlabs)(context, frame, shell, advance);
  const solidSlabs = walls && sortedRays(context, frame, walls, advance);
  const blank = new Uint32Array(surface ? 0 : bricksPerSlab(frame.dims) * BRICK_WORDS);

  const slabCount = brickCounts(frame.dims)[2];
  for (let slab = 0; slab < slabCount; slab++) {
    const words: Uint32Array = surfaceSlabs ? (await surfaceSlabs.next()).value : blank.fill(0);
    const rays: SlabRays | undefined = (await solidSlabs?.next())?.value;
    if (rays) await clock.time('fill', () => fillRays(rays, frame.dims, words));
    yield {
      brickAt: (brick) => words.subarray(brick * BRICK_WORDS, (brick + 1) * BRICK_WORDS),
      rays,
    };
    await advance((slab + 1) / slabCount);
  }
  // Running to their ends frees their buffers.
  await surfaceSlabs?.next();
  await solidSlabs?.next();
}
