import { InputError } from '../../core/errors.ts';
import { rounded } from '../../core/wording.ts';
import { enclosedVolume } from '../../geometry/enclosed-volume.ts';
import { checkMeshSize } from '../../geometry/face-list.ts';
import { type MeshData, storeMesh } from '../../geometry/mesh.ts';
import { defineLoop, parallelFor } from '../../parallel/parallel-for.ts';
import type { ComputeContext, Computed } from '../context.ts';
import type { BitGrid } from '../morphology/bit-grid.ts';
import { combineGrids } from '../morphology/combine-bricks.ts';
import { checkMemory } from '../morphology/limits.ts';
import { voxelsInRange } from '../segmentation/in-range.loop.ts';
import { ScalarVolume, type SharedVolume } from '../segmentation/scalar-volume.ts';
import { march, planSurface } from './march.ts';
import { placeInWorld } from './place-in-world.ts';

/** Of an edge. It keeps the vertices round a voxel whose value is the level apart, also once they are rounded. */
const LEAST_STEP = 0.01;
/** Three coordinates, and two triangles with their cases. */
const VERTEX_BYTES = 38;

export interface Level {
  value: number;
  /** Whether the solid is where the values are lower, as air in a bowel or the inside of a distance field. */
  isBelow: boolean;
  /** On the scan's lattice. The solid ends at its border. */
  within?: BitGrid;
}

/** Moves each vertex along its edge to where the values cross the level. One where they do not stays in the middle. */
export const PLACE_AT_LEVEL = defineLoop(
  'level-surface',
  ({ shared, level, anchors }: { shared: SharedVolume; level: number; anchors: Float32Array }) => {
    const volume = new ScalarVolume(shared);
    return (first, end) => {
      for (let at = 3 * first; at < 3 * end; at += 3) {
        const x = anchors[at] | 0;
        const y = anchors[at + 1] | 0;
        const z = anchors[at + 2] | 0;
        const axis = x === anchors[at] ? 0 : y === anchors[at + 1] ? 1 : 2;
        const before = volume.at(axis === 0 ? x - 1 : x, axis === 1 ? y - 1 : y, axis === 2 ? z - 1 : z);
        const step = (level - before) / (volume.at(x, y, z) - before);
        if (step >= 0 && step <= 1) anchors[at + axis] += Math.min(1 - LEAST_STEP, Math.max(LEAST_STEP, step)) - 0.5;
      }
    };
  },
);

/**
 * The closed surface on which a scan has one value, by marching cubes with linear interpolation between voxels. It is
 * capped where the solid leaves the scan. Time is linear in the voxels.
 */
export async function levelSurface(
  { job, clock }: ComputeContext,
  volume: ScalarVolume,
  { value, isBelow, within }: Level,
): Promise<Computed<MeshData>> {
  const range = isBelow ? { min: -Infinity, max: value } : { min: value, max: Infinity };
  const found = await clock.time('classify', () => voxelsInRange(job, volume, range));
  const plan = await clock.time('mesh', () =>
    planSurface(job, within ? combineGrids('intersect', found, within) : found),
  );
  if (plan.vertexCount === 0)
    throw new InputError(`no voxel${within ? ' in the mask' : ''} is ${isBelow ? 'below' : 'above'} ${rounded(value)}`);
  checkMeshSize(plan.triangleCount, 'triangles');
  checkMemory(job, volume.frame, { byArea: plan.vertexCount * VERTEX_BYTES });
  const { anchors, indices } = await clock.time('mesh', () => march(job, plan));
  const args = { shared: volume.shared, level: value, anchors };
  await clock.time('place', () =>
    parallelFor(job, PLACE_AT_LEVEL, plan.vertexCount, args, { stage: 'Placing vertices' }),
  );
  const mesh = { ...placeInWorld(volume.frame, anchors), indices, columns: [] };
  return {
    data: await clock.time('store', () => storeMesh(job.store, mesh)),
    report: { volume: enclosedVolume(mesh) },
  };
}
