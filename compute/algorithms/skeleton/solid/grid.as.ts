// The arrays of a solid, which volume.ts describes.
import { add, splat } from '../../../parallel/lanes.as';
import { vector } from '../../../parallel/vectors.as.ts';
import { nineAround, setBits } from '../neighbourhood.as';
import { rounded } from '../vectors.as';

export let width: i32;
export let height: i32;
export let layers: i32;
export let plane: i32;
/** Zeros and ones until the depth is measured, and then the clearance. */
export let mask: usize;
export let offsets: usize;
export let squares: usize;
export let slots: usize;
export let cells: usize;
/** Where vectors are left for the host. */
export let answer: usize;

export function setGrid(x: i32, y: i32, z: i32, maskAt: usize, offsetsAt: usize): void {
  width = x;
  height = y;
  layers = z;
  plane = x * y;
  mask = maskAt;
  offsets = offsetsAt;
}

export function setVolume(squaresAt: usize, slotsAt: usize, cellsAt: usize, answerAt: usize): void {
  squares = squaresAt;
  slots = slotsAt;
  cells = cellsAt;
  answer = answerAt;
}

export function wordAt(array: usize, index: i32): i32 {
  return load<i32>(array + ((index as usize) << 2));
}

export function setWord(array: usize, index: i32, value: i32): void {
  store<i32>(array + ((index as usize) << 2), value);
}

/** -1 outside. */
export function slotOf(cell: i32): i32 {
  return wordAt(slots, cell) - 1;
}

export function squareOf(cell: i32): i32 {
  return load<u16>(squares + 2 * cell);
}

export function depthOf(cell: i32): f32 {
  return sqrt(squareOf(cell) as f32);
}

export function pointOf(cell: i32): v128 {
  const line = (cell as u32) / (width as u32);
  const z = line / (height as u32);
  return vector((cell - (line as i32) * width) as f32, (line - z * height) as i32 as f32, z as i32 as f32);
}

/** A point on a face is in the higher voxel, whatever its parity. */
export function cellAt(point: v128): i32 {
  const at = rounded(f32x4.floor(add(point, splat(0.5))));
  return i32x4.extract_lane(at, 0) + width * i32x4.extract_lane(at, 1) + plane * i32x4.extract_lane(at, 2);
}

/** Of four voxels, given by axis in integers. */
export function cellsAt(x: v128, y: v128, z: v128): v128 {
  return i32x4.add(i32x4.add(x, i32x4.mul(y, i32x4.splat(width))), i32x4.mul(z, i32x4.splat(plane)));
}

export function depthAt(point: v128): f32 {
  return depthOf(cellAt(point));
}

export function solidAround(cell: i32): i32 {
  const at = mask + cell;
  return setBits(nineAround(at - plane, width), nineAround(at, width), nineAround(at + plane, width));
}
