import { mix32 } from '../../core/random.ts';
import { STL_TRIANGLE_BYTES } from './signature.ts';

/** Small enough to stay in the processor's cache. */
const RECENT_SLOTS = 1 << 15;
const MAX_LOAD = 0.75;
const NEGATIVE_ZERO = 1 << 31;

/**
 * `VertexWelder` for binary STL, on the bits of its float32 corners. Most corners repeat a recent one,
 * so a small table is tried before the whole one, where nearly every look is a cache miss.
 */
export class CornerWelder {
  private words: Int32Array;
  private count = 0;
  /** Open addressing: a vertex's index plus one, under the high bits of its hash; zero for a free slot. */
  private slots: Int32Array;
  private readonly recent = new Int32Array(RECENT_SLOTS);

  constructor(expectedVertices: number) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(expectedVertices / MAX_LOAD + 16)));
    this.words = new Int32Array(3 * MAX_LOAD * this.slots.length);
  }

  get points(): Float32Array {
    return new Float32Array(this.words.buffer, 0, 3 * this.count);
  }

  /** Puts the vertex of each of the records' corners in `indices`. */
  weld(records: DataView, indices: Uint32Array): void {
    const { recent } = this;
    const length = records.byteLength;
    for (let start = 0, corner = 0; start < length; start += STL_TRIANGLE_BYTES) {
      for (let at = start + 12; at < start + 48; at += 12) {
        const x = unsignedZero(records.getInt32(at, true));
        const y = unsignedZero(records.getInt32(at + 4, true));
        const z = unsignedZero(records.getInt32(at + 8, true));
        const hash = hashOf(x, y, z);
        const { words } = this;
        let vertex = recent[hash & (RECENT_SLOTS - 1)] - 1;
        if (vertex < 0 || words[3 * vertex] !== x || words[3 * vertex + 1] !== y || words[3 * vertex + 2] !== z) {
          vertex = this.findOrAdd(x, y, z, hash);
          recent[hash & (RECENT_SLOTS - 1)] = vertex + 1;
        }
        indices[corner++] = vertex;
      }
    }
  }

  private findOrAdd(x: number, y: number, z: number, hash: number): number {
    const { slots, words } = this;
    const mask = slots.length - 1;
    let slot = hash & mask;
    for (; slots[slot] !== 0; slot = (slot + 1) & mask) {
      if ((slots[slot] ^ hash) & ~mask) continue;
      const other = (slots[slot] & mask) - 1;
      if (words[3 * other] === x && words[3 * other + 1] === y && words[3 * other + 2] === z) return other;
    }
    const vertex = this.count++;
    words[3 * vertex] = x;
    words[3 * vertex + 1] = y;
    words[3 * vertex + 2] = z;
    slots[slot] = (hash & ~mask) | (vertex + 1);
    if (3 * this.count === words.length) this.grow();
    return vertex;
  }

  private grow(): void {
    const { words, count } = this;
    this.slots = new Int32Array(2 * this.slots.length);
    this.words = new Int32Array(2 * words.length);
    this.count = 0;
    for (let at = 0; at < 3 * count; at += 3)
      this.findOrAdd(words[at], words[at + 1], words[at + 2], hashOf(words[at], words[at + 1], words[at + 2]));
  }
}

function unsignedZero(bits: number): number {
  return bits === NEGATIVE_ZERO ? 0 : bits;
}

/** The shifts matter for round numbers, whose low bits are all zero. */
function hashOf(x: number, y: number, z: number): number {
  return mix32((x ^ (x >>> 15)) + Math.imul(y ^ (y >>> 15), 0x9e3779b1) + Math.imul(z ^ (z >>> 15), 0x7feb352d));
}
