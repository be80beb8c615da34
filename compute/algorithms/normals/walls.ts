import { bytesOf } from '../../core/scalars.ts';
import type { Store } from '../../core/store.ts';
import { CHUNK_POINTS, type Chunk, type CloudData } from '../../geometry/cloud/cloud.ts';
import { SignedSets } from './signed-sets.ts';

/** How many of its neighbours a wall's point is compared with. */
const LINKS = 6;
/** Least cosines between normals that are joined. Flat stretches go first, so that clutter cannot split a wall. */
const LIKENESSES = [0.95, 0.75];
/** A closed shape's top and bottom disagree, since both face up. The top is the one that faces outwards. */
const WEIGHT_FROM_ABOVE = 2;

/**
 * Gives one side to each wall, whose normals "up" does not decide. Neighbouring points with like normals are joined
 * into walls, and the normals along a wall's edges, which blend it with a roof or the ground, vote for its side.
 * Chunks are added in order; only the walls that reach from one chunk into another stay in memory.
 */
export class Walls {
  /** For the chunk in hand: 1 for a wall's point; its neighbours' places in the cloud; a bit for each that is above. */
  private readonly isWall = new Uint8Array(CHUNK_POINTS);
  private readonly links = new Uint32Array(LINKS * CHUNK_POINTS);
  private readonly above = new Uint8Array(CHUNK_POINTS);
  private readonly open = new SignedSets();
  private readonly openChunks = new Set<Chunk>();

  /** `labelsBlob` is empty, and gets an int32 for each point: one more than its open wall's number, or zero. */
  constructor(
    private readonly store: Store,
    private readonly cloud: CloudData,
    private readonly upAxis: number,
    private readonly normalsBlob: string,
    private readonly labelsBlob: string,
  ) {}

  /** Marks point `index` of the chunk in hand as a wall's, with its neighbourhood from the nearest outwards. */
  mark(index: number, offsets: Float64Array, members: Uint32Array): void {
    let above = 0;
    for (let link = 0; link < LINKS; link++) {
      const slot = Math.ceil(((link + 1) * members.length) / LINKS) - 1;
      this.links[LINKS * index + link] = members[slot];
      if (offsets[3 * slot + this.upAxis] > 0) above |= 1 << link;
    }
    this.isWall[index] = 1;
    this.above[index] = above;
  }

  unmark(index: number): void {
    this.isWall[index] = 0;
  }

  /** Turns the marked normals of a chunk. Those of earlier chunks must be in the blob. */
  async addChunk(chunk: Chunk, normals: Float32Array): Promise<void> {
    if (!this.isWall.includes(1)) return;
    const sets = new SignedSets(chunk.count);
    const outward = this.joinWithin(chunk, normals, sets);
    const labels = new Int32Array(chunk.count);
    for (const link of outward) {
      const root = sets.rootOf(Math.floor(link / LINKS));
      labels[root] ||= 1 + this.open.add(Math.abs(sets.votes[root]));
    }
    for (let i = 0; i < chunk.count; i++) {
      if (!this.isWall[i]) continue;
      labels[i] = labels[sets.rootOf(i)];
      if (sets.sideOf(i) < 0) flip(normals, i);
    }
    if (outward.length > 0) {
      this.openChunks.add(chunk);
      await this.store.write(this.labelsBlob, 4 * chunk.first, bytesOf(labels));
      await this.joinToEarlier(chunk, outward, normals, labels);
    }
    this.isWall.fill(0);
  }

  /** Turns the normals of a chunk's open walls, once every chunk is added. False if it has none. */
  async settle(chunk: Chunk, normals: Float32Array): Promise<boolean> {
    const labels = await this.labelsOf(chunk);
    if (!labels) return false;
    for (let i = 0; i < labels.length; i++) if (labels[i] > 0 && this.open.sideOf(labels[i] - 1) < 0) flip(normals, i);
    return true;
  }

  /** Returns the links that lead out of the chunk. */
  private joinWithin({ first, count }: Chunk, normals: Float32Array, sets: SignedSets): number[] {
    const { links, isWall } = this;
    const [outward, weak]: number[][] = [[], []];
    for (let i = 0; i < count; i++) {
      if (!isWall[i]) continue;
      let vote = normals[3 * i + this.upAxis];
      for (let link = LINKS * i; link < LINKS * (i + 1); link++) {
        const j = links[link] - first;
        if (j < 0 || j >= count) {
          outward.push(link);
          continue;
        }
        const cosine = cosineOf(normals, i, normals, j);
        if (!isWall[j]) vote += cosine * this.weightOf(link);
        else if (Math.abs(cosine) > LIKENESSES[0]) sets.join(i, j, cosine);
        else if (Math.abs(cosine) > LIKENESSES[1]) weak.push(link);
      }
      sets.vote(i, vote);
    }
    for (const link of weak) {
      const [i, j] = [Math.floor(link / LINKS), links[link] - first];
      sets.join(i, j, cosineOf(normals, i, normals, j));
    }
    return outward;
  }

  private async joinToEarlier(
    chunk: Chunk,
    outward: number[],
    normals: Float32Array,
    labels: Int32Array,
  ): Promise<void> {
    const { links, open } = this;
    const earlier = outward.filter((link) => links[link] < chunk.first).sort((a, b) => links[a] - links[b]);
    const joins: [wall: number, other: number, cosine: number][] = [];
    let at = 0;
    for (const other of this.cloud.chunks) {
      if (at === earlier.length) break;
      const end = other.first + other.count;
      if (links[earlier[at]] >= end) continue;
      const otherNormals = new Float32Array(3 * other.count);
      await this.store.read(this.normalsBlob, 12 * other.first, otherNormals);
      const otherLabels = await this.labelsOf(other);
      for (; at < earlier.length && links[earlier[at]] < end; at++) {
        const [i, j] = [Math.floor(earlier[at] / LINKS), links[earlier[at]] - other.first];
        const cosine = cosineOf(normals, i, otherNormals, j);
        if (!otherLabels?.[j]) open.vote(labels[i] - 1, cosine * this.weightOf(earlier[at]));
        else if (Math.abs(cosine) > LIKENESSES[1]) joins.push([labels[i] - 1, otherLabels[j] - 1, cosine]);
      }
    }
    for (const join of joins.sort((a, b) => Math.abs(b[2]) - Math.abs(a[2]))) open.join(...join);
  }

  private weightOf(link: number): number {
    return (this.above[Math.floor(link / LINKS)] >> (link % LINKS)) & 1 ? WEIGHT_FROM_ABOVE : 1;
  }

  private async labelsOf(chunk: Chunk): Promise<Int32Array | undefined> {
    if (!this.openChunks.has(chunk)) return undefined;
    const labels = new Int32Array(chunk.count);
    await this.store.read(this.labelsBlob, 4 * chunk.first, labels);
    return labels;
  }
}

function cosineOf(normals: Float32Array, i: number, others: Float32Array, j: number): number {
  return (
    normals[3 * i] * others[3 * j] + normals[3 * i + 1] * others[3 * j + 1] + normals[3 * i + 2] * others[3 * j + 2]
  );
}

function flip(normals: Float32Array, index: number): void {
  for (let at = 3 * index; at < 3 * index + 3; at++) normals[at] = -normals[at];
}
