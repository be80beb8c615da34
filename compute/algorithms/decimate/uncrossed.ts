import type { Advance } from '../spatial/nearest-triangles.ts';
import { approach, matchVolume } from './approach.ts';
import type { CollapseRules } from './collapser.ts';
import { type Fitted, fitToSurface } from './fit.ts';
import { type CollapseRun, reduce } from './reduce.ts';
import { untangle } from './untangle.ts';
import type { WorkMesh } from './work-mesh.ts';

/** Untangling may collapse edges until the count is this far under its target. */
const LEAST_COUNT = 0.995;
/** If more than this fraction of the vertices are stopped on the way to their fit, it is made so many times. */
const FEW_STOPPED = 0.02;
const GUARDED_FITS = 3;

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
  const { context, space, prepared } = run;
  const { clock } = context;
  const collapsed = (from: WorkMesh, how: CollapseRules): Promise<WorkMesh[]> =>
    clock.time('collapse', () => reduce(run, from, how, target, stage('Collapsing')));
  const fitted = (mesh: WorkMesh): Promise<Fitted> =>
    clock.time('fit', () => fitToSurface(space, mesh, prepared, stage('Fitting')));

  const stages = await collapsed(start, rules);
  const last = stages.pop() as WorkMesh;
  if (last.indices.length === prepared.work.indices.length)
    return { mesh: last, mean: 0, largest: 0, stages, wasGuarded: false };
  const fit = await fitted(last);
  const parted = (mesh: WorkMesh, { positions }: WorkMesh): Promise<WorkMesh | undefined> => {
    const limits = { earlier: positions, reach: fit.largest, leastTriangles: LEAST_COUNT * target };
    return clock.time('crossings', () => untangle(space, mesh, prepared.work, limits, stage('Parting crossings')));
  };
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
    const moved = await clock.time('crossings', () => approach(space, mesh, goal.mesh.positions, stage('Fitting')));
    hasThinWalls ||= moved.stopped > FEW_STOPPED * (mesh.indices.length / 6);
    mesh = moved.mesh;
  }
  const matched =
    hasThinWalls &&
    (await clock.time('crossings', () => matchVolume(space, mesh, prepared.work, goal.mean, stage('Fitting'))));
  return { ...goal, mesh, ...matched, stages, wasGuarded: true };
}
