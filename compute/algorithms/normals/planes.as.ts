// The nearest neighbours of a few points among shared candidates, and their planes; plane-writer.ts is the host.
import { dot3, splat, sub } from '../../parallel/lanes.as.ts';
import { principalAxes } from '../spatial/least-axis.ts';
import { KEPT_NEIGHBOURS, LINE, MOST_QUERIES, NO_SHAPE, PLANE } from './shapes.ts';

/**
 * Points whose second variance is under the first fraction of their greatest are a line and its noise; under the second
 * too, if they are about as thick as broad.
 */
const NARROW = 0.1;
const ROD = 0.25;
const ROD_THICKNESS = 0.3;
const NORMAL = new Float64Array(3);
const VARIANCES = new Float64Array(3);

// The host fills these: float64 x, y, z of each query and each candidate, and each candidate's place in the cloud.
export const queries = heap.alloc(24 * MOST_QUERIES);
export let candidates: usize = 0;
export let members: usize = 0;
// It reads these, for each query. A reach is the squared distance of the farthest neighbour, or infinite if too few.
export const reaches = heap.alloc(8 * MOST_QUERIES);
export const shapes = heap.alloc(MOST_QUERIES);
export const normals = heap.alloc(24 * MOST_QUERIES);
export const links = heap.alloc(4 * KEPT_NEIGHBOURS * MOST_QUERIES);
export const above = heap.alloc(MOST_QUERIES);

let size = 0;
let upAxis = 0;
/** From one of the arrays below to the next. */
let stride: usize = 0;
/** Three: the candidates about the first query, in float32. */
let places: usize = 0;
/** The candidates that are within reach, and their squared distances. */
let near: usize = 0;
let distances: usize = 0;
/** How many are nearer than each. */
let ranks: usize = 0;
/** By rank: how many have taken it, and which candidate has it. */
let ties: usize = 0;
let ranked: usize = 0;

export function setUp(neighbours: i32, mostCandidates: i32, up: i32): void {
  size = neighbours;
  upAxis = up;
  stride = 4 * (mostCandidates + 32);
  candidates = heap.alloc(24 * mostCandidates + 8);
  members = heap.alloc(stride);
  places = heap.alloc(3 * stride);
  near = heap.alloc(stride);
  distances = heap.alloc(stride);
  ranks = heap.alloc(stride);
  ties = heap.alloc(stride);
  ranked = heap.alloc(stride);
}

/** The candidates must hold every point within the root of `reach` of any query. Of equally near ones the earlier wins. */
export function fit(queryCount: i32, candidateCount: i32, reach: f64): void {
  // Scaled, so that no square overflows or vanishes in float32.
  const scale = reach > 0 ? 1 / Math.sqrt(reach) : 1;
  for (let axis: usize = 0; axis < 3; axis++) {
    const origin = load<f64>(queries + 8 * axis);
    const into = places + axis * stride;
    for (let index = 0; index < candidateCount; index++)
      store<f32>(into + 4 * index, f32((load<f64>(candidates + 24 * index + 8 * axis) - origin) * scale));
    v128.store(into + 4 * candidateCount, splat(Infinity));
  }
  for (let query = 0; query < queryCount; query++) {
    const count = sift(queries + 24 * query, candidateCount, scale);
    store<f64>(reaches + 8 * query, Infinity);
    if (count < size) continue;
    rank(count);
    const farthest = squaredDistance(queries + 24 * query, load<i32>(ranked + 4 * (size - 1)));
    if (farthest > reach) continue;
    store<f64>(reaches + 8 * query, farthest);
    fitPlane(query);
  }
}

/** For the last query, whose neighbours are the first candidates, from the nearest outwards. */
export function fitKnown(): void {
  for (let slot = 0; slot < size; slot++) store<i32>(ranked + 4 * slot, slot);
  fitPlane(MOST_QUERIES - 1);
}

function squaredDistance(query: usize, candidate: i32): f64 {
  const xy = f64x2.sub(v128.load(candidates + 24 * candidate), v128.load(query));
  const z = load<f64>(candidates + 24 * candidate, 16) - load<f64>(query, 16);
  const squares = f64x2.mul(xy, xy);
  return f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1) + z * z;
}

/** Fills `near` and `distances`, and counts them. */
function sift(query: usize, candidateCount: i32, scale: f64): i32 {
  const queryX = splat(f32((load<f64>(query) - load<f64>(queries)) * scale));
  const queryY = splat(f32((load<f64>(query, 8) - load<f64>(queries, 8)) * scale));
  const queryZ = splat(f32((load<f64>(query, 16) - load<f64>(queries, 16)) * scale));
  const step = stride;
  let count = 0;
  for (let first = 0; first < candidateCount; first += 64) {
    let areNear: u64 = 0;
    let bit: u64 = 0;
    let at = places + 4 * first;
    const end = places + 4 * min(candidateCount, first + 64);
    do {
      const x = sub(v128.load(at), queryX);
      const y = sub(v128.load(at + step), queryY);
      const z = sub(v128.load(at + 2 * step), queryZ);
      areNear |= u64(i32x4.bitmask(f32x4.le(dot3(x, y, z, x, y, z), splat(1.001)))) << bit;
      bit += 4;
      at += 16;
    } while (at < end);
    for (; areNear !== 0; areNear &= areNear - 1, count++) {
      const candidate = first + i32(ctz(areNear));
      store<i32>(near + 4 * count, candidate);
      store<f32>(distances + 4 * count, f32(squaredDistance(query, candidate) * scale * scale));
      store<i32>(ties + 4 * count, 0);
    }
  }
  return count;
}

/** Sorts `near` into `ranked`, by counting those that are nearer than each: more work than a sort, but no branches. */
function rank(count: i32): void {
  const first = distances;
  const end = first + 4 * count;
  for (let at = first; at < end; at += 32) {
    const some = v128.load(at);
    const others = v128.load(at, 16);
    let someRanks = i32x4.splat(0);
    let otherRanks = someRanks;
    let each = first;
    do {
      const distance = v128.load32_splat(each);
      someRanks = i32x4.sub(someRanks, f32x4.lt(distance, some));
      otherRanks = i32x4.sub(otherRanks, f32x4.lt(distance, others));
      each += 4;
    } while (each < end);
    v128.store(ranks + (at - first), someRanks);
    v128.store(ranks + (at - first), otherRanks, 16);
  }
  for (let index = 0; index < count; index++) {
    const least = load<i32>(ranks + 4 * index);
    const before = load<i32>(ties + 4 * least);
    store<i32>(ties + 4 * least, before + 1);
    store<i32>(ranked + 4 * (least + before), load<i32>(near + 4 * index));
  }
}

function fitPlane(query: i32): void {
  const origin = v128.load(queries + 24 * query);
  const height = v128.load64_splat(queries + 24 * query, 16);
  let sums = f64x2.splat(0);
  let heights = sums;
  let squares = sums;
  let byHeight = sums;
  let others = sums;
  for (let slot = 0; slot < size; slot++) {
    const neighbour = candidates + 24 * load<i32>(ranked + 4 * slot);
    const xy = f64x2.sub(v128.load(neighbour), origin);
    const zz = f64x2.sub(v128.load64_splat(neighbour, 16), height);
    sums = f64x2.add(sums, xy);
    heights = f64x2.add(heights, zz);
    squares = f64x2.add(squares, f64x2.mul(xy, xy));
    byHeight = f64x2.add(byHeight, f64x2.mul(xy, zz));
    others = f64x2.add(others, f64x2.mul(f64x2.shuffle(xy, zz, 0, 2), f64x2.shuffle(xy, zz, 1, 3)));
  }
  const each = 1 / f64(size);
  const x = f64x2.extract_lane(sums, 0) * each;
  const y = f64x2.extract_lane(sums, 1) * each;
  const z = f64x2.extract_lane(heights, 0) * each;
  const isPlane = principalAxes(
    f64x2.extract_lane(squares, 0) * each - x * x,
    f64x2.extract_lane(others, 0) * each - x * y,
    f64x2.extract_lane(byHeight, 0) * each - x * z,
    f64x2.extract_lane(squares, 1) * each - y * y,
    f64x2.extract_lane(byHeight, 1) * each - y * z,
    f64x2.extract_lane(others, 1) * each - z * z,
    NORMAL,
    VARIANCES,
  );
  const least = VARIANCES[0] > ROD_THICKNESS * VARIANCES[1] ? ROD : NARROW;
  store<u8>(shapes + query, isPlane ? (VARIANCES[1] < least * VARIANCES[2] ? LINE : PLANE) : NO_SHAPE);
  for (let axis = 0; axis < 3; axis++) store<f64>(normals + 24 * query + 8 * axis, NORMAL[axis]);
  let bits = 0;
  for (let link = 0; link < KEPT_NEIGHBOURS; link++) {
    const neighbour = load<i32>(ranked + 4 * (((link + 1) * size - 1) / KEPT_NEIGHBOURS));
    store<u32>(links + 4 * (KEPT_NEIGHBOURS * query + link), load<u32>(members + 4 * neighbour));
    bits |=
      i32(load<f64>(candidates + 24 * neighbour + 8 * upAxis) > load<f64>(queries + 24 * query + 8 * upAxis)) << link;
  }
  store<u8>(above + query, bits);
}
