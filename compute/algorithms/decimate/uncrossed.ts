import type { ComputeContext } from '../context.ts';
import { Bvh } from '../spatial/bvh.ts';
import type { Advance } from '../spatial/nearest-triangles.ts';
import { crossingPairs } from '../spatial/overlaps.ts';
import { approach, matchVolume } from './approach.ts';
import type { CollapseRules, WorkMesh } from './collapser.ts';
import { EditableMesh } from './editable-mesh.ts';
import { type Fitted, fitToSurface } from './fit.ts';
import { newCrossings } from './new-crossings.ts';
import type { Prepared } from './prepare.ts';
import { reduce, type Trace } from './reduce.ts';
import { untangle } from './untangle.ts';

/** With more crossing pairs than this for each triangle, and more than a few, whole walls have met. */
const MAX_UNTANGLED = { fraction: 0.05, pairs: 24 };
/** Untangling may collapse edges until the count is this far under its target. */
const LEAST_COUNT = 0.995;
/** If more than this fraction of the vertices are stopped on the way to their fit, it is made so many times. */
const FEW_STOPPED = 0.02;
const GUARDED_FITS = 3;

export interface CollapseRun {
  context: ComputeContext;
  prepared: Prepared;
  rules: CollapseRules;
  trace: Trace;
}

export interface Reduced extends Fitted {
  /** Meshes on the way to it, the coarsest last. */
  stages: WorkMesh[];
  /** Whether its collapses had to be tested for crossings one by one. */
  wasGuarded: boolean;
  /** If so, and if the mesh is closed: the fraction by which keeping its walls apart has changed its volume. */
  volumeError?: number;
}

type Stage = (name: string) => Advance;

/**
 * Collapses and fits `start`, and leaves no crossing that the original lacks. Most meshes get few or none, so it
 * collapses without looking and then parts those. Failing that, it goes back and tests every collapse and move,
 * or without `mayGuard` gives up, and reports an infinite error.
 */
export async function reduceAndFit(
  run: CollapseRun,
  start: WorkMesh,
  rules: CollapseRules,
  target: number,
  stage: Stage,
  mayGuard = true,
): Promise<Reduced> {
  const { context, prepared, trace } = run;
  const { clock } = context;
  const collapsed = (from: WorkMesh, how: CollapseRules): Promise<WorkMesh[]> =>
    clock.time('collapse', () => reduce(context, prepared.work, from, how, target, trace, stage('Collapsing')));
  const fitted = (mesh: WorkMesh): Promise<Fitted> =>
    clock.time('fit', () => fitToSurface(context, mesh, prepared, rules, stage('Fitting')));

  const stages = await collapsed(start, rules);
  const last = stages.pop() as WorkMesh;
  if (last.indices.length === prepared.work.indices.length)
    return { mesh: last, mean: 0, largest: 0, stages, wasGuarded: false };
  const fit = await fitted(last);
  const parted = (mesh: WorkMesh, earlier: WorkMesh): Promise<WorkMesh | undefined> =>
    clock.time('crossings', () => uncrossed(run, mesh, earlier, fit.largest, target, stage('Parting crossings')));
  const quick = await parted(fit.mesh, last);
  if (quick) return { ...fit, mesh: quick, stages, wasGuarded: false };
  if (!mayGuard) return { ...fit, largest: Infinity, stages, wasGuarded: false };

  let from: WorkMesh | undefined;
  for (const mesh of stages.toReversed()) from ??= mesh === start ? start : await parted(mesh, mesh);
  let mesh = (await collapsed(from ?? start, { ...rules, avoidsCrossings: true })).pop() as WorkMesh;
  let goal = fit;
  let hasThinWalls = false;
  for (let round = 0; round < GUARDED_FITS && (round === 0 || hasThinWalls); round++) {
    goal = await fitted(mesh);
    const moved = editable(mesh, rules);
    const stopped = await clock.time('crossings', () => approach(moved, goal.mesh.positions, stage('Fitting')));
    hasThinWalls ||= stopped > FEW_STOPPED * (mesh.indices.length / 6);
    mesh = { ...mesh, ...moved.result() };
  }
  if (!hasThinWalls) return { ...goal, mesh, stages, wasGuarded: true };
  const moved = editable(mesh, rules);
  const volumeError = await clock.time('crossings', () =>
    matchVolume(moved, prepared.work, goal.mean, stage('Fitting')),
  );
  return { ...goal, mesh: { ...mesh, ...moved.result() }, stages, wasGuarded: true, volumeError };
}

function editable(mesh: WorkMesh, rules: CollapseRules, bvh = new Bvh(mesh)): EditableMesh {
  return new EditableMesh({ ...mesh, positions: mesh.positions.slice() }, bvh, rules);
}

/** Undefined if local edits of at most `reach` do not part every new crossing. */
async function uncrossed(
  { prepared, rules }: CollapseRun,
  mesh: WorkMesh,
  earlier: WorkMesh,
  reach: number,
  target: number,
  advance: Advance,
): Promise<WorkMesh | undefined> {
  const bvh = new Bvh(mesh);
  const all = await crossingPairs(bvh, advance, true);
  const pairs = await newCrossings(mesh, all, prepared.work, reach, advance);
  if (pairs.length === 0) return mesh;
  if (pairs.length / 2 > Math.max(MAX_UNTANGLED.pairs, (MAX_UNTANGLED.fraction * mesh.indices.length) / 3))
    return undefined;
  const edited = editable(mesh, rules, bvh);
  const limits = { earlier: earlier.positions, reach, leastTriangles: LEAST_COUNT * target };
  return (await untangle(edited, pairs, limits, advance)) ? { ...mesh, ...edited.result() } : undefined;
}
