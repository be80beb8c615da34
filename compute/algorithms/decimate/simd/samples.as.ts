// Points of the original, each listed under the triangle of the reduced mesh that is nearest to it.

import { sub } from '../../../parallel/lanes.as';
import { length } from '../../../parallel/vectors.as.ts';
import { floatAt, intAt, setFloat, setInt } from './arrays.as';
import { Tree } from './tree.as';
import { addScaled, normalOn, setVector, vectorAt } from './vector.as';

export let points: usize = 0;
/** By triangle, and by point. */
export let firstPoints: usize = 0;
export let nextPoints: usize = 0;

/** The steps of the R2 sequence, which fills a square more evenly than random points do. */
const STEP_S = 0.7548776662466927;
const STEP_T = 0.5698402909980532;

export function pointAt(point: i32): v128 {
  return vectorAt(points, point);
}

export function listPoint(point: i32, triangle: i32): void {
  setInt(nextPoints, point, intAt(firstPoints, triangle));
  setInt(firstPoints, triangle, point);
}

export function listPoints(first: i32, end: i32, nearest: usize): void {
  for (let point = first; point < end; point++) listPoint(point, intAt(nearest, point));
}

/** Returns their sum. An area under `least` counts as none. */
export function findAreas(first: i32, end: i32, surface: Tree, areas: usize, least: f32): f64 {
  let sum: f64 = 0;
  for (let triangle = first; triangle < end; triangle++) {
    const area =
      length(normalOn(surface.corner(triangle, 0), surface.corner(triangle, 1), surface.corner(triangle, 2))) / 2;
    setFloat(areas, triangle, area < least ? 0 : area);
    sum += floatAt(areas, triangle);
  }
  return sum;
}

/**
 * As `sampleSurface`, for a range of `grain` triangles: its share of `count` points that each stand for the same area, and
 * if wanted their triangles. `before` has the area before each range, in float64.
 */
export function placeSamples(
  first: i32,
  end: i32,
  surface: Tree,
  areas: usize,
  before: usize,
  grain: i32,
  perArea: f64,
  count: i32,
  to: usize,
  triangles: usize,
): void {
  const start = load<f64>(before + 8 * (first / grain));
  const stop = min(count, i32(load<f64>(before + 8 * (first / grain), 8) * perArea + 0.5));
  let triangle = first;
  let covered = start + floatAt(areas, first);
  for (let sample = i32(start * perArea + 0.5); sample < stop; sample++) {
    const wanted = (f64(sample) + 0.5) / perArea;
    while (covered < wanted && triangle + 1 < end) covered += floatAt(areas, ++triangle);
    const across = f64(sample) * STEP_S + 0.5 - floor(f64(sample) * STEP_S + 0.5);
    const along = f64(sample) * STEP_T + 0.5 - floor(f64(sample) * STEP_T + 0.5);
    const fold = floor(across + along);
    const a = surface.corner(triangle, 0);
    const onSide = addScaled(a, sub(surface.corner(triangle, 1), a), f32(abs(across - fold)));
    setVector(to, sample, addScaled(onSide, sub(surface.corner(triangle, 2), a), f32(abs(along - fold))));
    if (triangles !== 0) setInt(triangles, sample, triangle);
  }
}
