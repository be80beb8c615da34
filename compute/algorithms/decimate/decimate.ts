import { UsageError } from '../../core/errors.ts';
import { grouped, listed } from '../../core/wording.ts';
import { type MeshData, storeMesh } from '../../geometry/mesh.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { cluster } from './cluster.ts';
import { RESTRAINTS, TUNING } from './collapser.ts';
import type { ErrorBound } from './error-bound.ts';
import { finish } from './finish.ts';
import { MAX_POLISHED_TRIANGLES } from './polish.ts';
import { prepare } from './prepare.ts';
import type { CollapseRun, Trace } from './reduce.ts';
import { type Outcome, reduceSoundly } from './sound-mesh.ts';
import { DecimateSpace } from './space.ts';
import { reduceAndFit } from './uncrossed.ts';
import type { WorkMesh } from './work-mesh.ts';

interface Settings {
  ratio?: number;
  triangles?: number;
  maxError?: number;
  method?: 'patches' | 'cluster';
  cost?: 'quadric' | 'volume';
  borders?: 'keep' | 'lock';
  sharpAngle?: number;
  maxEdge?: number;
  shapeOnly?: boolean;
  levels?: number;
  showPatches?: boolean;
}

/** The first attempt at an error bound lets vertices stray this fraction of it, as a root mean square. Each further one allows less. */
const DEVIATIONS = [0.4, 0.34, 0.29, 0.25, 0.21, 0.17, 0.13, 0.1, 0.06, 0.03, 0.01];
/** A vertex where an attempt broke the bound weighs this much more in the next. */
const FAULT_WEIGHT = 40;
const MAX_WEIGHT = 1e6;
/** Leaves room for rounding when the result is written and measured again. */
const BOUND_MARGIN = 0.998;

/**
 * Collapses edges by their quadric error, in patches that move from pass to pass (after Vaďura; Garland and Heckbert),
 * and fits the vertices that remain to the original surface. Time is about linear in the triangles.
 */
export async function decimateMesh(
  context: ComputeContext,
  mesh: MeshData,
  settings: Settings,
): Promise<Computed<MeshData>> {
  const { job, clock } = context;
  const bare = { attributes: [], materials: undefined, triangleMaterials: undefined };
  const data = { ...mesh, ...(settings.shapeOnly && bare) };
  const { maxError, method = 'patches', showPatches } = settings;
  if (method === 'cluster' && maxError !== undefined)
    throw new UsageError('clustering cannot keep to a largest error; give a ratio or a number of triangles');
  if (showPatches && method === 'cluster') job.warn('only edge collapses use patches, so this mesh is all one');

  const target = settings.triangles ?? Math.max(1, Math.round((settings.ratio ?? 0.1) * data.triangleCount));
  const space = await DecimateSpace.open(job, data.triangleCount);
  space.bind(TUNING);
  const prepared = await clock.time('prepare', () => prepare(space, data, target, settings.sharpAngle));
  const { work: original, scale } = prepared;
  const rules = {
    usesVolume: settings.cost === 'volume',
    locksBorders: settings.borders === 'lock',
    maxEdge: scale * (settings.maxEdge ?? Infinity),
    maxDeviation: Infinity,
    ...(target > MAX_POLISHED_TRIANGLES ? RESTRAINTS.firm : RESTRAINTS.slack),
  };
  space.bind({ locksBorders: rules.locksBorders, maxEdge: rules.maxEdge });
  const trace: Trace = { passes: 0, batches: 0, patches: showPatches ? new Uint32Array(data.vertexCount) : undefined };
  const run = { context, space, prepared, rules, trace };
  const bound = maxError !== undefined && (await clock.time('check', () => boundOf(context, original)));

  const levels: MeshData[] = [];
  let coarsest = original;
  let stoppedBy = bound ? 'the largest error' : 'the target';
  for (let level = 0; level < (settings.levels ?? 1); level++) {
    const goal = Math.max(1, Math.floor(target / 2 ** level));
    let result: WorkMesh;
    if (bound) result = await reduceWithin(run, bound, BOUND_MARGIN * scale * maxError * 2 ** level);
    else if (method === 'cluster') result = await clock.time('cluster', () => cluster(original, goal));
    else {
      const outcome = await reduceSoundly(run, coarsest, goal);
      coarsest = result = outcome.mesh;
      const count = result.indices.length / 3;
      if (count > 1.01 * goal) {
        const obstacles = obstaclesOf(original, settings, outcome);
        job.warn(
          `stopped at ${grouped(count)} triangles, not ${grouped(goal)}: ${obstacles} allow no fewer${outcome.wasWrecked ? ' without wrecking the shape' : ''}`,
        );
        if (level === 0) stoppedBy = obstacles;
      }
    }
    levels.push(
      await clock.time('finish', async () =>
        storeMesh(job.store, await finish(space, prepared, result, trace.patches)),
      ),
    );
  }

  const [first, ...coarser] = levels;
  return {
    data: first,
    extras: coarser.map((level, index) => ({ suffix: `lod${index + 1}`, data: level })),
    report: {
      inputTriangles: data.triangleCount,
      stoppedBy: method === 'cluster' ? 'the size of its cells' : stoppedBy,
      ...(coarser.length > 0 && { levelTriangles: levels.map(({ triangleCount }) => triangleCount) }),
      passes: trace.passes,
      batches: trace.batches,
    },
  };
}

async function boundOf(context: ComputeContext, original: WorkMesh): Promise<ErrorBound> {
  return new (await import('./error-bound.ts')).ErrorBound(context, original);
}

function obstaclesOf({ wedges }: WorkMesh, { borders, maxEdge }: Settings, { wasGuarded }: Outcome): string {
  const others = [
    wasGuarded && 'thin walls',
    wedges && 'seams or sharp edges',
    borders === 'lock' && 'the locked borders',
    maxEdge && 'the longest edge',
  ];
  return listed(["the mesh's parts", 'holes', 'handles', ...others.filter((text) => typeof text === 'string')], 'and');
}

/** Collapses, checks, and starts again more carefully where the check failed. The original itself is the last resort. */
async function reduceWithin(run: CollapseRun, bound: ErrorBound, limit: number): Promise<WorkMesh> {
  const { context, rules } = run;
  const original = run.prepared.work;
  const { job, clock } = context;
  const weights = new Float32Array(original.positions.length / 3).fill(1);
  for (const [index, deviation] of DEVIATIONS.entries()) {
    const stage =
      (name: string) =>
      (fraction: number): Promise<void> =>
        job.advance(`${name}, attempt ${index + 1}`, fraction);
    const { mesh } = await reduceAndFit(
      run,
      { ...original, weights },
      { ...rules, maxDeviation: deviation * limit },
      0,
      stage,
    );
    const faults = await clock.time('check', () => bound.faults(mesh, limit, stage('Checking')));
    if (faults.length === 0) return mesh;
    for (const vertex of new Set(faults))
      weights[vertex] = weights[vertex] < MAX_WEIGHT ? weights[vertex] * FAULT_WEIGHT : Infinity;
  }
  job.warn('no smaller mesh could be proven to keep within the largest error');
  return original;
}
