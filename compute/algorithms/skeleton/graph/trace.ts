import type { ComputeContext } from '../../context.ts';
import type { CriticalPoint } from '../field/critical-points.ts';
import type { Field } from '../field/field.ts';
import type { FineSolid } from '../fine-solid.ts';
import { Wall } from '../wall.ts';
import { assemble, type Sketch } from './assemble.ts';
import { loopsOf } from './loops.ts';
import { pruneForest } from './prune.ts';
import { curvatureSeeds, DetailScale } from './seeds.ts';
import { type Thinning, thin } from './thin.ts';
import { findTips } from './tips.ts';

/** A loose piece of fewer voxels is dust, if it is also a small fraction of the largest. A ball 4 wide has about 33. */
export const SPECK_VOXELS = 20;
const SPECK_FRACTION = 0.2;

/** The kernel's voxels that are each all that is left of a part, without those of specks. */
function rootsOfParts({ removed, parents }: Thinning, roots: number[], hasLoops: boolean): number[] {
  const sizes = new Uint8Array(parents.length).fill(1);
  for (const slot of removed) sizes[parents[slot]] = Math.min(255, sizes[parents[slot]] + sizes[slot]);
  const largest = hasLoops ? parents.length : roots.reduce((most, root) => Math.max(most, sizes[root]), 0);
  return roots.filter((root) => sizes[root] >= Math.min(SPECK_VOXELS, SPECK_FRACTION * largest));
}

/** The skeleton of the field's solid, with its branches at every detail, and the count of specks left out. */
export async function traceSkeleton(
  { job, clock }: Pick<ComputeContext, 'job' | 'clock'>,
  field: Field,
  criticalPoints: readonly CriticalPoint[],
  curvaturePercent: number,
  fine?: FineSolid,
): Promise<Sketch & { specks: number }> {
  const { volume } = field;
  const stage = (name: string) => (fraction: number) => job.advance(name, fraction);
  const thinning = await clock.time('thin', () => thin(job, volume));
  const { chains, strays } = await clock.time('thin', () => loopsOf(volume, thinning.kernel));
  const onLoops = new Set(chains.flat());
  const lone = thinning.kernel.filter((slot) => !onLoops.has(slot) && !strays.has(slot));
  const roots = rootsOfParts(thinning, lone, chains.length > 0);
  const strands = await clock.time('branches', async () => {
    const tips = await findTips(volume, thinning, stage('Finding limbs'));
    const { parents } = thinning;
    for (const [stray, nearer] of strays) parents[stray] = nearer;
    const corners = new Set(curvatureSeeds(volume, curvaturePercent));
    const scale = new DetailScale(field, criticalPoints);
    return pruneForest(volume, { parents, roots, onLoops, tips, corners }, scale, stage('Ranking branches'));
  });
  const wall = fine && fine.factor > 1 ? new Wall(fine, (point) => volume.depthAt(point)) : undefined;
  const sketch = await clock.time('centre', () => assemble(field, wall, chains, strands, stage('Centring')));
  return { ...sketch, specks: lone.length - roots.length };
}
