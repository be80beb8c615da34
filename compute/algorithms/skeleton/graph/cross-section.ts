// The shape of the solid in the plane across a curve.

import { spokesOf } from '../../../geometry/spokes.ts';
import { add, dot, scale, type Vec3 } from '../../../geometry/vector.ts';
import { STEPS } from '../neighbourhood.ts';
import type { SolidVoxels } from '../solid/volume.ts';

const CHORDS = 8;

/** The longest chord through the point, or any of at least `enough`. */
export function widthAt(volume: SolidVoxels, point: Vec3, tangent: Vec3, enough = Infinity): number {
  const spoke = spokesOf(tangent);
  let [widest, bestAngle] = [0, 0];
  const tryChord = (angle: number): void => {
    const direction = spoke(angle);
    const width = volume.reach(point, direction, Infinity) + volume.reach(point, scale(direction, -1), Infinity);
    if (width > widest) [widest, bestAngle] = [width, angle];
  };
  for (let chord = 0; chord < CHORDS && widest < enough; chord++) tryChord((Math.PI * chord) / CHORDS);
  // The long chord of a plate lies within a narrow angle.
  const thickness = 2 * volume.depthAt(point);
  for (let turn = Math.PI / CHORDS / 2; turn > 0.02 && widest < enough && widest > 1.5 * thickness; turn /= 2)
    for (const angle of [bestAngle - turn, bestAngle + turn]) tryChord(angle);
  return widest;
}

/** In voxels, counted no further than `enough`. It follows a wall round its bends, which no chord does. */
export function areaAt(volume: SolidVoxels, point: Vec3, tangent: Vec3, enough: number): number {
  const { slots, offsets, marks } = volume;
  const rises = STEPS.map((step) => dot(step, tangent));
  const cells = [volume.cellAt(point)];
  const heights = [0];
  marks[slots[cells[0]]] = 1;
  for (let at = 0; at < cells.length && cells.length < enough; at++) {
    for (let bit = 0; bit < 27; bit++) {
      const rise = heights[at] + rises[bit];
      if (!(rise >= -0.5 && rise < 0.5)) continue;
      const other = cells[at] + offsets[bit];
      if (slots[other] < 0 || marks[slots[other]] !== 0) continue;
      marks[slots[other]] = 1;
      cells.push(other);
      heights.push(rise);
    }
  }
  for (const cell of cells) marks[slots[cell]] = 0;
  return cells.length;
}

export interface Circle {
  /** From the point to the circle's centre. */
  offset: Vec3;
  radius: number;
  /** 1 where the wall is the circle but for roughness, falling to 0 where it is something else, as at a junction. */
  roundness: number;
}

/** The circle that fits the wall best. */
export function circleAt(volume: SolidVoxels, point: Vec3, tangent: Vec3): Circle {
  const spoke = spokesOf(tangent);
  const limit = 2 * volume.depthAt(point) + 4;
  const directions = Array.from({ length: 2 * CHORDS }, (_, ray) => spoke((Math.PI * ray) / CHORDS));
  const reaches = directions.map((direction) => volume.reach(point, direction, limit));
  const radius = reaches.reduce((sum, reach) => sum + reach) / reaches.length;
  const offset = directions.reduce((sum, way, ray) => add(sum, scale(way, reaches[ray] / CHORDS)), [0, 0, 0]);
  const misfits = directions.map((way, ray) => reaches[ray] - radius - dot(way, offset));
  const misfit = (Math.max(...misfits.map(Math.abs)) - 1) / Math.max(1, radius);
  return { offset, radius, roundness: Math.max(0, Math.min(1, 1.5 - 10 * misfit)) };
}
