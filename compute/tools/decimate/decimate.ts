import { UsageError } from '../../core/errors.ts';
import { grouped, listed } from '../../core/wording.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import { type MeshData, storeMesh } from '../../geometry/mesh.ts';
import type { ToolContext, ToolFunction } from '../declaration.ts';
import { gatherFloats, renumber } from './batches.ts';
import { cluster } from './cluster.ts';
import type { CollapseRules, WorkMesh } from './collapser.ts';
import { ErrorBound } from './error-bound.ts';
import { finish } from './finish.ts';
import { fitToSurface } from './fit.ts';
import { prepare } from './prepare.ts';
import { reduce, type Trace } from './reduce.ts';

interface Settings {
  ratio?: number;
  triangles?: number;
  maxError?: number;
  method: 'patches' | 'cluster';
  cost: 'quadric' | 'volume';
  borders: 'keep' | 'lock';
  sharpAngle?: number;
  maxEdge?: number;
  shapeOnly: boolean;
  levels: number;
  showPatches: boolean;
}

interface Run {
  context: ToolContext;
  original: WorkMesh;
  rules: CollapseRules;
  trace: Trace;
}

/** The first attempt at an error bound lets vertices stray this share of it, as a root mean square. Each further one allows less. */
const DEVIATIONS = [0.4, 0.34, 0.29, 0.25, 0.21, 0.17, 0.13, 0.1, 0.06, 0.03, 0.01];
/** A vertex where an attempt broke the bound weighs this much more in the next. */
const FAULT_WEIGHT = 40;
const MAX_WEIGHT = 1e6;
/** Leaves room for rounding when the result is written and measured again. */
const BOUND_MARGIN = 0.998;

export const decimateMesh: ToolFunction = async (context, inputs, parameters) => {
  const { job, clock, gpu } = context;
  const settings = parameters as unknown as Settings;
  const bare = { attributes: [], materials: undefined, triangleMaterials: undefined };
  const data = { ...(inputs.mesh as MeshData), ...(settings.shapeOnly && bare) };
  const { maxError, method, showPatches } = settings;
  if (method === 'cluster' && maxError !== undefined)
    throw new UsageError('clustering cannot keep to a largest error; give a ratio or a number of triangles');
  if (showPatches && !(gpu && method === 'patches'))
    job.warn('only edge collapses on the GPU use patches, so this mesh is all one');

  const target = settings.triangles ?? Math.max(1, Math.round((settings.ratio ?? 0.1) * data.triangleCount));
  const prepared = await clock.time('prepare', () => prepare(job, data, target, settings.sharpAngle));
  const { work: original, scale } = prepared;
  const rules = {
    usesVolume: settings.cost === 'volume',
    locksBorders: settings.borders === 'lock',
    maxEdge: scale * (settings.maxEdge ?? Infinity),
    maxDeviation: Infinity,
  };
  const trace: Trace = { passes: 0, batches: 0, patches: showPatches ? new Uint32Array(data.vertexCount) : undefined };
  const run = { context, original, rules, trace };
  const bound = maxError !== undefined && (await clock.time('check', () => new ErrorBound(context, original)));

  const levels: MeshData[] = [];
  let coarsest = original;
  let stoppedBy = bound ? 'the largest error' : 'the target';
  for (let level = 0; level < settings.levels; level++) {
    const goal = Math.max(1, Math.floor(target / 2 ** level));
    let result: WorkMesh;
    if (bound) result = await reduceWithin(run, bound, BOUND_MARGIN * scale * maxError * 2 ** level);
    else if (method === 'cluster') result = await clock.time('cluster', () => cluster(original, goal));
    else {
      coarsest = await timedReduce(context, coarsest, rules, goal, trace, (share) => job.advance('Collapsing', share));
      result = await fitted(run, coarsest);
      const count = result.indices.length / 3;
      if (count > 1.01 * goal) {
        job.warn(
          `stopped at ${grouped(count)} triangles, not ${grouped(goal)}: ${obstaclesOf(original, settings)} allow no further collapse`,
        );
        if (level === 0) stoppedBy = obstaclesOf(original, settings);
      }
    }
    levels.push(
      await clock.time('finish', async () => storeMesh(job.store, await finish(job, prepared, result, trace.patches))),
    );
  }

  const [first, ...coarser] = levels;
  return {
    data: first,
    extras: coarser.map((level, index) => ({ suffix: `lod${index + 1}`, data: level })),
    facts: {
      inputTriangles: data.triangleCount,
      stoppedBy: method === 'cluster' ? 'the size of its cells' : stoppedBy,
      ...(coarser.length > 0 && { levelTriangles: levels.map(({ triangleCount }) => triangleCount) }),
      passes: trace.passes,
      batches: trace.batches,
    },
  };
};

const timedReduce: typeof reduce = (context, ...rest) => context.clock.time('collapse', () => reduce(context, ...rest));

function obstaclesOf({ wedges }: WorkMesh, { borders, maxEdge }: Settings): string {
  const others = [
    wedges && 'its seams or sharp edges',
    borders === 'lock' && 'the locked borders',
    maxEdge && 'the longest edge',
  ];
  return listed(["the mesh's parts, holes and handles", ...others.filter((text) => typeof text === 'string')], 'and');
}

/** The mesh with only the vertices that it uses, and their numbers in it. */
function packed({ positions, indices: all }: Surface): Surface & { vertices: Uint32Array } {
  const indices = all.slice();
  const vertices = renumber(indices);
  return { positions: gatherFloats(positions, 3, vertices), indices, vertices };
}

async function fitted({ context, original, rules }: Run, mesh: WorkMesh): Promise<WorkMesh> {
  if (mesh.indices.length === original.indices.length) return mesh;
  const surface = { ...packed(mesh), wedges: mesh.wedges };
  await context.clock.time('fit', () =>
    fitToSurface(context, surface, original, rules, (share) => context.job.advance('Fitting', share)),
  );
  const positions = mesh.positions.slice();
  for (let at = 0; at < surface.positions.length; at++)
    positions[3 * surface.vertices[(at / 3) | 0] + (at % 3)] = surface.positions[at];
  return { ...mesh, positions };
}

/** Collapses, checks, and starts again more carefully where the check failed. The original itself is the last resort. */
async function reduceWithin(run: Run, bound: ErrorBound, limit: number): Promise<WorkMesh> {
  const { context, original, rules, trace } = run;
  const { job, clock } = context;
  const weights = new Float32Array(original.positions.length / 3).fill(1);
  for (const [index, deviation] of DEVIATIONS.entries()) {
    const stage =
      (name: string) =>
      (share: number): Promise<void> =>
        job.advance(`${name}, attempt ${index + 1}`, share);
    const mesh = await fitted(
      run,
      await timedReduce(
        context,
        { ...original, weights },
        { ...rules, maxDeviation: deviation * limit },
        0,
        trace,
        stage('Collapsing'),
      ),
    );
    const faults = await clock.time('check', () => bound.faults(packed(mesh), limit, stage('Checking')));
    if (faults.length === 0) return mesh;
    for (const vertex of new Set(faults))
      weights[vertex] = weights[vertex] < MAX_WEIGHT ? weights[vertex] * FAULT_WEIGHT : Infinity;
  }
  job.warn('no smaller mesh could be proven to keep within the largest error');
  return original;
}
