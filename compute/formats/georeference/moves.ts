import { coordinate } from '../../core/wording.ts';
import type { CameraFrame, Pose, Rotation } from '../../geometry/camera.ts';
import { add, cross, dot, length, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import { utmCodeAt } from './epsg.ts';
import {
  conversion,
  geographicBaseOf,
  geographicOfEarthCentred,
  geographicOfTopocentric,
  type PointMap,
  type System,
  systemOf,
  WGS84,
} from './systems.ts';

/** One way that a camera set's coordinates may turn into a cloud's. */
export interface Move {
  /** What was done, for the user. */
  description: string;
  map: PointMap;
  /** For a move that turns nothing. */
  isShift?: boolean;
  /** Whether nothing but the cameras' place on the earth suggests it. */
  isGuess?: boolean;
  /** Whether it gives heights above the ellipsoid, where the cloud's are probably above a geoid. */
  missesGeoid?: boolean;
}

/** The moves that a frame allows, likeliest first. `sample` is a point among the cameras. */
export function movesOf(frame: CameraFrame, sample: Vec3, wanted: System | undefined, isForced: boolean): Move[] {
  const { offset, isEarthCentred, topocentricOrigin } = frame;
  const own = systemOf(frame.system);
  // Two wordings of one map may disagree about its datum, which would shift the cameras by a metre or so.
  const stated = wanted && own?.epsg && own.epsg === wanted.epsg ? { ...wanted, definition: own.definition } : wanted;
  const moves: Move[] = [];
  if (offset?.some((value) => value !== 0)) {
    const description = `added the project's offset (${offset.map(coordinate).join(', ')}) to the cameras`;
    const shift: Move = { description, map: (point) => add(point, offset), isShift: true };
    const isConverted = own && stated && (own.definition !== stated.definition || own.heightUnit !== stated.heightUnit);
    if (!(isConverted && isForced)) moves.push(shift);
    if (isConverted) {
      const convert = conversion(own, stated);
      moves.push({
        description: `${description}, and converted them from ${own.name} to ${stated.name}`,
        map: (point) => convert(add(point, offset)),
      });
    }
  }
  if (!isEarthCentred && !topocentricOrigin) return moves;

  const base = isEarthCentred ? geographicBaseOf(own) : WGS84;
  const toGeographic = topocentricOrigin ? geographicOfTopocentric(topocentricOrigin) : geographicOfEarthCentred(base);
  const [longitude, latitude] = toGeographic(sample);
  const zone = Number.isFinite(longitude) ? systemOf(`EPSG:${utmCodeAt(longitude, latitude)}`) : undefined;
  const from = isEarthCentred ? 'earth-centred coordinates' : "metres about the reconstruction's reference point";
  for (const target of isForced ? [stated] : [stated, own?.isInDegrees ? undefined : own, zone]) {
    if (!target) continue;
    const convert = conversion(base, target);
    const isGuess = target === zone;
    moves.push({
      description: `converted the cameras from ${from} to ${target.name}${isGuess ? ', the UTM zone that they are in' : ''}`,
      map: (point) => convert(toGeographic(point)),
      isGuess,
      missesGeoid: isEarthCentred && (target.hasGeoid || own?.hasGeoid),
    });
  }
  return moves;
}

/** Long enough for proj4's rounding not to show, and short enough for the earth's curve not to. */
const STEP = 10;

/**
 * A map turns directions by an angle that depends on the place, so the camera's axes are carried over as
 * short lines. `stretch` is how far they then were from a rotation: the share by which lengths disagree.
 */
export function movedPose({ centre, rotation }: Pose, { map, isShift }: Move): Pose & { stretch: number } {
  if (isShift) return { centre: map(centre), rotation, stretch: 0 };
  const lines = rotation.map((axis) =>
    subtract(map(add(centre, scale(axis, STEP))), map(add(centre, scale(axis, -STEP)))),
  );
  const size = Math.cbrt(Math.abs(dot(lines[0], cross(lines[1], lines[2]))));
  const carried = lines.map((line) => scale(line, 1 / size)) as Rotation;
  // Averaging a matrix with its inverse's transpose converges on the nearest rotation.
  let rows = carried;
  for (let pass = 0; pass < 4; pass++) {
    const duals = rows.map((_, index) => cross(rows[(index + 1) % 3], rows[(index + 2) % 3]));
    const volume = Math.abs(dot(rows[0], duals[0]));
    rows = rows.map((row, index) => scale(add(row, scale(duals[index], 1 / volume)), 0.5)) as Rotation;
  }
  const stretch = Math.hypot(...rows.map((row, index) => length(subtract(row, carried[index]))));
  return { centre: map(centre), rotation: rows, stretch };
}
