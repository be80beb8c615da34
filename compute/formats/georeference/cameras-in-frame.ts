import { InputError, UsageError } from '../../core/errors.ts';
import type { Job } from '../../core/job.ts';
import { mention } from '../../core/mentions.ts';
import { median } from '../../core/quantile.ts';
import { quoted } from '../../core/wording.ts';
import { type Bounds, centreOf, diagonalOf } from '../../geometry/bounds.ts';
import type { CameraData } from '../../geometry/camera.ts';
import { type CoordinateSystem, coordinateSystemText } from '../../geometry/coordinate-system.ts';
import { moveSparseModels } from '../../geometry/sparse-model.ts';
import { add, length, subtract, type Vec3, vec3, vectorsIn } from '../../geometry/vector.ts';
import type { Grids } from './grids.ts';
import type { Move } from './moves.ts';

/** Beyond the cloud's own size. A flight is smaller, and a wrong zone, unit or offset is larger. */
const NEARBY = 20_000;
/** Map projections stretch by a thousandth or so. Degrees, and feet over metres, stretch by far more. */
const MAX_STRETCH = 0.02;

/** Where a cloud lies. */
export interface Site {
  bounds: Bounds | null;
  crs?: CoordinateSystem;
}

export interface PlacedCameras {
  cameras: CameraData;
  /** What was done to them, if anything. */
  move?: string;
}

export interface Placing {
  /** In place of the cloud's own system. */
  crs?: string;
  grids?: Grids;
  /** Added last. Giving one takes the place of a geoid. */
  shift?: Vec3;
  /** Whether a reconstruction's own points are moved too. Few callers need them. */
  keepsPoints?: boolean;
}

/**
 * The cameras in the cloud's coordinates, in the same order and with the same lenses. Cameras whose file
 * says nothing of their frame come back as they are. Any move is reported through `job.warn`.
 */
export async function camerasInFrameOf(job: Job, cameras: CameraData, cloud: Site): Promise<CameraData> {
  const placed = await placeCameras(job, cameras, cloud);
  if (placed.move) job.warn(placed.move);
  return placed.cameras;
}

/** Of the moves that the cameras' frame allows, makes the one that puts them by the cloud, or by `crs` alone. */
export async function placeCameras(
  job: Job,
  set: CameraData,
  cloud: Site | undefined,
  placing: Placing = {},
): Promise<PlacedCameras> {
  const { shift, keepsPoints } = placing;
  const move = await moveFor(job, set, cloud, placing);
  if (!move && !shift) return { cameras: set };
  const { movedPose } = await import('./moves.ts');
  const map = (point: Vec3): Vec3 => add(move ? move.map(point) : point, shift ?? [0, 0, 0]);
  const cameras = [];
  for (const camera of set.cameras) {
    await job.advance('Placing cameras', cameras.length / set.cameras.length);
    const { centre, rotation } = movedPose(camera, { map, isShift: !move || move.isShift });
    if (![...centre, ...rotation.flat()].every(Number.isFinite)) {
      throw new InputError(`the camera ${quoted(camera.name)} lies outside the coordinate system`);
    }
    cameras.push({ ...camera, centre, rotation });
  }
  const placePoints = (triples: Float64Array): Float64Array =>
    Float64Array.from(vectorsIn(triples).flatMap((point) => (point.every(Number.isFinite) ? map(point) : point)));
  const { frame: _, sparseModels: points, ...unframed } = set;
  const sparseModels = keepsPoints && points && (await moveSparseModels(job, points, placePoints));
  return { cameras: { ...unframed, cameras, ...(sparseModels && { sparseModels }) }, move: move?.description };
}

async function moveFor(
  job: Job,
  set: CameraData,
  cloud: Site | undefined,
  { crs, grids, shift }: Placing,
): Promise<Move | undefined> {
  if (!set.frame && crs === undefined) return undefined;
  const [{ movedPose, movesOf }, { systemOf }] = await Promise.all([import('./moves.ts'), import('./systems.ts')]);
  const stated = systemOf(crs ?? (cloud?.crs && coordinateSystemText(cloud.crs)));
  if (crs !== undefined && !stated) {
    throw new UsageError(`the coordinate system ${quoted(crs)} is not known; give it as WKT or as a PROJ string`);
  }
  const middle = vec3((axis) => median(set.cameras.map(({ centre }) => centre[axis])));
  const isForced = crs !== undefined;
  const moves = movesOf(set.frame ?? {}, middle, stated, isForced, grids);
  if (isForced && moves.length === 0) {
    throw new InputError("the cameras' file does not say where on the earth they are, so they cannot be converted");
  }
  const isUsable = (move: Move): boolean => movedPose(set.cameras[0], move).stretch <= MAX_STRETCH;
  const move =
    isForced || !cloud?.bounds
      ? (moves.find(isUsable) ?? moves[0])
      : chooseMove(job, moves, middle, cloud.bounds, stated ? undefined : cloud.crs?.name);
  if (!move) return undefined;
  if (!isUsable(move)) {
    throw new InputError(
      `cameras cannot be placed in ${stated?.name ?? "the project's system"}: x, y and z must be lengths in one unit, as in the local UTM zone`,
    );
  }
  const obstacle =
    move.datumObstacle ??
    (move.heightObstacle && !shift && `${move.heightObstacle}, or its height with ${mention('shift')}`);
  if (obstacle) throw new InputError(`the cameras need more for place-cameras to place them: ${obstacle}`);
  return move;
}

/** Moves that differ by a few metres cannot be told apart by distance, so the first that comes near is taken. */
function chooseMove(job: Job, moves: Move[], middle: Vec3, bounds: Bounds, unknownSystem?: string): Move | undefined {
  const distance = (point: Vec3): number => length(subtract(point, centreOf(bounds)));
  const reach = diagonalOf(bounds) + NEARBY;
  const near = moves.find(({ map }) => distance(map(middle)) < reach);
  if (near) return distance(near.map(middle)) < distance(middle) ? near : undefined;
  if (distance(middle) < reach || moves.length === 0) return undefined;
  job.warn(
    unknownSystem
      ? `the cloud's coordinate system (${unknownSystem}) is not known; give it to ${mention('crs', 'place-cameras')} as WKT or a PROJ string`
      : `no offset or conversion in the cameras' file brings them near the cloud; give ${mention('crs', 'place-cameras')} or ${mention('shift', 'place-cameras')}`,
  );
  // The distance that a tool then reports means most after the move that the files themselves call for.
  const called = moves.find(({ isGuess }) => !isGuess);
  return called && distance(called.map(middle)) < distance(middle) / 2 ? called : undefined;
}
