// The exact distance transform, eight voxels at a time, and what is measured in it. No grid within the limits is over 255
// deep, so a squared depth fits 16 bits.
import { add, highs, mad, splat, sub, where } from '../../../parallel/lanes.as';
import { length, vector, xOf, yOf, zOf } from '../../../parallel/vectors.as.ts';
import { rounded, scaled } from '../vectors.as';
import {
  cellAt,
  cells,
  cellsAt,
  depthOf,
  height,
  layers,
  mask,
  plane,
  pointOf,
  setWord,
  slots,
  squareOf,
  squares,
  width,
} from './grid.as';

/** Gives a plane its distances along z from the side of the plane `z + step`, unless the other side was nearer. */
export function measureAlongZ(z: i32, step: i32): void {
  for (let cell = z * plane, end = cell + plane; cell < end; cell += 8) {
    if (load<u64>(mask + cell) === 0) continue;
    const at = squares + 2 * cell;
    const most = step < 0 ? i16x8.mul(v128.load8x8_u(mask + cell), i16x8.splat(255)) : v128.load(at);
    v128.store(at, i16x8.min_u(most, i16x8.add(v128.load(at + 2 * step * plane), i16x8.splat(1))));
  }
}

/** The least of the values along a line, each plus its squared distance. The empty margin ends the search. */
function leastAlong(at: usize, stride: usize): v128 {
  let least = v128.load(at);
  for (let gap = 1, reach = stride; gap < 256; gap++, reach += stride) {
    const square = i16x8.splat((gap * gap) as i16);
    if (!v128.any_true(i16x8.sub_sat_u(least, square))) break;
    least = i16x8.min_u(least, i16x8.add_sat_u(i16x8.min_u(v128.load(at - reach), v128.load(at + reach)), square));
  }
  return least;
}

function rootsOf(squared: v128): v128 {
  return rounded(f32x4.floor(f32x4.sqrt(f32x4.convert_i32x4_s(squared))));
}

/** Turns a plane's distances along z into squared depths, and its mask into the clearance. `scratch` is a plane's size. */
export function measureInPlane(z: i32, scratch: usize): void {
  const solid = mask + z * plane;
  const own = squares + 2 * z * plane;
  for (let cell = 0; cell < plane; cell += 8) {
    const at = own + 2 * cell;
    if (load<u64>(solid + cell) !== 0) v128.store(at, i16x8.mul(v128.load(at), v128.load(at)));
  }
  for (let cell = 0; cell < plane; cell += 8)
    v128.store(
      scratch + 2 * cell,
      load<u64>(solid + cell) === 0 ? i16x8.splat(0) : leastAlong(own + 2 * cell, 2 * width),
    );
  for (let cell = 0; cell < plane; cell += 8) {
    if (load<u64>(solid + cell) === 0) continue;
    const least = leastAlong(scratch + 2 * cell, 2);
    v128.store(own + 2 * cell, least);
    const roots = i16x8.narrow_i32x4_u(
      rootsOf(i32x4.extend_low_i16x8_u(least)),
      rootsOf(i32x4.extend_high_i16x8_u(least)),
    );
    v128.store64_lane(solid + cell, i8x16.narrow_i16x8_u(roots, roots), 0);
  }
}

/** The voxels of the block at a cell whose clearance is from 1 to `most`, as bit `x + 4 y + 16 z`. */
export function voxelsOfBlock(corner: i32, most: u8): u64 {
  let bits: u64 = 0;
  for (let z = 0, at = mask + corner; z < 4; z++, at += plane) {
    const rows = i32x4(load<i32>(at), load<i32>(at + width), load<i32>(at + 2 * width), load<i32>(at + 3 * width));
    const chosen = i8x16.lt_u(i8x16.sub(rows, i8x16.splat(1)), i8x16.splat(most));
    bits |= (i8x16.bitmask(chosen) as u64) << (16 * z);
  }
  return bits;
}

/** Adds the layer of blocks at z to the `count` before it, gives their voxels slots, and returns the new count. */
export function listBlocks(z: i32, blocks: usize, count: i32): i32 {
  let slot = count === 0 ? 0 : load<i32>(blocks + 12 * count - 12) + load<i32>(blocks + 12 * count - 8);
  for (let y = 0; y < height; y += 4) {
    for (let corner = z * plane + y * width, end = corner + width; corner < end; corner += 4) {
      const first = slot;
      let eye = 0;
      let deepest = 0;
      for (let bits = voxelsOfBlock(corner, 255); bits !== 0; bits &= bits - 1) {
        const bit = ctz(bits) as i32;
        const cell = corner + (bit & 3) + width * ((bit >> 2) & 3) + plane * (bit >> 4);
        setWord(cells, slot++, cell);
        setWord(slots, cell, slot);
        eye = select(cell, eye, squareOf(cell) > deepest);
        deepest = max(deepest, squareOf(cell));
      }
      if (slot === first) continue;
      setWord(blocks, 3 * count, first);
      setWord(blocks, 3 * count + 1, slot - first);
      setWord(blocks, 3 * count++ + 2, eye);
    }
  }
  return count;
}

/** How far each of four rays from a point inside goes before it leaves the solid, or `limit` if that is less. */
export function reaches(from: v128, alongX: v128, alongY: v128, alongZ: v128, limit: f32): v128 {
  const start = add(from, splat(0.5));
  let t = splat(0);
  for (let going = f32x4.lt(t, splat(limit)); v128.any_true(going); ) {
    const x = rounded(f32x4.floor(mad(alongX, t, splat(xOf(start)))));
    const y = rounded(f32x4.floor(mad(alongY, t, splat(yOf(start)))));
    const z = rounded(f32x4.floor(mad(alongZ, t, splat(zOf(start)))));
    const cell = v128.and(cellsAt(x, y, z), going);
    const squared = i32x4(
      squareOf(i32x4.extract_lane(cell, 0)),
      squareOf(i32x4.extract_lane(cell, 1)),
      squareOf(i32x4.extract_lane(cell, 2)),
      squareOf(i32x4.extract_lane(cell, 3)),
    );
    going = v128.andnot(going, i32x4.eq(squared, splat(0)));
    t = add(t, v128.and(going, highs(splat(0.5), sub(f32x4.sqrt(f32x4.convert_i32x4_s(squared)), splat(1.5)))));
    going = v128.and(going, f32x4.lt(t, splat(limit)));
  }
  return where(f32x4.lt(t, splat(limit)), highs(splat(0), sub(t, splat(0.25))), splat(limit));
}

export function reach(from: v128, direction: v128, limit: f32): f32 {
  return xOf(reaches(from, splat(xOf(direction)), splat(yOf(direction)), splat(zOf(direction)), limit));
}

function emptyBits(at: usize): i32 {
  return i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(0)));
}

export function sees(fromX: f32, fromY: f32, fromZ: f32, x: f32, y: f32, z: f32): bool {
  const from = vector(fromX, fromY, fromZ);
  const way = sub(vector(x, y, z), from);
  const distance = length(way);
  return distance === 0 || reach(from, scaled(way, 1 / distance), distance) === distance;
}

/** The exact distance from any point inside to the nearest centre of a voxel outside. */
export function radiusAt(atX: f32, atY: f32, atZ: f32): f32 {
  const point = vector(atX, atY, atZ);
  const cell = cellAt(point);
  const slack = length(sub(point, pointOf(cell))) + 1e-3;
  const inner = max<f32>(0, depthOf(cell) - slack);
  const outer = depthOf(cell) + slack;
  let least = outer * outer;
  for (let z = max<f32>(0, ceil(atZ - outer)); z <= atZ + outer && z < (layers as f32); z++) {
    for (let y = max<f32>(0, ceil(atY - outer)); y <= atY + outer && y < (height as f32); y++) {
      const across = (y - atY) * (y - atY) + (z - atZ) * (z - atZ);
      if (across >= least) continue;
      const clear = sqrt(max<f32>(0, inner * inner - across));
      const line = mask + width * (y as i32) + plane * (z as i32);
      // The first empty voxel each way, of the sixteen beyond what is known to be clear, or of sixteen more.
      const span = sqrt(least - across);
      for (let skipped = clear; skipped < span; skipped += 16) {
        const high = ceil(atX + skipped);
        const low = floor(atX - skipped);
        const after = high - atX + (ctz(emptyBits(line + (high as i32)) | (1 << 31)) as f32);
        const before = atX - low + (clz((emptyBits(line + (low as i32) - 15) << 16) | 1) as f32);
        const gap = select<f32>(after, before, after < before);
        if (gap < skipped + 17 && across + gap * gap < least) least = across + gap * gap;
      }
    }
  }
  return sqrt(least);
}
