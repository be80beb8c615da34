import { bytesOf } from '../../core/scalars.ts';
import type { Store } from '../../core/store.ts';
import { CHUNK_POINTS, type Chunk, type CloudData } from '../../geometry/cloud/cloud.ts';
import type { ChunkPlanes } from './chunk-planes.ts';
import { KEPT_NEIGHBOURS as LINKS } from './shapes.ts';
import { SignedSets } from './signed-sets.ts';

/** The sines of 20° and 45°. A normal within the first of level is a wall's; within the second, if among a wall's. */
const [WALL_RISE, STEEP_RISE] = [0.342, Math.SQRT1_2];
const [OTHER, STEEP, WALL] = [0, 1, 2];
/** Least cosines between normals that are joined. Flat stretches go first, so that clutter cannot split a wall. */
const LIKENESSES = [0.95, 0.7];
/** A closed shape's top and bottom disagree, since both face up. The top is the one that faces outwards. */
const WEIGHT_FROM_ABOVE = 2;

/**
 * Gives one side to each wall, whose normals "up" does not decide. Neighbouring points with like normals are joined
 * into walls, and the normals along a wall's edges, which blend it with a roof or the ground, vote for its side.
 * Chunks are added in order; only the walls that reach from one chunk into another stay in memory.
 */
export class Walls {
  /** For the chunk in hand: each point's kind, its neighbours' places in the cloud, and a bit for each above it. */
  private readonly kinds = new Uint8Array(CHUNK_POINTS);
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

  /** Takes point `index` of the chunk in hand, which is at `place` in `planes`. */
  note(index: number, { normals, links, above }: ChunkPlanes, place: number): void {
    const rise = Math.abs(normals[3 * place + this.upAxis]);
    this.kinds[index] = rise < WALL_RISE ? WALL : rise < STEEP_RISE ? STEEP : OTHER;
    if (rise >= STEEP_RISE) return;
    for (let link = 0; link < LINKS; link++) this.links[LINKS * index + link] = links[LINKS * place + link];
    this.above[index] = above[place];
  }

  /** Turns the normals of a chunk's walls. Those of earlier chunks must be in the blob. */
  async addChunk(chunk: Chunk, normals: Float32Array): Promise<void> {
    const isWall = this.takeWallPoints(chunk);
    if (!isWall.includes(1)) return;
    const sets = new SignedSets(chunk.count);
    const outward = this.joinWithin(chunk, isWall, normals, sets);
    const labels = new Int32Array(chunk.count);
    for (const link of outward) {
      const root = sets.rootOf(Math.floor(link / LINKS));
      labels[root] ||= 1 + this.open.add(Math.abs(sets.votes[root]));
    }
    for (let i = 0; i < chunk.count; i++) {
      if (!isWall[i]) continue;
      labels[i] = labels[sets.rootOf(i)];
      if (sets.sideOf(i) < 0) flip(normals, i);
    }
    if (outward.length > 0) {
      this.openChunks.add(chunk);
      await this.store.write(this.labelsBlob, 4 * chunk.first, bytesOf(labels));
      await this.joinToEarlier(chunk, outward, normals, labels);
    }
  }

  /** Turns the normals of a chunk's open walls, once every chunk is added. False if it has none. */
  async settle(chunk: Chunk, normals: Float32Array): Promise<boolean> {
    const labels = await this.labelsOf(chunk);
    if (!labels) return false;
    for (let i = 0; i < labels.length; i++) if (labels[i] > 0 && this.open.sideOf(labels[i] - 1) < 0) flip(normals, i);
    return true;
  }

  /** 1 for each of a wall's points, and for each that only noise has tilted among them. */
  private takeWallPoints({ first, count }: Chunk): Uint8Array {
    const { kinds, links } = this;
    const isWall = new Uint8Array(count);
    for (let i = 0; i < count; i++) {
      let among = 0;
      for (let link = LINKS * i; kinds[i] === STEEP && link < LINKS * (i + 1); link++) {
        const j = links[link] - first;
        if (j >= 0 && j < count && kinds[j] === WALL) among++;
      }
      if (kinds[i] === WALL || 2 * among >= LINKS) isWall[i] = 1;
    }
    kinds.fill(OTHER);
    return isWall;
  }

  /** Returns the links that lead out of the chunk. */
  private joinWithin({ first, count }: Chunk, isWall: Uint8Array, normals: Float32Array, sets: SignedSets): number[] {
    const { links } = this;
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
