import { InputError, UsageError } from '../../core/errors.ts';
import { counted, grouped } from '../../core/wording.ts';
import { centreOf } from '../../geometry/bounds.ts';
import { type Camera, type CameraData, MAX_CAMERAS, type Rotation, rotationLookingAt } from '../../geometry/camera.ts';
import type { Surface } from '../../geometry/distance/closest-point.ts';
import type { Lens } from '../../geometry/lens.ts';
import type { MeshData } from '../../geometry/mesh.ts';
import { add, length, subtract, type Vec3 } from '../../geometry/vector.ts';
import type { ComputeContext, Computed } from '../context.ts';
import { AngleGap, goalOf } from '../isoptic/level.ts';
import { isDense, StandIns } from '../isoptic/stand-in.ts';
import { mainBodyOf } from '../solid-angle/main-body.ts';
import { loadSubject, type Measure } from '../solid-angle/meter.ts';
import { orbit, spiral } from './courses.ts';
import { spread } from './spread.ts';
import { type Bearing, type CameraStation, type PathLimits, Stage } from './stage.ts';

const DEGREE = Math.PI / 180;

interface Settings {
  path: 'orbit' | 'spiral' | 'spread';
  views: number;
  elevation: number[];
  turns: number;
  floor?: number;
  minElevation: number;
  maxElevation: number;
  minDistance?: number;
  maxDistance?: number;
  tolerance?: number;
  measure: Measure;
}

/**
 * Places cameras on the isoptic surface of `angle`, each by a search along one bearing from the object's centre. Time
 * is linear in the views.
 */
export async function planCameraPath(
  context: ComputeContext,
  object: MeshData,
  angle: number,
  lens: Lens,
  settings: Settings,
): Promise<Computed<CameraData>> {
  const { job, clock, up } = context;
  const { mesh, extent } = await clock.time('prepare', () => mainBodyOf(job, object));
  const goal = goalOf(angle, settings.tolerance, settings.measure);
  const limits = limitsOf(context, { ...mesh, bounds: extent.bounds }, settings);
  const wanted = settings.views * (settings.path === 'orbit' ? settings.elevation.length : 1);
  if (wanted > MAX_CAMERAS) throw new UsageError(`a path has at most ${grouped(MAX_CAMERAS)} views`);

  const subject = await clock.time('prepare', () => loadSubject(job, mesh));
  const exact = new AngleGap(context, subject, goal);
  // Only the last step, along each bearing, needs every triangle.
  const rough = isDense(mesh) ? new AngleGap(context, await new StandIns(context, mesh).smallest(), goal) : exact;
  const bearings = await clock.time('plan', () => bearingsOf(context, new Stage(rough, limits), settings));
  const stage = new Stage(exact, limits);
  const placed = await clock.time('place', async () => {
    const first = await stage.viewpoints(bearings);
    const sunk = first.filter((view): view is CameraStation => view !== undefined && stage.clearance(view) < 0);
    const raised = await stage.aboveFloor(sunk);
    return first.flatMap((view) => (view && (sunk.includes(view) ? raised[sunk.indexOf(view)] : view)) ?? []);
  });
  if (placed.length === 0)
    throw new InputError('no view within the limits sees the object so large; widen the limits or take a smaller size');
  if (placed.length < wanted)
    job.warn(
      `left out ${counted(wanted - placed.length, 'view')}: no place there is on the surface and within the limits`,
    );

  const cameras: Camera[] = [];
  const [cropped, offSurface]: number[][] = [[], []];
  for (const [index, { position, isOffSurface }] of placed.entries()) {
    await job.advance('Framing', index / placed.length);
    const rotation = rotationLookingAt(position, limits.target, up === 'z' ? [0, 0, 1] : [0, 1, 0]);
    const name = `view-${String(index + 1).padStart(4, '0')}.jpg`;
    cameras.push({ name, lens: 0, centre: add(position, mesh.origin), rotation });
    if (crops(subject.surface, position, rotation, lens)) cropped.push(index + 1);
    if (isOffSurface) offSurface.push(index + 1);
  }
  if (cropped.length > 0)
    job.warn(
      `the object is cropped in ${grouped(cropped.length)} of ${counted(cameras.length, 'view')}; a smaller size in view avoids that`,
    );
  const distances = placed.map(({ position }) => length(subtract(position, limits.target))).sort((a, b) => a - b);
  return {
    data: { kind: 'cameras', lenses: [lens], cameras },
    report: {
      angle: goal.angle,
      cropped: cropped.length,
      offSurface: offSurface.length,
      nearest: distances[0],
      farthest: distances[distances.length - 1],
      evaluations: exact.meter.evaluations + (rough === exact ? 0 : rough.meter.evaluations),
      croppedViewNumbers: cropped,
      offSurfaceViewNumbers: offSurface,
    },
  };
}

function limitsOf({ up }: ComputeContext, mesh: MeshData, settings: Settings): PathLimits {
  const { floor = -Infinity, minElevation, maxElevation, minDistance = 0, maxDistance = Infinity } = settings;
  if (minElevation > maxElevation) throw new UsageError('the lowest elevation is above the highest');
  if (minDistance > maxDistance) throw new UsageError('the nearest distance is beyond the farthest');
  if (settings.path === 'orbit' && settings.elevation.some((ring) => ring < minElevation || ring > maxElevation))
    throw new UsageError(`an orbit's elevation must be within the limits, from ${minElevation} to ${maxElevation}`);
  return {
    target: subtract(centreOf(mesh.bounds), mesh.origin),
    up,
    floor: floor - mesh.origin[up === 'z' ? 2 : 1],
    minElevation: minElevation * DEGREE,
    maxElevation: maxElevation * DEGREE,
    minDistance,
    maxDistance,
  };
}

async function bearingsOf({ job }: ComputeContext, stage: Stage, settings: Settings): Promise<Bearing[]> {
  const { path, views, turns, elevation } = settings;
  if (path === 'spread') return spread(job, stage, views);
  if (path === 'spiral') return spiral(stage, turns, views);
  const rings: Bearing[][] = [];
  for (const ring of elevation) rings.push(await orbit(stage, ring * DEGREE, views));
  return rings.flat();
}

/** Whether some of the mesh lies outside the picture. */
function crops({ positions, indices }: Surface, eye: Vec3, [right, down, forward]: Rotation, lens: Lens): boolean {
  for (let corner = 0; corner < indices.length; corner++) {
    const x = positions[3 * indices[corner]] - eye[0];
    const y = positions[3 * indices[corner] + 1] - eye[1];
    const z = positions[3 * indices[corner] + 2] - eye[2];
    const depth = (x * forward[0] + y * forward[1] + z * forward[2]) / lens.fx;
    if (Math.abs(x * right[0] + y * right[1] + z * right[2]) > lens.cx * depth) return true;
    if (Math.abs(x * down[0] + y * down[1] + z * down[2]) > lens.cy * depth) return true;
  }
  return false;
}
