// The boundary's charges and their octree, which charges.ts describes.
import { add, highs, mul, splat, sub } from '../../../parallel/lanes.as';
import { dot, length, vector, withW, wOf } from '../../../parallel/vectors.as.ts';
import { FACES } from '../neighbourhood.as';
import { voxelsOfBlock } from '../solid/depth.as';
import { height, layers, plane, solidAround, squareOf, width } from '../solid/grid.as';
import { scaled } from '../vectors.as';

export const CHARGE_BYTES = 32;
export const NODE_BYTES = 48;
/** A single charge fades out over this much of the cosine as it turns away, since normals of voxels are rough. */
const LEAST_SOFTNESS: f32 = 0.15;

let nextCharge: usize;
let nodes: usize;
let nodeCount: i32;

/** The Sobel filter's sum over one side of a neighbourhood: its face, and the edges and corners round that. */
function weightOf(solid: i32, side: i32): f32 {
  const bits = solid & side;
  const edges = 0x2aa8aaa;
  return (popcnt(bits) + popcnt(bits & edges) + 3 * popcnt(bits & FACES)) as f32;
}

/** A node waits on the stack with its plain mean normal, which its group needs. */
function copyFinished(to: usize, from: usize, bytes: usize): void {
  const normal = v128.load(from, 16);
  const softness = LEAST_SOFTNESS + sqrt(max<f32>(0, 1 - dot(normal, normal)));
  v128.store(to, v128.load(from));
  v128.store(to, scaled(normal, 0.5 / softness), 16);
  if (bytes === NODE_BYTES) v128.store(to, v128.load(from, 32), 32);
}

function faceBit(solid: i32, bit: i32): f32 {
  return ((~solid >> bit) & 1) as f32;
}

/** One charge for a boundary voxel, on its open faces and as large as the surface that they stand for. */
function addCharge(x: i32, y: i32, z: i32, to: usize): void {
  const solid = solidAround(x + width * y + plane * z);
  const slope = vector(
    weightOf(solid, 0x4924924) - weightOf(solid, 0x1249249),
    weightOf(solid, 0x70381c0) - weightOf(solid, 0x1c0e07),
    weightOf(solid, 0x7fc0000) - weightOf(solid, 0x1ff),
  );
  const norm = length(slope);
  const normal = norm > 0 ? scaled(slope, 1 / norm) : slope;
  const fractions = norm > 0 ? highs(f32x4.abs(normal), splat(0.05)) : splat(1);
  const low = vector(faceBit(solid, 12), faceBit(solid, 10), faceBit(solid, 4));
  const high = vector(faceBit(solid, 14), faceBit(solid, 16), faceBit(solid, 22));
  const area = dot(fractions, add(low, high));
  const shift = scaled(mul(fractions, sub(high, low)), 0.5 / area);
  v128.store(to, withW(add(vector(x as f32, y as f32, z as f32), shift), area));
  v128.store(to, normal, 16);
  v128.store(to, splat(0), 32);
  copyFinished(nextCharge, to, CHARGE_BYTES);
  nextCharge += CHARGE_BYTES;
}

/** Moves the nodes from `first` up to `end` on the stack into the tree, and leaves their group in the first's place. */
function addGroup(first: usize, end: usize, firstCharge: usize): void {
  const origin = v128.load(first);
  const parts = (nodeCount << 4) + ((end - first) as i32) / NODE_BYTES;
  let size: f32 = 0;
  let moment = splat(0);
  let normal = splat(0);
  for (let at = first; at < end; at += NODE_BYTES) {
    const body = v128.load(at);
    size += wOf(body);
    moment = add(moment, scaled(sub(body, origin), wOf(body)));
    normal = add(normal, scaled(v128.load(at, 16), wOf(body)));
    copyFinished(nodes + NODE_BYTES * nodeCount++, at, NODE_BYTES);
  }
  const centre = add(origin, scaled(moment, 1 / size));
  let spread: f32 = 0;
  let farthest: f32 = 0;
  for (let at = firstCharge; at < nextCharge; at += CHARGE_BYTES) {
    const away = sub(v128.load(at), centre);
    const squared = dot(away, away);
    spread += load<f32>(at, 12) * squared;
    if (squared > farthest) farthest = squared;
  }
  v128.store(first, withW(centre, size));
  v128.store(first, scaled(normal, 1 / size), 16);
  v128.store(first, i32x4.replace_lane(vector(spread / size, sqrt(farthest), 0), 2, parts), 32);
}

/** Puts the node of a cube's charges at `to` on the stack, if it has any. */
function addCube(x: i32, y: i32, z: i32, side: i32, to: usize): bool {
  if (x >= width || y >= height || z >= layers) return false;
  if (side === 4 && voxelsOfBlock(x + width * y + plane * z, 1) === 0) return false;
  const firstCharge = nextCharge;
  const half = side >> 1;
  let end = to;
  for (let octant = 0; octant < 8; octant++) {
    const i = x + half * (octant & 1);
    const j = y + half * ((octant >> 1) & 1);
    const k = z + half * (octant >> 2);
    if (half > 1 ? !addCube(i, j, k, half, end) : squareOf(i + width * j + plane * k) !== 1) continue;
    if (half === 1) addCharge(i, j, k, end);
    end += NODE_BYTES;
  }
  if (end > to + NODE_BYTES) addGroup(to, end, firstCharge);
  return end > to;
}

/** Fills in the charges and the octree, whose root comes first, and returns the count of its nodes. */
export function placeCharges(charges: usize, tree: usize, stack: usize): i32 {
  nextCharge = charges;
  nodes = tree;
  nodeCount = 1;
  addCube(0, 0, 0, 1 << (32 - clz(max(width, max(height, layers)) - 1)), stack);
  copyFinished(tree, stack, NODE_BYTES);
  return nodeCount;
}
