import { InputError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { counted, rounded } from '../../core/wording.ts';
import { boundsOfPoints } from '../../geometry/bounds.ts';
import { buildCloudFromColumns } from '../../geometry/cloud/from-columns.ts';
import type { LayerData } from '../../geometry/layer.ts';
import { type MeshData, storeMesh } from '../../geometry/mesh.ts';
import { add, type Vec3 } from '../../geometry/vector.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { mainBodyOf } from '../solid-angle/main-body.ts';
import { loadSubject, type Measure } from '../solid-angle/meter.ts';
import { Finder } from './finder.ts';
import { type Goal, goalOf, searchRadius } from './level.ts';
import { checkStep, type Found, type Search } from './search.ts';

const STEPS_TO_REACH = 32;

interface Settings {
  search: Search;
  step?: number;
  tolerance?: number;
  measure: Measure;
  decimate: boolean;
  points: boolean;
}

/**
 * The surfaces from which a mesh subtends each of `angles` (Nagy), found coarse to fine in a narrow band, with each vertex
 * refined on its grid edge. The solid angle is measured a few times for each vertex of the result.
 */
export async function findIsoptics(
  context: ComputeContext,
  object: MeshData,
  angles: number[],
  settings: Settings,
): Promise<Computed> {
  const { job, clock } = context;
  const { mesh, radiusLimit } = await clock.time('prepare', () => mainBodyOf(job, object));
  const subject = await clock.time('prepare', () => loadSubject(job, mesh));
  const plans = angles.map((angle) => {
    const reach = searchRadius(subject.radius, angle);
    const step = settings.step ?? searchRadius(Math.min(subject.radius, radiusLimit), angle) / STEPS_TO_REACH;
    checkStep(step, reach);
    return { goal: goalOf(angle, settings.tolerance, settings.measure), reach, step };
  });

  const finder = new Finder(context, mesh, subject, settings.decimate);
  const results: { suffix: string; data: LayerData; searchedTriangles: number }[] = [];
  for (const { goal, step } of plans) {
    const found = await finder.find(goal, settings.search, step);
    await clock.time('check', () => reportFaults(job, finder, found, goal, step));
    results.push({
      suffix: `${rounded(goal.angle)}sr`,
      data: await clock.time('finish', () => stored(job, found, mesh.origin, settings.points)),
      searchedTriangles: found.searched.surface.indices.length / 3,
    });
  }
  const [{ data, searchedTriangles }, ...others] = results;
  const [{ goal, step, reach }] = plans;
  return {
    data,
    extras: others.map((other) => ({ suffix: other.suffix, data: other.data })),
    report: {
      angle: goal.angle,
      ...(others.length > 0 && { angles }),
      tolerance: goal.tolerance,
      step,
      searchRadius: reach,
      searchedTriangles,
      evaluations: finder.evaluations,
      float64Evaluations: finder.float64Evaluations,
    },
  };
}

function reportFaults(job: Job, finder: Finder, found: Found, { angle }: Goal, step: number): void {
  const name = `the surface for ${rounded(angle, 4)} sr`;
  const { positions, misses } = found;
  if (positions.length === 0)
    throw new InputError(`${name} lies within one step of the object everywhere; take a smaller step or angle`);
  let isNear = found.leavesObjectOut;
  for (let vertex = 0; 3 * vertex < positions.length && !isNear; vertex++)
    isNear = finder.isNearObject(positions, vertex, step);
  if (isNear) job.warn(`${name} comes within one step of the object and may cut it; take a smaller step or angle`);
  if (misses > 0)
    job.warn(`${name} has ${counted(misses, 'vertex', 'vertices')} outside the tolerance, where the solid angle jumps`);
}

function stored(job: Job, { positions, indices }: Found, origin: Vec3, asPoints: boolean): Promise<LayerData> {
  if (asPoints)
    return buildCloudFromColumns(
      job,
      Float64Array.from(positions, (coordinate, at) => coordinate + origin[at % 3]),
    );
  const { min, max } = boundsOfPoints(positions);
  const bounds = { min: add(min, origin), max: add(max, origin) };
  return storeMesh(job.store, { origin, bounds, positions, indices, columns: [] });
}
