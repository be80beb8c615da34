// Point pair features with Hough voting (Drost, Ulrich, Navab and Ilic, 2010). Unlike histograms of normals they tell
// apart the flat faces of a machined part. These take no account of a normal's sign, which a scan may not know.
import type { Job } from '../../core/job.ts';
import { type Rotation, transposed } from '../../geometry/camera.ts';
import { aboutPivot, followedBy, rotationOfDegrees, type Similarity } from '../../geometry/motion/similarity.ts';
import { cross, normalize, scale, type Vec3, vectorAt } from '../../geometry/vector.ts';
import { defineLoop, parallelFor } from '../../parallel/parallel-for.ts';
import { sharedArray } from '../../parallel/shared-arrays.ts';
import { PointTree, Within } from '../spatial/point-tree.ts';
import type { Keypoints } from './keypoints.ts';

/** In cells. Pairs are short, so that many lie wholly in a narrow overlap. */
const [SHORTEST, LONGEST] = [1.5, 8];
/** Bins on each side of zero: for the second point's height, and for each tilt of its normal. */
const [HEIGHT_BINS, TILT_BINS] = [8, 4];
const [HEIGHTS, TILTS] = [2 * HEIGHT_BINS + 1, 2 * TILT_BINS + 1];
const KEYS = (LONGEST + 1) * HEIGHTS * TILTS * TILTS;
/** A bearing is a byte, and votes are counted in bins of eight. */
const TURNS = 32;
/** A feature that more pairs have says little, and only so many of them get its vote. */
const MOST_VOTES = 200;
/** One in this many of the target's keypoints looks for its place in the source. */
const VOTER_STRIDE = 4;

/** The widths of the bins. */
interface Steps {
  height: number;
  tilt: number;
}

/** The source's pairs by key. An entry is its first point times 256, plus the bearing of its second. */
interface Table {
  starts: Uint32Array;
  entries: Uint32Array;
}

export interface Proposal {
  motion: Similarity;
  /** The place in the source round which it fits. */
  anchor: Vec3;
  votes: number;
}

/** Two axes across a keypoint's normal, and the normal. */
function axesAt({ normals }: Keypoints, index: number): Rotation {
  const normal = vectorAt(normals, index);
  const across = normalize(cross(normal, Math.abs(normal[0]) < 0.6 ? [1, 0, 0] : [0, 1, 0]));
  return [across, cross(normal, across), normal];
}

/** The features of the pairs that start at one keypoint. */
class Pairs {
  count = 0;
  readonly keys: Int32Array;
  /** As the keys would be if the first normal were turned round. */
  readonly turnedKeys: Int32Array;
  readonly bearings: Uint8Array;
  /** Over every pair so far: their number, and the sums of their squared heights and tilts. */
  readonly sums = new Float64Array(3);
  private readonly tree: PointTree;
  private readonly within = new Within();

  constructor(
    private readonly keypoints: Keypoints,
    private readonly steps: Steps,
  ) {
    const { length } = keypoints.roughnesses;
    this.tree = new PointTree(keypoints.tree);
    [this.keys, this.turnedKeys, this.bearings] = [
      new Int32Array(length),
      new Int32Array(length),
      new Uint8Array(length),
    ];
  }

  find(first: number): void {
    const { tree, within, keys, turnedKeys, bearings, sums } = this;
    const { normals } = this.keypoints;
    const { points } = tree;
    const [[ux, uy, uz], [vx, vy, vz], [nx, ny, nz]] = axesAt(this.keypoints, first);
    const [x0, y0, z0] = vectorAt(points, first);
    const [perHeight, perTilt] = [1 / this.steps.height, 1 / this.steps.tilt];
    tree.searchWithin(x0, y0, z0, LONGEST, within);
    let count = 0;
    for (let i = 0; i < within.count; i++) {
      const at = 3 * within.indices[i];
      const dx = points[at] - x0;
      const dy = points[at + 1] - y0;
      const dz = points[at + 2] - z0;
      const u = dx * ux + dy * uy + dz * uz;
      const v = dx * vx + dy * vy + dz * vz;
      const reach = Math.sqrt(u * u + v * v);
      if (reach < SHORTEST) continue;
      const height = dx * nx + dy * ny + dz * nz;
      const factor = (normals[at] * nx + normals[at + 1] * ny + normals[at + 2] * nz < 0 ? -1 : 1) / reach;
      const a = factor * (normals[at] * ux + normals[at + 1] * uy + normals[at + 2] * uz);
      const b = factor * (normals[at] * vx + normals[at + 1] * vy + normals[at + 2] * vz);
      const outward = a * u + b * v;
      sums[0]++;
      sums[1] += height * height;
      sums[2] += outward * outward;
      const heightBin = binOf(height * perHeight, HEIGHT_BINS);
      const outwardBin = binOf(outward * perTilt, TILT_BINS);
      const sidewaysBin = binOf((b * u - a * v) * perTilt, TILT_BINS);
      // Two points of one plane fit anywhere in any other.
      if ((heightBin | outwardBin | sidewaysBin) === 0) continue;
      const middle =
        ((((reach + 0.5) | 0) * TILTS + TILT_BINS + sidewaysBin) * HEIGHTS + HEIGHT_BINS) * TILTS + TILT_BINS;
      keys[count] = middle + heightBin * TILTS + outwardBin;
      turnedKeys[count] = middle - heightBin * TILTS - outwardBin;
      bearings[count++] = (Math.atan2(v, u) * (128 / Math.PI) + 256.5) | 0;
    }
    this.count = count;
  }
}

function binOf(value: number, most: number): number {
  return ((Math.max(-most, Math.min(most, value)) + most + 0.5) | 0) - most;
}

/** Gentle shapes, such as rolling ground, get finer bins. */
function stepsFor(source: Keypoints): Steps {
  const pairs = new Pairs(source, { height: 1, tilt: 1 });
  for (let first = 0; first < source.roughnesses.length; first += 32) pairs.find(first);
  const [height, tilt] = [1, 2].map((sum) => Math.sqrt(pairs.sums[sum] / pairs.sums[0]) || 0);
  return { height: Math.max(0.1, Math.min(1, height / 2)), tilt: Math.max(0.03, Math.min(0.25, tilt / 2)) };
}

function tableOf(source: Keypoints, steps: Steps): Table {
  const pairs = new Pairs(source, steps);
  const ends = sharedArray(Uint32Array, KEYS + 2);
  const lists = Array.from(source.roughnesses, (_, first) => {
    pairs.find(first);
    for (let i = 0; i < pairs.count; i++) ends[pairs.keys[i] + 2]++;
    return { keys: pairs.keys.slice(0, pairs.count), bearings: pairs.bearings.slice(0, pairs.count) };
  });
  for (let key = 2; key < ends.length; key++) ends[key] += ends[key - 1];
  const entries = sharedArray(Uint32Array, ends[KEYS + 1]);
  lists.forEach(({ keys, bearings }, first) => {
    for (let i = 0; i < keys.length; i++) entries[ends[keys[i] + 1]++] = 256 * first + bearings[i];
  });
  return { starts: ends, entries };
}

/** Counts votes for each source point and turn about its normal. */
class Ballot {
  readonly votes: Uint16Array;
  /** For each key, a bit for each bin of bearings that has voted. */
  private readonly hasVoted = new Int32Array(KEYS);

  constructor(
    private readonly table: Table,
    sourceCount: number,
  ) {
    this.votes = new Uint16Array(TURNS * sourceCount);
  }

  /** Returns the winner's place in `votes`. */
  hold(pairs: Pairs, side: number): number {
    const { votes, hasVoted } = this;
    const { starts, entries } = this.table;
    const keys = side > 0 ? pairs.keys : pairs.turnedKeys;
    votes.fill(0);
    hasVoted.fill(0);
    let winner = 0;
    let most = 0;
    for (let i = 0; i < pairs.count; i++) {
      const key = keys[i];
      const bearing = (side * pairs.bearings[i]) & 255;
      if (hasVoted[key] & (1 << (bearing >> 3))) continue;
      hasVoted[key] |= 1 << (bearing >> 3);
      const end = starts[key + 1] | 0;
      const stride = 1 + (((end - starts[key]) / MOST_VOTES) | 0);
      for (let at = (starts[key] | 0) + (i % stride); at < end; at += stride) {
        const entry = entries[at] | 0;
        const slot = TURNS * (entry >> 8) + (((bearing - entry) & 255) >> 3);
        if (++votes[slot] <= most) continue;
        most = votes[slot];
        winner = slot;
      }
    }
    return winner;
  }
}

export const voteForPoses = defineLoop(
  'pair-features',
  ({ source, target, steps, table }: { source: Keypoints; target: Keypoints; steps: Steps; table: Table }) => {
    const [pairs, ballot] = [new Pairs(target, steps), new Ballot(table, source.roughnesses.length)];
    return (first, end) => {
      const proposals: Proposal[] = [];
      for (let voter = VOTER_STRIDE * first; voter < VOTER_STRIDE * end; voter += VOTER_STRIDE) {
        pairs.find(voter);
        const [across, along, normal] = axesAt(target, voter);
        for (const side of [1, -1]) {
          const winner = ballot.hold(pairs, side);
          if (ballot.votes[winner] === 0) continue;
          const match = Math.floor(winner / TURNS);
          const anchor = vectorAt(source.tree.points, match);
          const turn = rotationOfDegrees([0, 0, (((winner % TURNS) + 0.5) * 360) / TURNS]);
          const outOfTarget = transposed([across, scale(along, side), scale(normal, side)]);
          const motion = [
            aboutPivot(axesAt(source, match), 1, anchor, [0, 0, 0]),
            aboutPivot(turn, 1, [0, 0, 0], [0, 0, 0]),
            aboutPivot(outOfTarget, 1, [0, 0, 0], vectorAt(target.tree.points, voter)),
          ].reduce(followedBy);
          proposals.push({ motion, anchor, votes: ballot.votes[winner] });
        }
      }
      return proposals;
    };
  },
);

/** Rough motions that take part of the source on to the target, with the most votes first. Time is linear in each. */
export async function proposePoses(job: Job, source: Keypoints, target: Keypoints): Promise<Proposal[]> {
  const steps = stepsFor(source);
  const args = { source, target, steps, table: tableOf(source, steps) };
  const voters = Math.ceil(target.roughnesses.length / VOTER_STRIDE);
  const runs = await parallelFor(job, voteForPoses, voters, args, { stage: 'Matching features', grain: 16 });
  return runs.flat().sort((a, b) => b.votes - a.votes);
}
