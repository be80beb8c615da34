// The search of a solid that is kept as runs, which run-grid.ts describes.
import { lesser } from '../../parallel/lanes.as';

/** A search for the wall visits about this many rows each way before it looks closely round the best of them. */
const SEARCH_ROWS = 8;

let starts: usize;
let ends: usize;
let height: u32;
let layers: u32;
/** The nearest place so far: the square of its distance, and its row. */
let least: f64;
let bestY: i32;
let bestZ: i32;

export function setRuns(startsAt: usize, endsAt: usize, alongY: u32, alongZ: u32): void {
  starts = startsAt;
  ends = endsAt;
  height = alongY;
  layers = alongZ;
}

/** From `x` along a row to the nearest centre of a voxel outside. */
function roomInRow(x: f64, voxel: i32, y: u32, z: u32): f64 {
  if (y < height && z < layers) {
    const row = starts + ((y + height * z) << 2);
    const end = ends + load<usize>(row, 4) * 4;
    for (let at = ends + load<usize>(row) * 4; at < end && load<i32>(at) <= voxel; at += 8)
      if (voxel < load<i32>(at, 4)) return lesser(x - (load<i32>(at) as f64) + 1, (load<i32>(at, 4) as f64) - x);
  }
  return x - (voxel as f64);
}

function tryRow(x: f64, y: f64, z: f64, voxel: i32, j: i32, k: i32): void {
  const across = ((j as f64) - y) * ((j as f64) - y) + ((k as f64) - z) * ((k as f64) - z);
  if (across >= least) return;
  const along = roomInRow(x, voxel, j, k);
  if (across + along * along >= least) return;
  least = across + along * along;
  bestY = j;
  bestZ = k;
}

/** Tries the rows on ever larger squares round the best. */
function search(x: f64, y: f64, z: f64, step: i32, farthest: i32): void {
  const voxel = floor(x + 0.5) as i32;
  const fromY = bestY;
  const fromZ = bestZ;
  tryRow(x, y, z, voxel, fromY, fromZ);
  for (let reach = step; reach <= farthest && ((reach * (reach - 1)) as f64) + 0.25 < least; reach += step) {
    for (let i = -reach; i < reach; i += step) {
      inline.always(tryRow(x, y, z, voxel, fromY + i, fromZ - reach));
      inline.always(tryRow(x, y, z, voxel, fromY + reach, fromZ + i));
      inline.always(tryRow(x, y, z, voxel, fromY - i, fromZ + reach));
      inline.always(tryRow(x, y, z, voxel, fromY - reach, fromZ - i));
    }
  }
}

/** The distance from a point to the nearest centre of a voxel outside. `guess` need only be roughly that. */
export function clearanceAt(x: f64, y: f64, z: f64, guess: f64): f64 {
  const stride = max(1, ceil(guess / (SEARCH_ROWS as f64)) as i32);
  least = Infinity;
  bestY = floor(y + 0.5) as i32;
  bestZ = floor(z + 0.5) as i32;
  search(x, y, z, stride, i32.MAX_VALUE);
  if (stride > 1) search(x, y, z, 1, stride);
  return sqrt(least);
}
