// The entry to the fit of one chunk; surfel-fitter.ts is its host.
import { add } from '../../../parallel/lanes.as.ts';
import { SurfelCells } from './cells.as.ts';
import { FlatCells } from './flat-cells.as.ts';
import { CellLinks } from './links.as.ts';
import { List } from './lists.as.ts';
import { lanesOfPoint, storeAt } from './points.as.ts';
import { Relaxation } from './relax.as.ts';
import { MAX_FITTED_POINTS } from './sizes.ts';
import { CellSplitter } from './split-cells.as.ts';
import { SurfelWriter } from './surfel-writer.as.ts';

const cells = new SurfelCells();
const links = new CellLinks(cells);
const relaxation = new Relaxation(cells);
const flatCells = new FlatCells(cells);
const splitter = new CellSplitter(cells);
const writer = new SurfelWriter(cells);
const cutAxes = new StaticArray<f64>(9);
/** Each point that was left out, and then the one that it repeats. */
const repeats = new List<i32>();

// The host fills these. Points are x, y, z triples.
export const input = heap.alloc(12 * MAX_FITTED_POINTS + 16);
export const lent = heap.alloc(6 * MAX_FITTED_POINTS + 16);
/** For a fit in a frame of its own: each point's place along `axes`, and the order to take the points in. */
export const keys = heap.alloc(12 * MAX_FITTED_POINTS + 16);
export const order = heap.alloc(4 * MAX_FITTED_POINTS);
export const axes = changetype<usize>(cutAxes);
// It reads these.
export const groups = writer.groups;
export const surfels = writer.surfels;
export const surfelOf = changetype<usize>(writer.surfelOf);

/** Appends the lent points that are inside a box to the first `count` of the input, shifted, and returns the new count. */
export function borrow(
  count: i32,
  lentCount: i32,
  minX: f32,
  minY: f32,
  minZ: f32,
  maxX: f32,
  maxY: f32,
  maxZ: f32,
  shiftX: f64,
  shiftY: f64,
  shiftZ: f64,
): i32 {
  const least = f32x4(minX, minY, minZ, 0);
  const most = f32x4(maxX, maxY, maxZ, 0);
  // In two parts, since the shift may be far larger than the result.
  const coarse = f32x4(f32(shiftX), f32(shiftY), f32(shiftZ), 0);
  const fine = f32x4(f32(shiftX - f32(shiftX)), f32(shiftY - f32(shiftY)), f32(shiftZ - f32(shiftZ)), 0);
  let end = count;
  for (let point = 0; point < lentCount && end < MAX_FITTED_POINTS; point++) {
    const lanes = v128.load(lent + 12 * point);
    v128.store(input + 12 * end, add(add(lanes, coarse), fine));
    end += i32((i32x4.bitmask(v128.or(f32x4.lt(lanes, least), f32x4.gt(lanes, most))) & 7) === 0);
  }
  return end;
}

/** Fits the input's `count` points, of which the first `ownCount` are the chunk's, and returns the count of surfels. */
export function fit(count: i32, ownCount: i32, maxSpacing: f64, hasOwnFrame: bool): i32 {
  cells.cut(takeDistinct(count, hasOwnFrame), hasOwnFrame ? input : 0);
  links.link();
  if (relaxation.run()) links.prune();
  flatCells.find();
  splitter.split(flatCells.typical, maxSpacing);
  writer.write(splitter.pieces, cutAxes, ownCount, flatCells.typical.spacing);
  for (let at = 0; at < repeats.count; at += 2) writer.surfelOf[repeats.at(at)] = writer.surfelOf[repeats.at(at + 1)];
  return writer.count;
}

/** Gives the cells each point that does not repeat the one before, and counts them. */
function takeDistinct(count: i32, hasOwnFrame: bool): i32 {
  const points = cells.points;
  const taken = hasOwnFrame ? keys : input;
  repeats.count = 0;
  let distinct = 0;
  let last = 0;
  let before = f32x4.splat(NaN);
  for (let at = 0; at < count; at++) {
    const point = hasOwnFrame ? load<i32>(order + 4 * at) : at;
    const lanes = v128.load(input + 12 * point);
    if ((i32x4.bitmask(f32x4.eq(lanes, before)) & 7) === 7) {
      repeats.add(point);
      repeats.add(last);
      continue;
    }
    storeAt(points, distinct++, lanesOfPoint(taken, point));
    before = lanes;
    last = point;
  }
  return distinct;
}
