import { coordinate } from '../../core/wording.ts';
import type { CameraFrame, Pose, Rotation } from '../../geometry/camera.ts';
import { add, cross, dot, length, scale, subtract, type Vec3 } from '../../geometry/vector.ts';
import { datumObstacle, geographicOf, type PointMap } from './datums.ts';
import { utmCodeAt } from './epsg.ts';
import type { Grids } from './grids.ts';
import {
  conversion,
  geographicBaseOf,
  geographicOfTopocentric,
  heightObstacle,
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
  /** Why it would leave the cameras metres off on the map, and why in height. */
  datumObstacle?: string;
  heightObstacle?: string;
}

/** The moves that a frame allows, likeliest first. `sample` is a point among the cameras. */
export function movesOf(
  frame: CameraFrame,
  sample: Vec3,
  wanted: System | undefined,
  isForced: boolean,
  grids?: Grids,
): Move[] {
  const { offset, isEarthCentred, topocentricOrigin } = frame;
  const own = systemOf(frame.system);
  // Two wordings of one map may disagree about its datum, which would shift the cameras by a metre or so.
  const stated =
    wanted && own?.crs?.epsg && own.crs.epsg === wanted.crs?.epsg ? { ...wanted, datum: own.datum } : wanted;
  const between = (from: System, to: System): Pick<Move, 'map' | 'datumObstacle' | 'heightObstacle'> => ({
    map: conversion(from, to, grids),
    datumObstacle: datumObstacle(from.datum, to.datum, grids?.datum),
    heightObstacle: from.heights || grids?.geoid ? heightObstacle(from, to, grids) : undefined,
  });
  const moves: Move[] = [];
  if (offset?.some((value) => value !== 0)) {
    const description = `added the project's offset (${offset.map(coordinate).join(', ')}) to the cameras`;
    const shift: Move = { description, map: (point) => add(point, offset), isShift: true };
    const onward = own && stated && between(own, stated);
    const place = add(sample, offset);
    const isConverted =
      onward && (onward.datumObstacle || onward.heightObstacle || !(length(subtract(onward.map(place), place)) < 1e-3));
    if (isConverted) {
      moves.push({
        ...onward,
        description: `${description}, and converted them from ${own.name} to ${stated.name}`,
        map: (point) => onward.map(add(point, offset)),
      });
    }
    if (!(isConverted && isForced)) moves.push(shift);
  }
  if (!isEarthCentred && !topocentricOrigin) return moves;

  const base = isEarthCentred ? geographicBaseOf(own) : WGS84;
  const toGeographic: PointMap = topocentricOrigin
    ? geographicOfTopocentric(topocentricOrigin)
    : (point) => geographicOf(base.datum, point);
  const [longitude, latitude] = toGeographic(sample);
  const zone = Number.isFinite(longitude) ? systemOf(`EPSG:${utmCodeAt(longitude, latitude)}`) : undefined;
  const from = isEarthCentred ? 'earth-centred coordinates' : "metres about the reconstruction's reference point";
  for (const target of isForced ? [stated] : [stated, own?.kind === 'degrees' ? undefined : own, zone]) {
    if (!target) continue;
    // A map that says nothing of its heights has those of the cameras' project.
    const onward = between(base, { ...target, heights: target.heights ?? own?.heights });
    const isGuess = target === zone;
    moves.push({
      ...onward,
      description: `converted the cameras from ${from} to ${target.name}${isGuess ? ', the UTM zone that they are in' : ''}`,
      map: (point) => onward.map(toGeographic(point)),
      isGuess,
    });
  }
  return moves;
}

/** Long enough for proj4's rounding not to show, and short enough for the earth's curve not to. */
const STEP = 10;

/**
 * A map turns directions by an angle that depends on the place, so the camera's axes are carried over as
 * short lines. `stretch` is how far they then were from a rotation: the fraction by which lengths disagree.
 */
export function movedPose(
  { centre, rotation }: Pose,
  { map, isShift }: Pick<Move, 'map' | 'isShift'>,
): Pose & { stretch: number } {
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
