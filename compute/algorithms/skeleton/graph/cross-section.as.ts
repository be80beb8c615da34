// The shape of the solid in the plane across a curve.
import { add, splat } from '../../../parallel/lanes.as';
import { reach } from '../solid/depth.as';
import { answer, cellAt, depthAt, offsets, pointOf, setWord, slotOf, wordAt } from '../solid/grid.as';
import { cross, dot, scaled, unit, vector, withW, xOf } from '../vectors.as';

const CHORDS = 8;
const CHORD_TURN = Mathf.PI / (CHORDS as f32);

/** The unit vector at an angle round a unit tangent. */
export function spokeOf(tangent: v128, angle: f32): v128 {
  const across = unit(cross(tangent, abs(xOf(tangent)) < 0.6 ? vector(1, 0, 0) : vector(0, 1, 0)));
  return add(scaled(across, Mathf.cos(angle)), scaled(cross(tangent, across), Mathf.sin(angle)));
}

function chordAt(point: v128, tangent: v128, angle: f32): f32 {
  const direction = spokeOf(tangent, angle);
  return reach(point, direction, Infinity) + reach(point, f32x4.neg(direction), Infinity);
}

/** The longest chord through the point, or any of at least `enough`. */
function widthAt(point: v128, tangent: v128, enough: f32): f32 {
  let widest: f32 = 0;
  let bestAngle: f32 = 0;
  for (let chord = 0; chord < CHORDS && widest < enough; chord++) {
    const width = chordAt(point, tangent, CHORD_TURN * (chord as f32));
    if (width > widest) bestAngle = CHORD_TURN * (chord as f32);
    widest = max(widest, width);
  }
  // The long chord of a plate lies within a narrow angle.
  const thickness: f32 = 2 * depthAt(point);
  for (let turn = CHORD_TURN / 2; turn > 0.02 && widest < enough && widest > 1.5 * thickness; turn /= 2) {
    for (let side: f32 = -1, middle = bestAngle; side <= 1; side += 2) {
      const width = chordAt(point, tangent, middle + side * turn);
      if (width > widest) bestAngle = middle + side * turn;
      widest = max(widest, width);
    }
  }
  return widest;
}

function steps(low: f32, stride: f32): v128 {
  return f32x4(low, low + stride, low + 2 * stride, 9);
}

/**
 * In voxels, counted no further than `enough`. It follows a wall round its bends, which no chord does. `marks` is a zero for
 * each slot, and `list` has two words for each voxel that is counted and for 27 more.
 */
function areaAt(point: v128, x: f32, y: f32, z: f32, enough: f32, marks: usize, list: usize): f32 {
  setWord(list, 0, cellAt(point));
  setWord(list, 1, 0);
  store<u8>(marks + slotOf(cellAt(point)), 1);
  let count = 1;
  for (let at = 0; at < count && (count as f32) < enough; at++) {
    const cell = wordAt(list, 2 * at);
    const height = load<f32>(list + 8 * at, 4);
    let level = 0;
    for (let row = 0; row < 9; row++) {
      const rises = steps(height + y * (((row % 3) - 1) as f32) + z * ((row / 3 - 1) as f32) - x, x);
      v128.store(answer + 12 * row, rises);
      level |= i32x4.bitmask(v128.and(f32x4.ge(rises, splat(-0.5)), f32x4.lt(rises, splat(0.5)))) << (3 * row);
    }
    for (; level !== 0; level &= level - 1) {
      const other = cell + wordAt(offsets, ctz(level));
      const slot = slotOf(other);
      if (slot < 0 || load<u8>(marks + slot) !== 0) continue;
      store<u8>(marks + slot, 1);
      setWord(list, 2 * count, other);
      setWord(list, 2 * count++ + 1, wordAt(answer, ctz(level)));
    }
  }
  for (let at = 0; at < count; at++) store<u8>(marks + slotOf(wordAt(list, 2 * at)), 0);
  return count as f32;
}

/** Exact only where it is less than the limb's reach past the section; a section wider than that is no limb's. */
export function halfWidthAt(cell: i32, x: f32, y: f32, z: f32, limbReach: f32, marks: usize, list: usize): f32 {
  const point = pointOf(cell);
  const chord = widthAt(point, vector(x, y, z), 4 * limbReach);
  const thickness: f32 = 2 * depthAt(point) + 1;
  if (chord < 1.5 * thickness || chord > 2 * limbReach) return chord / 2;
  return max(chord, areaAt(point, x, y, z, 3 * limbReach * thickness, marks, list) / thickness) / 2;
}

/** Of the last circle that was fitted. */
export let circleRadius: f32;

/**
 * Fits a circle to the wall. Returns the way from the point to its centre, and in the last lane its roundness: 1 where the
 * wall is the circle but for roughness, falling to 0 where it is something else, as at a junction.
 */
export function circleAt(point: v128, tangent: v128): v128 {
  const limit: f32 = 2 * depthAt(point) + 4;
  let radius: f32 = 0;
  let offset = splat(0);
  for (let ray = 0; ray < 2 * CHORDS; ray++) {
    const direction = spokeOf(tangent, CHORD_TURN * (ray as f32));
    const span = reach(point, direction, limit);
    v128.store(answer + 16 * ray, withW(direction, span));
    radius += (0.5 * span) / (CHORDS as f32);
    offset = add(offset, scaled(direction, span / (CHORDS as f32)));
  }
  let worst: f32 = 0;
  for (let at = answer; at < answer + 32 * CHORDS; at += 16)
    worst = max(worst, abs(load<f32>(at, 12) - radius - dot(v128.load(at), offset)));
  circleRadius = radius;
  return withW(offset, max<f32>(0, min<f32>(1, 1.5 - (10 * (worst - 1)) / max<f32>(1, radius))));
}
