import type { Mesh } from '../../geometry/mesh.ts';
import {
  BRICK_WORDS,
  type BrickLookup,
  brickCounts,
  bricksPerSlab,
  FULL_BRICK_WORDS,
  type GridFrame,
} from '../../geometry/voxel-grid.ts';
import type { ClosedMesh } from '../repair/close-mesh.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import { deviceSolidSlabs } from './crossings/device-solid.ts';
import { fillRays } from './crossings/fill-rays.ts';
import { type SlabRays, sortedRays } from './crossings/sorted-rays.ts';
import { denseBricks, type GridContext } from './grid-space.ts';
import { placeTriangles } from './place-triangles.ts';
import { conservativeSlabs } from './surface/conservative-slabs.ts';
import { thinSlabs } from './surface/thin-slabs.ts';

export type SurfaceKind = 'conservative' | 'thin';

/** What to set: the voxels of a surface, those inside a solid, or both. */
export interface VoxelContent {
  surface?: { mesh: Mesh; kind: SurfaceKind };
  solid?: ClosedMesh;
  /** Whether each slab comes with the solid's rays. They are then sorted and filled on the CPU. */
  keepsRays?: boolean;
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
  { surface, solid, keepsRays }: VoxelContent,
): AsyncGenerator<MeshSlab> {
  const { job, clock, gpu } = context;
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
  const onDevice =
    walls && gpu && !gpu.gpu.sharesCores && !keepsRays
      ? deviceSolidSlabs(context, gpu, frame, walls, advance)
      : undefined;
  const slabRays = walls && !onDevice ? sortedRays(context, frame, walls, advance) : undefined;
  const filled = new Uint32Array(slabRays ? bricksPerSlab(frame.dims) * BRICK_WORDS : 0);

  const slabCount = brickCounts(frame.dims)[2];
  for (let slab = 0; slab < slabCount; slab++) {
    const onSurface: BrickLookup | undefined = (await surfaceSlabs?.next())?.value;
    const rays: SlabRays | undefined = (await slabRays?.next())?.value;
    if (rays) await clock.time('fill', () => fillRays(rays, frame.dims, filled.fill(0)));
    const inside: BrickLookup | undefined = rays ? denseBricks(filled) : (await onDevice?.next())?.value;
    yield { brickAt: unionOf(inside, onSurface, bricksPerSlab(frame.dims)), rays };
    await advance((slab + 1) / slabCount);
  }
  // Running to their ends frees their buffers.
  for (const slabs of [surfaceSlabs, slabRays, onDevice]) await slabs?.next();
}

/** Adds the surface's voxels to the solid's own bricks. */
function unionOf(solid: BrickLookup | undefined, surface: BrickLookup | undefined, bricks: number): BrickLookup {
  if (!solid || !surface) return solid ?? surface ?? (() => undefined);
  for (let brick = 0; brick < bricks; brick++) {
    const [into, from] = [solid(brick), surface(brick)];
    if (into && from && into !== FULL_BRICK_WORDS)
      for (let word = 0; word < BRICK_WORDS; word++) into[word] |= from[word];
  }
  return (brick) => solid(brick) ?? surface(brick);
}
