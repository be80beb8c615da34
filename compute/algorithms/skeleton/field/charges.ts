import { FACES, neighbourhoodBits, STEPS } from '../neighbourhood.ts';
import type { SolidVoxels } from '../solid/volume.ts';

/**
 * A charge, or a group of them, is twelve floats: its centre and its size; the mean of its inward normals and how
 * much they differ; the mean square and the greatest distance of its charges from the centre; and the index of the
 * next group that is not part of it.
 */
export const CHARGE_FLOATS = 12;
export const SIZE = 3;
export const NORMAL = 4;
export const SOFTNESS = 7;
export const SPREAD = 8;
export const RADIUS = 9;
export const NEXT = 10;

/** A single charge fades out over this much of the cosine as it turns away, since normals of voxels are rough. */
const LEAST_SOFTNESS = 0.15;

const STEP_TABLE = Int8Array.from(STEPS.flat());
const SOBEL_WEIGHTS = Float32Array.from(STEPS, (step) => 2 ** -step.filter(Boolean).length);

function softnessOf(normalLength: number): number {
  return LEAST_SOFTNESS + Math.sqrt(Math.max(0, 1 - normalLength * normalLength));
}

/** One charge for each boundary voxel, on its open faces and as large as the surface that they stand for. */
export function boundaryCharges(volume: SolidVoxels): Float32Array {
  const boundary = volume.cells.filter((cell) => volume.depths[cell] === 1);
  const charges = new Float32Array(CHARGE_FLOATS * boundary.length);
  const normal = new Float64Array(3);
  for (let index = 0; index < boundary.length; index++) {
    const at = CHARGE_FLOATS * index;
    const solid = neighbourhoodBits(volume.mask, boundary[index], volume.offsets);
    normal.fill(0);
    for (let bit = 0; bit < 27; bit++) {
      if (((solid >> bit) & 1) === 0) continue;
      for (let axis = 0; axis < 3; axis++) normal[axis] += SOBEL_WEIGHTS[bit] * STEP_TABLE[3 * bit + axis];
    }
    const norm = Math.sqrt(normal[0] ** 2 + normal[1] ** 2 + normal[2] ** 2);
    let area = 0;
    for (let open = ~solid & FACES; open !== 0; open &= open - 1) {
      const bit = 31 - Math.clz32(open & -open);
      const axis = STEP_TABLE[3 * bit] ? 0 : STEP_TABLE[3 * bit + 1] ? 1 : 2;
      const fraction = norm > 0 ? Math.max(0.05, Math.abs(normal[axis]) / norm) : 1;
      area += fraction;
      charges[at + axis] += 0.5 * fraction * STEP_TABLE[3 * bit + axis];
    }
    const point = volume.pointOfCell(boundary[index]);
    for (let axis = 0; axis < 3; axis++) {
      charges[at + axis] = point[axis] + charges[at + axis] / area;
      charges[at + NORMAL + axis] = norm > 0 ? normal[axis] / norm : 0;
    }
    charges[at + SIZE] = area;
    charges[at + SOFTNESS] = softnessOf(norm > 0 ? 1 : 0);
  }
  return charges;
}

/** An octree in depth-first order, whose leaves are the charges. A group's first part comes right after it. */
export function groupCharges(charges: Float32Array): Float32Array {
  const count = charges.length / CHARGE_FLOATS;
  const order = Uint32Array.from({ length: count }, (_, index) => CHARGE_FLOATS * index);
  const tree = new Float32Array(2 * charges.length);
  let used = 0;

  /** Puts first the charges whose voxel has `bit` clear on the axis, and returns where the others start. */
  const split = (first: number, end: number, axis: number, bit: number): number => {
    let middle = first;
    for (let i = first; i < end; i++) {
      const charge = order[i];
      if ((charges[charge + axis] + 0.5) & bit) continue;
      order[i] = order[middle];
      order[middle++] = charge;
    }
    return middle;
  };
  const addParts = (first: number, end: number, axis: number, bit: number): void => {
    if (first === end) return;
    if (axis === 3) addGroup(first, end);
    else {
      const middle = split(first, end, axis, bit);
      addParts(first, middle, axis + 1, bit);
      addParts(middle, end, axis + 1, bit);
    }
  };
  const sums = new Float64Array(SPREAD);
  const addGroup = (first: number, end: number): void => {
    const at = CHARGE_FLOATS * used++;
    if (end - first === 1) for (let i = 0; i < SPREAD; i++) tree[at + i] = charges[order[first] + i];
    else {
      const members = order.subarray(first, end);
      summarize(charges, members, tree.subarray(at), sums);
      const bit = highestDifference(charges, members);
      if (bit > 0) addParts(first, end, 0, bit);
      else for (let i = first; i < end; i++) addGroup(i, i + 1);
    }
    tree[at + NEXT] = used;
  };
  addGroup(0, count);
  return tree.slice(0, CHARGE_FLOATS * used);
}

/** The highest bit in which the members' voxels differ, so that no group has only one part. */
function highestDifference(charges: Float32Array, members: Uint32Array): number {
  let differences = 0;
  for (let i = 1; i < members.length; i++) {
    for (let axis = 0; axis < 3; axis++)
      differences |= (charges[members[i] + axis] + 0.5) ^ (charges[members[0] + axis] + 0.5);
  }
  return differences === 0 ? 0 : 1 << (31 - Math.clz32(differences));
}

function summarize(charges: Float32Array, members: Uint32Array, group: Float32Array, sums: Float64Array): void {
  sums.fill(0);
  for (const at of members) {
    const size = charges[at + SIZE];
    sums[SIZE] += size;
    for (let axis = 0; axis < 3; axis++) {
      sums[axis] += size * charges[at + axis];
      sums[NORMAL + axis] += size * charges[at + NORMAL + axis];
    }
  }
  for (let i = 0; i < SOFTNESS; i++) group[i] = i === SIZE ? sums[SIZE] : sums[i] / sums[SIZE];
  let [spread, farthest] = [0, 0];
  for (const at of members) {
    const squared =
      (charges[at] - group[0]) ** 2 + (charges[at + 1] - group[1]) ** 2 + (charges[at + 2] - group[2]) ** 2;
    spread += charges[at + SIZE] * squared;
    farthest = Math.max(farthest, squared);
  }
  group[SOFTNESS] = softnessOf(Math.sqrt(group[NORMAL] ** 2 + group[NORMAL + 1] ** 2 + group[NORMAL + 2] ** 2));
  group[SPREAD] = spread / sums[SIZE];
  group[RADIUS] = Math.sqrt(farthest);
}
