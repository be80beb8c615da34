import type { ComputeContext } from '../../context.ts';
import type { CriticalPoint } from '../field/critical-points.ts';
import type { PotentialField } from '../field/field.ts';
import type { FineSolid } from '../fine-solid.ts';
import { Wall } from '../wall.ts';
import { assemble, type Sketch } from './assemble.ts';
import { pruneForest } from './prune.ts';
import { curvatureSeeds, DetailScale } from './seeds.ts';
import type { Topology } from './topology.loop.ts';

/** The skeleton of the field's solid, with its branches at every detail. */
export async function traceSkeleton(
  { job, clock }: Pick<ComputeContext, 'job' | 'clock'>,
  field: PotentialField,
  { parents, chains, roots, tips }: Topology,
  criticalPoints: readonly CriticalPoint[],
  curvaturePercent: number,
  fine?: FineSolid,
): Promise<Sketch> {
  const { volume } = field;
  const stage = (name: string) => (fraction: number) => job.advance(name, fraction);
  const strands = await clock.time('branches', () => {
    const onLoops = new Set(chains.flat());
    const corners = new Set(curvatureSeeds(volume, curvaturePercent));
    const scale = new DetailScale(field, criticalPoints);
    return pruneForest(volume, { parents, roots, onLoops, tips, corners }, scale, stage('Ranking branches'));
  });
  const wall = fine && fine.factor > 1 ? new Wall(fine, volume) : undefined;
  return clock.time('centre', () => assemble(field, wall, chains, strands, stage('Centring')));
}
