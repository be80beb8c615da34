import { InputError } from '../../../core/errors.ts';
import type { Job } from '../../../core/job.ts';
import { bytesOf } from '../../../core/scalars.ts';
import { grouped } from '../../../core/wording.ts';
import type { Surface } from '../../../geometry/distance/closest-point.ts';
import { sequence } from '../../../geometry/records.ts';
import { gather } from '../../../geometry/reorder.ts';
import { defineLoop, parallelFor } from '../../../parallel/parallel-for.ts';
import { sharedArray, toShared } from '../../../parallel/shared-arrays.ts';
import { Bvh, NODE_WORDS } from '../../spatial/bvh.ts';
import {
  boxOfTriangle,
  type PairHierarchy,
  PairSearch,
  triangleBoxesOf,
  trianglesInBox,
} from '../../spatial/overlaps.ts';
import { ContactTest } from './contact-test.ts';

/** The hierarchy is cut into branches of at most so many triangles, or into about `BRANCHES` if that makes fewer. */
const BRANCH_TRIANGLES = 1024;
const BRANCHES = 1024;
/** What the exact cuts of one pair take, as measured. */
const BYTES_PER_PAIR = 3000;

interface Search {
  surface: Surface;
  hierarchy: PairHierarchy;
  triangleBoxes: Float32Array;
  isPlain: Uint8Array;
  branches: number[];
  /** Set to 1 for each triangle that meets another. */
  isMet: Uint8Array;
  /** How many more pairs may be listed. */
  room: Int32Array;
}

export interface Contacts {
  count: number;
  isMet: Uint8Array;
  /** Two triangles each, the lower first. Empty unless they were asked for. */
  pairs: number[];
}

/** Searches each branch against itself and every later one. */
export const contactsLoop = defineLoop('contacts', (args: Search) => {
  const { surface, hierarchy, triangleBoxes, isPlain, branches, isMet, room } = args;
  const { indices } = surface;
  const test = new ContactTest(surface);
  let found = { count: 0, pairs: [] as number[] };
  const search = new PairSearch(hierarchy, triangleBoxes, (low, high) => {
    for (let corner = 3 * low, at = 3 * high; corner < 3 * low + 3; corner++) {
      const vertex = indices[corner];
      if ((vertex === indices[at] || vertex === indices[at + 1] || vertex === indices[at + 2]) && isPlain[vertex])
        return;
    }
    if (!test.meets(low, high)) return;
    found.count++;
    isMet[low] = isMet[high] = 1;
    if (room[0] > 0 && Atomics.sub(room, 0, 1) > 0) found.pairs.push(low, high);
  });
  return (branch: number) => {
    found = { count: 0, pairs: [] };
    for (let other = branch; other < branches.length; other++) {
      search.push(branches[branch], branches[other]);
      while (search.resume());
    }
    return found;
  };
});

/**
 * The pairs of a welded surface's triangles that meet, as `ContactTest` has it, on all cores. The cost is linear in the
 * triangles and in the pairs whose boxes overlap. With `maxListed` it lists them, and refuses more than that.
 */
export async function findContacts(job: Job, given: Surface, maxListed = 0, built?: Bvh): Promise<Contacts> {
  const isMet = sharedArray(Uint8Array, given.indices.length / 3);
  if (isMet.length === 0) return { count: 0, isMet, pairs: [] };
  const stage = 'Finding self-intersections';
  await job.advance(stage, 0);
  const surface = { positions: toShared(given.positions), indices: toShared(given.indices) };
  const bvh = built ?? new Bvh(given);
  await job.advance(stage, 0.2);
  const { oriented } = bvh;
  const boxes = toShared(bvh.boxes);
  const search: Search = {
    surface,
    hierarchy: {
      boxes,
      links: new Uint32Array(boxes.buffer),
      order: toShared(bvh.order),
      oriented: oriented && { places: toShared(oriented.places), boxes: toShared(oriented.boxes) },
    },
    triangleBoxes: triangleBoxesOf(bvh, sharedArray(Float32Array, NODE_WORDS * isMet.length)),
    isPlain: new ContactTest(surface).plainFans(sharedArray(Uint8Array, given.positions.length / 3)),
    branches: branchesOf(bvh, 0, Math.max(BRANCH_TRIANGLES, isMet.length / BRANCHES)),
    isMet,
    room: sharedArray(Int32Array, 1).fill(maxListed),
  };
  const found = await parallelFor(job, contactsLoop, search.branches.length, search, {
    stage,
    progress: [0.4, 1],
    grain: 1,
  });
  const count = found.reduce((sum, branch) => sum + branch.count, 0);
  if (maxListed > 0 && count > maxListed)
    throw new InputError(
      `${grouped(count)} pairs of triangles cross, and the memory budget has room for ${grouped(maxListed)}`,
    );
  return { count, isMet, pairs: found.flatMap(({ pairs }) => pairs) };
}

/** The most pairs that the memory budget lets a caller list and work on. */
export function maxPairsOf(job: Job): number {
  return Math.floor(job.memoryBudget / BYTES_PER_PAIR);
}

/** The pairs that meet among some triangles and those near them. */
export async function contactsNear(
  job: Job,
  surface: Surface,
  triangles: number[],
  maxPairs: number,
  bvh = new Bvh(surface),
): Promise<number[]> {
  const isNear = new Uint8Array(surface.indices.length / 3);
  if (8 * triangles.length > isNear.length) return (await findContacts(job, surface, maxPairs, bvh)).pairs;
  const box = new Float32Array(NODE_WORDS);
  for (const triangle of triangles) {
    const found: number[] = [];
    boxOfTriangle(surface, triangle, box, 0);
    trianglesInBox(bvh, box, found);
    for (const other of found) isNear[other] = 1;
  }
  const near = sequence(isNear.length).filter((triangle) => isNear[triangle]);
  const indices = new Uint32Array(gather(bytesOf(surface.indices), 12, near).buffer);
  const { pairs } = await findContacts(job, { positions: surface.positions, indices }, maxPairs);
  return pairs.map((place) => near[place]);
}

/** The first words of the highest nodes under `node` that hold at most `size` triangles. */
function branchesOf(bvh: Bvh, node: number, size: number): number[] {
  const [first, end] = [0, 1].map((side) => {
    let leaf = node;
    for (let child = bvh.childOf(leaf); child !== undefined; child = bvh.childOf(leaf)) leaf = child + side;
    return bvh.runOf(leaf)[side];
  });
  const child = end - first > size ? bvh.childOf(node) : undefined;
  return child === undefined ? [NODE_WORDS * node] : [child, child + 1].flatMap((at) => branchesOf(bvh, at, size));
}
