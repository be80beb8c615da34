// The shape of the solid in the plane across a curve.
import { add, mad, mul, splat, sub, sumOfLanes } from '../../../parallel/lanes.as';
import { cross, vector, withW, wOf, xOf, yOf, zOf } from '../../../parallel/vectors.as.ts';
import { nineAround, setBits } from '../neighbourhood.as';
import { reaches } from '../solid/depth.as';
import { answer, depthAt, offsets, plane, pointOf, setWord, solidAround, width, wordAt } from '../solid/grid.as';
import { scaled, unit } from '../vectors.as';

const CHORDS = 8;
const CHORD_TURN = Mathf.PI / (CHORDS as f32);

function acrossOf(tangent: v128): v128 {
  return unit(cross(tangent, abs(xOf(tangent)) < 0.6 ? vector(1, 0, 0) : vector(0, 1, 0)));
}

/** The unit vector at an angle round a unit tangent. */
export function spokeOf(tangent: v128, angle: f32): v128 {
  const across = acrossOf(tangent);
  return add(scaled(across, Mathf.cos(angle)), scaled(cross(tangent, across), Mathf.sin(angle)));
}

/** Of two angles, and then of their opposites. */
function cosinesOf(first: f32, second: f32): v128 {
  const pair = vector(Mathf.cos(first), Mathf.cos(second), 0);
  return f32x4.shuffle(pair, f32x4.neg(pair), 0, 1, 4, 5);
}

function sinesOf(first: f32, second: f32): v128 {
  const pair = vector(Mathf.sin(first), Mathf.sin(second), 0);
  return f32x4.shuffle(pair, f32x4.neg(pair), 0, 1, 4, 5);
}

function reachesRound(point: v128, tangent: v128, cosines: v128, sines: v128, limit: f32): v128 {
  const across = acrossOf(tangent);
  const up = cross(tangent, across);
  const x = add(scaled(cosines, xOf(across)), scaled(sines, xOf(up)));
  const y = add(scaled(cosines, yOf(across)), scaled(sines, yOf(up)));
  return reaches(point, x, y, add(scaled(cosines, zOf(across)), scaled(sines, zOf(up))), limit);
}

let widest: f32;
let widestAngle: f32;

function tryChords(point: v128, tangent: v128, first: f32, second: f32): void {
  const spans = reachesRound(point, tangent, cosinesOf(first, second), sinesOf(first, second), Infinity);
  const one = xOf(spans) + zOf(spans);
  const other = yOf(spans) + wOf(spans);
  if (max(one, other) > widest) widestAngle = other > one ? second : first;
  widest = max(widest, max(one, other));
}

/** The longest chord through the point, or any of at least `enough`. */
function widthAt(point: v128, tangent: v128, enough: f32): f32 {
  widest = widestAngle = 0;
  for (let chord: f32 = 0; chord < (CHORDS as f32) && widest < enough; chord += 2)
    tryChords(point, tangent, CHORD_TURN * chord, CHORD_TURN * (chord + 1));
  // The long chord of a plate lies within a narrow angle.
  const thickness: f32 = 2 * depthAt(point);
  for (let turn = CHORD_TURN / 2; turn > 0.02 && widest < enough && widest > 1.5 * thickness; turn /= 2)
    tryChords(point, tangent, widestAngle - turn, widestAngle + turn);
  return widest;
}

/**
 * In voxels, counted no further than `enough`. It follows a wall round its bends, which no chord does. `marks` is a zero for
 * each cell, and `list` has two words for each voxel that is counted and for 27 more.
 */
function areaAt(first: i32, x: f32, y: f32, z: f32, enough: f32, marks: usize, list: usize): f32 {
  for (let bit = 0; bit < 27; bit++) {
    const rise = x * (((bit % 3) - 1) as f32) + y * ((((bit / 3) % 3) - 1) as f32) + z * ((bit / 9 - 1) as f32);
    store<f32>(answer + 4 * bit, rise);
  }
  setWord(list, 0, first);
  setWord(list, 1, 0);
  store<u8>(marks + first, 1);
  let count = 1;
  for (let at = 0; at < count && (count as f32) < enough; at++) {
    const cell = wordAt(list, 2 * at);
    const height = load<f32>(list + 8 * at, 4);
    let level = 0;
    for (let bit = 0; bit < 27; bit += 4) {
      const rises = add(v128.load(answer + 4 * bit), splat(height));
      level |= i32x4.bitmask(v128.and(f32x4.ge(rises, splat(-0.5)), f32x4.lt(rises, splat(0.5)))) << bit;
    }
    const mark = marks + cell;
    level &= ~setBits(nineAround(mark - plane, width), nineAround(mark, width), nineAround(mark + plane, width));
    for (level &= solidAround(cell); level !== 0; level &= level - 1) {
      store<u8>(mark + wordAt(offsets, ctz(level)), 1);
      setWord(list, 2 * count, cell + wordAt(offsets, ctz(level)));
      store<f32>(list + 8 * count++, height + load<f32>(answer + 4 * ctz(level)), 4);
    }
  }
  for (let at = 0; at < count; at++) store<u8>(marks + wordAt(list, 2 * at), 0);
  return count as f32;
}

/** Exact only where it is less than the limb's reach past the section; a section wider than that is no limb's. */
export function halfWidthAt(cell: i32, x: f32, y: f32, z: f32, limbReach: f32, marks: usize, list: usize): f32 {
  const point = pointOf(cell);
  const chord = widthAt(point, vector(x, y, z), 4 * limbReach);
  const thickness: f32 = 2 * depthAt(point) + 1;
  if (chord < 1.5 * thickness || chord > 2 * limbReach) return chord / 2;
  return max(chord, areaAt(cell, x, y, z, 3 * limbReach * thickness, marks, list) / thickness) / 2;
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
  let alongAcross: f32 = 0;
  let alongUp: f32 = 0;
  for (let chord: f32 = 0, at = answer; chord < (CHORDS as f32); chord += 2, at += 48) {
    const cosines = cosinesOf(CHORD_TURN * chord, CHORD_TURN * (chord + 1));
    const sines = sinesOf(CHORD_TURN * chord, CHORD_TURN * (chord + 1));
    const spans = reachesRound(point, tangent, cosines, sines, limit);
    v128.store(at, spans);
    v128.store(at, cosines, 16);
    v128.store(at, sines, 32);
    radius += (0.5 * sumOfLanes(spans)) / (CHORDS as f32);
    alongAcross += sumOfLanes(mul(spans, cosines)) / (CHORDS as f32);
    alongUp += sumOfLanes(mul(spans, sines)) / (CHORDS as f32);
  }
  let worst: f32 = 0;
  for (let at = answer; at < answer + 24 * CHORDS; at += 48) {
    const fitted = mad(v128.load(at, 16), splat(alongAcross), mad(v128.load(at, 32), splat(alongUp), splat(radius)));
    const misfits = f32x4.abs(sub(v128.load(at), fitted));
    worst = max(max(worst, max(xOf(misfits), yOf(misfits))), max(zOf(misfits), wOf(misfits)));
  }
  const offset = add(scaled(acrossOf(tangent), alongAcross), scaled(cross(tangent, acrossOf(tangent)), alongUp));
  circleRadius = radius;
  return withW(offset, max<f32>(0, min<f32>(1, 1.5 - (10 * (worst - 1)) / max<f32>(1, radius))));
}
